/* How many rows are in each state, or category, over time. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/overview/slice-sums.h"

/* Read the members directly. The sums have one group. */
typedef struct {
  LvSlicesGrouping grouping;
  LvSlices *slices;
  LvSliceSums *sums;
} LvActivity;

/* Fails only when cancelled. `activity` must be cleared either way. */
bool lv_activity_measure(LvActivity *activity, const LvRequest *request, uint32_t default_bins,
                         GError **error);
void lv_activity_clear(LvActivity *activity);

/* The mean number of rows that `ticks` in a slice stand for. */
double lv_activity_rows(const LvActivity *activity, uint32_t slice, LvTickSum ticks);

/* In order of time, then the largest first. `is_listed` has a flag for each state, or is NULL. */
LvTable *lv_activity_tabulate(const LvActivity *activity, LvTrace *trace, const bool *is_listed);

/* The choices are those of LvSlicesGrouping. */
extern const LvOption lv_activity_by;
extern const LvOption lv_activity_bins;
extern const LvAnalysis lv_activity_analysis;

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LvActivity, lv_activity_clear)
