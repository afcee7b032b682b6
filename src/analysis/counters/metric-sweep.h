/* Adds up a metric's counters in cells of time, over the time in which all of them were measured.
 * The cost follows the cells; only one in which a counter starts or stops has its readings read. */
#pragma once

#include "analysis/counters/metrics.h"

/* Scratch space for one thread. */
typedef struct LvMetricSweep LvMetricSweep;

/* It borrows all three. `summaries` maps the tracks that are recorded as levels to their
 * lv_counter_track_summarise as rates. */
LvMetricSweep *lv_metric_sweep_new(const LvTrace *trace, const LvMetric *metric,
                                   GHashTable *summaries);
void lv_metric_sweep_free(LvMetricSweep *sweep);

/* A cell has a sum for each counter, and then the seconds that they cover. */
static inline size_t lv_metric_cell_size(const LvMetric *metric) {
  return metric->n_counters + 1;
}

/* Adds a container's share of [edges[i], edges[i + 1]) to cell i. Edges never decrease. */
void lv_metric_sweep_add(LvMetricSweep *sweep, LvId container, const LvTime *edges, size_t n_cells,
                         double *cells);

/* Over one second at the cell's rates, so that cells of any length compare. NaN is no data. */
double lv_metric_cell_value(const LvMetric *metric, const double *cell);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvMetricSweep, lv_metric_sweep_free)
