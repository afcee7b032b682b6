#include "render/charts/compare-chart.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/compare.h"
#include "analysis/counters/counters.h"
#include "analysis/efficiency/efficiency.h"
#include "analysis/names.h"
#include "analysis/run-names.h"
#include "render/charts/compare-bars.h"
#include "render/charts/counters-chart.h"
#include "render/charts/plot-pen.h"

#define HEADING_LINE (LV_PLOT_LINE + 1)
#define HEADING_GAP 9.0
#define HEADING_SHARE 0.3 /* the most of the height that it takes */
#define FIRST_RUN_FADE 0.35
#define COLOR_FASTER 0 /* blue and vermilion, of lv_plot_color */
#define COLOR_SLOWER 5

typedef struct {
  LvChart base;
  LvCompareBars bars;
  GStrv runs; /* printable */
  GStrv verdicts;
  char *metric; /* the counter that is drawn, or NULL */
} Chart;

static bool choose_metric(Chart *chart, const LvRequest *request, GError **error) {
  LvChart *base = &chart->base;
  const char *wanted = lv_option_text(&lv_counters_show, request->options);
  base->names = lv_compare_bars_list_metrics(base->table);
  if (base->names[0] == NULL)
    return true;
  if (wanted != NULL && !g_strv_contains((const char *const *)base->names, wanted)) {
    g_autofree char *list = g_strjoinv(", ", base->names);
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                _("The runs have no metric “%s”. They have: %s."), wanted, list);
    return false;
  }
  chart->metric = g_strdup(wanted != NULL ? wanted : base->names[0]);
  lv_chart_set_chosen(base, &lv_counters_show, chart->metric);
  return true;
}

static bool compute(LvChart *base, const LvRequest *request, double width, double height,
                    GError **error) {
  Chart *chart = (Chart *)base;
  const LvCompareGrouping grouping = lv_option_choice(&lv_compare_by, request->options);
  const bool is_alone = request->n_others == 0;
  if (is_alone) {
    static const LvTableColumn columns[] = {
        {"state", N_("State"), LV_CELL_NAME},
        {"exclusive_a", N_("Exclusive A"), LV_CELL_MEAN},
        {"exclusive_b", N_("Exclusive B"), LV_CELL_MEAN},
        {"change", N_("Change"), LV_CELL_MEAN},
    };
    base->table = lv_table_new(request->trace, columns, G_N_ELEMENTS(columns));
    lv_table_add_note(base->table, "%s",
                      _("There is only one run. Add another with “Compare With…”, or on the "
                        "command line name both traces."));
  } else {
    base->table = lv_compare_tabulate(request, error);
    if (base->table == NULL ||
        (grouping == LV_COMPARE_BY_COUNTERS && !choose_metric(chart, request, error)))
      return false;
    chart->runs = lv_run_names_dup(request);
    chart->verdicts = lv_compare_dup_verdicts(request);
    chart->bars = lv_compare_bars_new(base->table, grouping, chart->runs, chart->metric);
    for (char **name = chart->runs; *name != NULL; name++) {
      g_autofree char *raw = *name;
      *name = lv_name_dup_printable(raw);
    }
  }
  lv_chart_set_idle(base, &lv_compare_by, is_alone);
  lv_chart_set_idle(base, &lv_counters_show, chart->metric == NULL);
  lv_chart_set_idle(base, &lv_counters_metric, is_alone || grouping != LV_COMPARE_BY_COUNTERS);
  lv_chart_set_idle(base, &lv_efficiency_scaling, is_alone || grouping != LV_COMPARE_BY_EFFICIENCY);
  return true;
}

static void clear(LvChart *base) {
  Chart *chart = (Chart *)base;
  lv_compare_bars_clear(&chart->bars);
  g_strfreev(chart->runs);
  g_strfreev(chart->verdicts);
  g_free(chart->metric);
}

