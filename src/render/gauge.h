/* How the counters of one name are read and scaled. The scale is the same for all rows and at every
 * zoom, so that they compare. */
#pragma once

#include "analysis/counters/metric-sweep.h"
#include "model/counter-track.h"
#include "render/view.h"

typedef struct {
  double least;    /* 0 or below */
  double most;     /* above `least` */
  bool clips_high; /* a few values lie far beyond the rest, and so beyond the scale */
  bool clips_low;
  LvCounterReading
      reading;      /* for a metric: a rate if its value grows with the time that it covers */
  LvMetric *metric; /* or NULL for one counter */

  /*< private >*/
  GHashTable *summaries; /* by track, for the reading that the trace has none of */
} LvGauge;

/* All gauges of a trace, each made when it is first needed. Any thread may use them. */
typedef struct LvGauges LvGauges;

LvGauges *lv_gauges_new(const LvTrace *trace);
void lv_gauges_free(LvGauges *gauges);

/* The first call for a counter and reading may read all its samples. While a metric colours the
 * view, this and the next give the metric's gauge. */
const LvGauge *lv_gauges_get(LvGauges *gauges, const LvView *view, LvId type);

/* NULL unless it has been made. */
const LvGauge *lv_gauges_peek(LvGauges *gauges, const LvView *view, LvId type);

LvCounterTrack lv_gauge_open(const LvGauge *gauge, const LvTrace *trace, const LvTrack *track);

/* For a metric's gauge. */
LvMetricSweep *lv_gauge_new_sweep(const LvGauge *gauge, const LvTrace *trace);

LvCounterReading lv_view_reading(const LvView *view, const LvTrace *trace, LvId type);

/* Three digits, a metric prefix and the unit: "2.5G/s", "140 W". A metric needs no `type`. */
char *lv_gauge_dup_label(const LvGauge *gauge, const LvTrace *trace, LvId type, double value);

/* From 0 to 1. */
static inline double lv_gauge_share(const LvGauge *gauge, double value) {
  const double share = (value - gauge->least) / (gauge->most - gauge->least);
  return share > 0 ? MIN(share, 1) : 0;
}
