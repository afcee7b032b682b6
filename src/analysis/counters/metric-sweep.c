#include "analysis/counters/metric-sweep.h"

#include <math.h>

#include "analysis/counters/count-walk.h"
#include "analysis/counters/counter-lookup.h"

struct LvMetricSweep {
  const LvTrace *trace;
  const LvMetric *metric;
  GHashTable *summaries;
  GArray *ranges;    /* the cells of one counter after those of another */
  LvCountWalk *walk; /* made when it is first needed */
  LvId walked;       /* the container that it has open */
};

LvMetricSweep *lv_metric_sweep_new(const LvTrace *trace, const LvMetric *metric,
                                   GHashTable *summaries) {
  LvMetricSweep *sweep = g_new(LvMetricSweep, 1);
  *sweep = (LvMetricSweep){
      trace, metric, summaries, g_array_new(FALSE, FALSE, sizeof(LvCounterRange)), NULL, LV_NONE};
  return sweep;
}

void lv_metric_sweep_free(LvMetricSweep *sweep) {
  g_array_unref(sweep->ranges);
  g_clear_pointer(&sweep->walk, lv_count_walk_free);
  g_free(sweep);
}

static void add_readings(LvMetricSweep *sweep, LvId container, LvTime from, LvTime to,
                         double *cell) {
  const unsigned n_counters = sweep->metric->n_counters;
  if (!sweep->walk)
    sweep->walk = lv_count_walk_new(sweep->trace, sweep->metric->counters, n_counters);
  if (sweep->walked != container)
    lv_count_walk_open(sweep->walk, container);
  sweep->walked = container;
  const LvCounts *counts = lv_count_walk_run(sweep->walk, NULL, from, to, NULL);
  for (size_t i = 0; i < counts->n_parts; i++) {
    const LvCountPart *part = &counts->parts[i];
    if (!lv_count_part_has(part, ((LvCounterSet)1 << n_counters) - 1))
      continue;
    for (unsigned counter = 0; counter < n_counters; counter++)
      cell[counter] += (double)part->amounts[counter];
    cell[n_counters] += lv_trace_seconds(sweep->trace, part->ticks);
  }
}

/* False if the container lacks one of the counters. */
static bool sweep_counters(LvMetricSweep *sweep, LvId container, const LvTime *edges,
                           size_t n_cells) {
  g_array_set_size(sweep->ranges, n_cells * sweep->metric->n_counters);
  for (unsigned i = 0; i < sweep->metric->n_counters; i++) {
    const LvTrack *track =
        lv_counter_find_track(sweep->trace, container, sweep->metric->counters[i]);
    if (!track)
      return false;
    LvCounterTrack counter;
    lv_counter_track_init(&counter, sweep->trace, track, LV_READING_RATE);
    const LvCounterRange *summary = g_hash_table_lookup(sweep->summaries, track);
    if (summary)
      lv_counter_track_use_summary(&counter, summary);
    lv_counter_track_sweep(&counter, edges, n_cells,
                           &g_array_index(sweep->ranges, LvCounterRange, i * n_cells));
  }
  return true;
}

void lv_metric_sweep_add(LvMetricSweep *sweep, LvId container, const LvTime *edges, size_t n_cells,
                         double *cells) {
  if (!sweep_counters(sweep, container, edges, n_cells))
    return;
  const size_t n_counters = sweep->metric->n_counters;
  const double tick = lv_trace_seconds(sweep->trace, 1);
  for (size_t index = 0; index < n_cells; index++) {
    const LvCounterRange *ranges = &g_array_index(sweep->ranges, LvCounterRange, index);
    const LvTime length = edges[index + 1] - edges[index];
    double *cell = cells + index * lv_metric_cell_size(sweep->metric);
    bool has_all = true;
    bool is_plain = true;
    for (size_t i = 0; i < n_counters; i++) {
      const LvCounterRange *range = &ranges[i * n_cells];
      has_all &= range->covered > 0;
      is_plain &=
          range->covered == length && range->least >= 0 && range->most < LV_ALWAYS_POSSIBLE_RATE;
    }
    if (has_all && is_plain) {
      for (size_t i = 0; i < n_counters; i++)
        cell[i] += ranges[i * n_cells].integral * tick;
      cell[n_counters] += (double)length * tick;
    } else if (has_all) {
      add_readings(sweep, container, edges[index], edges[index + 1], cell);
    }
  }
}

double lv_metric_cell_value(const LvMetric *metric, const double *cell) {
  const double seconds = cell[metric->n_counters];
  if (!(seconds > 0))
    return NAN;
  double rates[LV_FORMULA_MAX_NAMES];
  rates[0] = cell[0] / seconds;
  for (unsigned i = 1; i < metric->n_counters; i++)
    rates[i] = cell[i] / seconds;
  return lv_metric_evaluate(metric, rates, 1);
}
