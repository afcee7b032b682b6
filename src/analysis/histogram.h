/* How long the calls of one state last, or the bursts of useful time. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/bins.h"

extern const LvOption lv_histogram_state;
extern const LvOption lv_histogram_by;
extern const LvOption lv_histogram_scale;
extern const LvOption lv_histogram_bins;

extern const LvAnalysis lv_histogram_analysis;

/* What the table's rows lie in. Read the members directly. */
typedef struct {
  LvBins bins;        /* none if nothing was found */
  LvRowOrigin origin; /* of all rows together, without durations; bursts have no value */
  bool is_by_container;
} LvHistogramLayout;

/* The analysis's table: a row for each bin, or else for each container's bins that are not empty.
 * The caller clears the layout's bins, also on failure. */
LvTable *lv_histogram_measure(const LvRequest *request, LvHistogramLayout *layout, GError **error);