static void draw_heading(const Chart *chart, const LvChartSheet *sheet, LvRect *area, cairo_t *cr) {
  const bool is_pair = chart->verdicts[1] == NULL;
  const double end = area->y + area->height * HEADING_SHARE;
  for (size_t i = 0; chart->verdicts[i] != NULL && (i == 0 || area->y < end); i++) {
    g_autofree char *named = g_strdup_printf(_("%s: %s"), chart->runs[i + 1], chart->verdicts[i]);
    lv_plot_heading(is_pair ? chart->verdicts[i] : named, true, HEADING_LINE, sheet, area, cr);
  }
  g_autofree char *sides = is_pair
                               ? g_strdup_printf("A: %s    B: %s", chart->runs[0], chart->runs[1])
                               : g_strdup_printf("A: %s", chart->runs[0]);
  lv_plot_heading(sides, false, HEADING_LINE, sheet, area, cr);
  area->y += HEADING_GAP;
  area->height -= HEADING_GAP;
}

static const char *unit_title(const Chart *chart) {
  switch (chart->bars.grouping) {
  case LV_COMPARE_BY_WAITS:
    return _("Waiting, summed over all threads");
  case LV_COMPARE_BY_IO:
    return _("Time");
  case LV_COMPARE_BY_COUNTERS:
    return chart->metric;
  case LV_COMPARE_BY_EFFICIENCY:
    return NULL;
  case LV_COMPARE_BY_CONTAINER:
    return _("Change in exclusive time");
  default:
    return _("Change in exclusive time, summed over all threads");
  }
}

static void draw(const LvChart *base, const LvChartSheet *sheet, cairo_t *cr) {
  const Chart *chart = (const Chart *)base;
  const LvCompareBars *bars = &chart->bars;
  LvRect area = lv_plot_area(sheet);
  draw_heading(chart, sheet, &area, cr);
  if (bars->item_rows->len == 0) {
    lv_plot_heading(bars->is_paired ? _("The runs have no figures of this kind to draw.")
                                    : _("No state’s time has changed."),
                    false, HEADING_LINE, sheet, &area, cr);
    return;
  }
  const uint32_t n_keys = bars->is_paired ? g_strv_length(chart->runs) : 2;
  g_autofree LvPlotKey *keys = g_new(LvPlotKey, n_keys);
  if (bars->is_paired) {
    keys[0] = (LvPlotKey){chart->runs[0], lv_color_mix(sheet->inks->dim_text,
                                                       sheet->inks->background, FIRST_RUN_FADE)};
    for (uint32_t run = 1; run < n_keys; run++)
      keys[run] = (LvPlotKey){chart->runs[run], lv_plot_color(run - 1, sheet)};
  } else {
    keys[0] = (LvPlotKey){_("Less time than in A"), lv_plot_color(COLOR_FASTER, sheet)};
    keys[1] = (LvPlotKey){_("More time than in A"), lv_plot_color(COLOR_SLOWER, sheet)};
  }
  const LvStacks stacks = {
      .items = {.n = bars->item_rows->len, .label = lv_compare_bars_dup_label, .data = bars},
      .segments = (const LvPlotSegment *)bars->segments->data,
      .n_segments = bars->segments->len,
      .keys = keys,
      .n_keys = n_keys,
      .unit = bars->unit,
      .unit_title = unit_title(chart),
      .is_side_by_side = bars->is_paired};
  lv_plot_bars(&stacks, sheet, area, 0, cr);
}

static void explain(const LvChart *base, LvSpot first, LvSpot last, LvChartHit *hit) {
  const LvCompareBars *bars = &((const Chart *)base)->bars;
  lv_chart_explain_row(base,
                       first.part != LV_NONE
                           ? g_array_index(bars->segment_rows, uint32_t, first.part)
                           : g_array_index(bars->item_rows, uint32_t, first.item),
                       hit);
}

const LvChartKind lv_compare_chart = {
    .name = "compare",
    .title = N_("Compare"),
    .options = (const LvOption *const[]){&lv_compare_by, &lv_counters_show, &lv_counters_metric,
                                         &lv_efficiency_scaling, NULL},
    .size = sizeof(Chart),
    .takes_others = true,
    .compute = compute,
    .clear = clear,
    .draw = draw,
    .explain = explain,
};
