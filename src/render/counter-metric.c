#include "render/counter-metric.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "render/describing/describe-private.h"

static void add_row(LvMetricSweep *sweep, const LvLayout *layout, const LvRow *row,
                    const LvTime *edges, size_t n_cells, double *sums) {
  for (uint32_t i = 0; i < row->n_tracks; i++)
    lv_metric_sweep_add(sweep, lv_rows_track(layout->rows, layout->trace, row, i)->container, edges,
                        n_cells, sums);
}

void lv_metric_row_sweep(LvMetricSweep *sweep, const LvLayout *layout, const LvRow *row,
                         const LvCells *cells, double *sums) {
  g_autofree LvTime *edges = g_new(LvTime, cells->n_cells + 2);
  for (uint32_t edge = 0; edge <= cells->n_cells; edge++)
    edges[edge] = lv_cells_tick(cells, edge);
  edges[cells->n_cells + 1] = edges[cells->n_cells] + 1;
  add_row(sweep, layout, row, edges, cells->n_cells + 1, sums);
}

/* A cell within one tick has the value of the cell that leaves that tick. */
void lv_metric_evaluate_cells(const LvMetric *metric, const LvCells *cells, const double *sums,
                              double *values) {
  const size_t size = lv_metric_cell_size(metric);
  double value = lv_metric_cell_value(metric, sums + cells->n_cells * size);
  for (uint32_t cell = cells->n_cells; cell-- > 0;) {
    if (lv_cells_tick(cells, cell) < lv_cells_tick(cells, cell + 1))
      value = lv_metric_cell_value(metric, sums + cell * size);
    values[cell] = value;
  }
}

LvHit *lv_describe_metric(const LvLayout *layout, const LvGauge *gauge, const LvRow *row,
                          LvTime from, LvTime to) {
  const LvTrace *trace = layout->trace;
  const LvMetric *metric = gauge->metric;
  g_autoptr(LvMetricSweep) sweep = lv_gauge_new_sweep(gauge, trace);
  double sums[LV_FORMULA_MAX_NAMES + 1] = {0};
  add_row(sweep, layout, row, (const LvTime[]){from, MAX(to, from + 1)}, 1, sums);
  const double value = lv_metric_cell_value(metric, sums);
  LvHit *hit =
      lv_hit_new(LV_HIT_COUNTER, lv_name_dup_printable(metric->name), row->container, from, to);
  lv_hit_add(hit, _("Value"),
             isnan(value) ? g_strdup(_("no data"))
                          : lv_gauge_dup_label(gauge, trace, LV_NONE, value));
  lv_hit_add(hit, _("Formula"), lv_name_dup_printable(metric->text));
  for (unsigned i = 0; sums[metric->n_counters] > 0 && i < metric->n_counters; i++) {
    g_autofree char *name = lv_dup_name(trace, metric->counters[i]);
    lv_hit_add(hit, name, lv_format_real(sums[i]));
  }
  lv_hit_add(hit, _("Container"), lv_dup_container(trace, row->container));
  lv_hit_add_span(hit, layout);
  return hit;
}
