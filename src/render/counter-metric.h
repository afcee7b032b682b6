/* A metric, such as IPC, as the colour of the timeline. */
#pragma once

#include "analysis/counters/metric-sweep.h"
#include "analysis/state-sweep.h"
#include "render/hit.h"
#include "render/layout-private.h"

/* Adds the row's containers to `sums`, which has room for one cell more than `cells`. */
void lv_metric_row_sweep(LvMetricSweep *sweep, const LvLayout *layout, const LvRow *row,
                         const LvCells *cells, double *sums);

/* Fills `values` from such sums, with NaN for no data. */
void lv_metric_evaluate_cells(const LvMetric *metric, const LvCells *cells, const double *sums,
                              double *values);

LvHit *lv_describe_metric(const LvLayout *layout, const LvGauge *gauge, const LvRow *row,
                          LvTime from, LvTime to);
