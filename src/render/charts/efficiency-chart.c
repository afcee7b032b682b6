#include "render/charts/efficiency-chart.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "analysis/names.h"
#include "render/charts/efficiency-chart-private.h"
#include "render/charts/plot-factors.h"

#define MOST_REGIONS 500 /* more than any sheet has room for */

static const LvOption show = {
    .name = "show",
    .title = N_("Show"),
    .summary = N_("Which parts of a scaling study are drawn"),
    .choices = (const LvTerm[]){[SHOW_ALL] = {"all", N_("All")},
                                [SHOW_TABLE] = {"table", N_("Table")},
                                [SHOW_PLOTS] = {"plots", N_("Plots")},
                                [SHOW_SPEEDUP] = {"speedup", N_("Speed-up")},
                                [SHOW_EFFICIENCY] = {"efficiency", N_("Scaling efficiency")},
                                {NULL, NULL}},
};

static void clear_factor(void *data) {
  LvFactor *factor = data;
  g_free(factor->label);
  g_free(factor->amounts);
}

static GArray *new_factors(void) {
  GArray *factors = g_array_new(FALSE, FALSE, sizeof(LvFactor));
  g_array_set_clear_func(factors, clear_factor);
  return factors;
}

static GArray *list_metrics(const LvEfficiency *efficiency) {
  GArray *factors = new_factors();
  unsigned child_depths[LV_N_POP_METRICS + 1] = {0};
  for (unsigned i = 0; i < efficiency->n_metrics; i++) {
    const LvPopMetric metric = efficiency->metrics[i];
    const LvPopDefinition *definition = &lv_pop_definitions[metric];
    LvFactor factor = {.label = g_strdup(_(definition->term.label)),
                       .depth = child_depths[definition->parent],
                       .is_judged = lv_pop_is_efficiency(metric),
                       .unit = definition->kind,
                       .amounts = g_new(double, efficiency->n_runs)};
    factor.starts_group =
        i > 0 && factor.depth == 0 && lv_pop_is_efficiency(efficiency->metrics[i - 1]);
    child_depths[metric] = factor.depth + 1;
    for (size_t run = 0; run < efficiency->n_runs; run++)
      factor.amounts[run] = efficiency->runs[run].values.of[metric];
    g_array_append_val(factors, factor);
  }
  return factors;
}

static GArray *list_regions(const LvTable *table) {
  GArray *factors = new_factors();
  const unsigned name = lv_table_column(table, "region");
  const unsigned balance = lv_table_column(table, "load_balance");
  for (size_t row = 0; row < table->n_rows; row++) {
    const double amount = lv_table_cell(table, row, balance).ratio;
    const LvFactor factor = {.label =
                                 row < MOST_REGIONS ? lv_table_dup_display(table, row, name) : NULL,
                             .is_judged = true,
                             .unit = LV_CELL_RATIO,
                             .amounts = g_memdup2(&amount, sizeof amount)};
    g_array_append_val(factors, factor);
  }
  return factors;
}

/* How many bytes all names begin with, or end with, up to a separator; never a whole name. */
static size_t count_shared(const LvEfficiency *efficiency, bool at_end, size_t taken) {
  const char *first = efficiency->runs[0].name;
  size_t n_shared = 0;
  for (size_t i = 0; taken + i + 1 < strlen(first); i++) {
    const char byte = first[at_end ? strlen(first) - 1 - i : i];
    for (size_t run = 1; run < efficiency->n_runs; run++) {
      const char *name = efficiency->runs[run].name;
      if (taken + i + 1 >= strlen(name) || name[at_end ? strlen(name) - 1 - i : i] != byte)
        return n_shared;
    }
    n_shared = strchr("/._- ", byte) != NULL ? i + 1 : n_shared;
  }
  return n_shared;
}

/* Columns are narrow, so they show the part of each name that differs. */
static GStrv list_column_titles(const LvEfficiency *efficiency) {
  const size_t tail = count_shared(efficiency, true, 0);
  const size_t head = count_shared(efficiency, false, tail);
  GStrv titles = g_new0(char *, efficiency->n_runs + 1);
  for (size_t run = 0; run < efficiency->n_runs; run++) {
    const char *name = efficiency->runs[run].name;
    g_autofree char *middle = g_strndup(name + head, strlen(name) - head - tail);
    titles[run] = lv_name_dup_printable(middle);
  }
  return titles;
}

static void describe_to_window(Chart *chart) {
  const LvEfficiency *efficiency = chart->efficiency;
  const LvRunTimes *times = &efficiency->runs[0].times;
  const bool has_model = chart->plot == PLOT_METRICS && efficiency->has_teams;
  lv_chart_set_idle(&chart->base, &lv_efficiency_model, !has_model);
  lv_chart_set_idle(&chart->base, &lv_efficiency_scaling, efficiency->n_runs == 1);
  lv_chart_set_idle(&chart->base, &show, efficiency->n_runs == 1);
  lv_chart_set_idle(&chart->base, &lv_efficiency_by, efficiency->n_runs > 1);
  lv_chart_set_idle(&chart->base, &lv_efficiency_init_to_finalize,
                    efficiency->n_runs == 1 && !times->useful->has_mpi);
  if (efficiency->is_init_to_finalize && lv_run_times_exist(times)) {
    chart->base.from = times->from;
    chart->base.to = times->to;
  }
}

static bool compute(LvChart *base, const LvRequest *request, double width, double height,
                    GError **error) {
  Chart *chart = (Chart *)base;
  const LvEfficiency *efficiency = chart->efficiency = lv_efficiency_new(request, error);
  if (efficiency == NULL)
    return false;
  const LvEfficiencyGrouping grouping = lv_option_choice(&lv_efficiency_by, request->options);
  chart->plot = (Plot)grouping;
  describe_to_window(chart);
  base->table = lv_efficiency_tabulate(efficiency, request->trace, grouping);
  chart->region_table = lv_efficiency_tabulate(efficiency, request->trace, LV_EFFICIENCY_BY_REGION);
  chart->metrics = list_metrics(efficiency);
  chart->regions = list_regions(chart->region_table);
  chart->curve = lv_efficiency_list_curve(efficiency);
  chart->shown = lv_option_choice(&show, request->options);
  chart->column_titles = list_column_titles(efficiency);
  const LvRunTimes *times = &efficiency->runs[0].times;
  chart->segments = g_new(LvPlotSegment, times->useful->n_threads);
  for (uint32_t i = 0; i < times->useful->n_threads; i++) {
    chart->segments[i] =
        (LvPlotSegment){i, 0, lv_trace_seconds(request->trace, times->of_thread[i])};
    chart->busiest = times->of_thread[i] > times->of_thread[chart->busiest] ? i : chart->busiest;
  }
  return true;
}

static void clear(LvChart *base) {
  Chart *chart = (Chart *)base;
  g_clear_pointer(&chart->efficiency, lv_efficiency_free);
  g_clear_pointer(&chart->region_table, lv_table_free);
  g_clear_pointer(&chart->metrics, g_array_unref);
  g_clear_pointer(&chart->regions, g_array_unref);
  g_clear_pointer(&chart->curve, g_array_unref);
  g_strfreev(chart->column_titles);
  g_free(chart->segments);
}

static void explain_metric(const Chart *chart, LvSpot spot, LvChartHit *hit) {
  const LvEfficiency *efficiency = chart->efficiency;
  const LvPopMetric metric = efficiency->metrics[spot.item];
  const LvPopDefinition *definition = &lv_pop_definitions[metric];
  const uint32_t run = efficiency->n_runs == 1 ? 0 : spot.part;
  GString *text = g_string_new(NULL);
  if (run == LV_NONE)
    g_string_append(text, _(definition->term.label));
  else
    lv_chart_add_quantity(text, _(definition->term.label),
                          (LvQuantity){efficiency->runs[run].values.of[metric], definition->kind});
  if (spot.part != LV_NONE)
    lv_name_append_printable(g_string_append_c(text, '\n'), efficiency->runs[run].name, "");
  g_string_append_printf(text, "\n%s", _(definition->meaning));
  hit->text = g_string_free(text, FALSE);
  hit->origin = lv_efficiency_origin(efficiency);
}

static void explain_thread(const Chart *chart, uint32_t index, LvChartHit *hit) {
  const LvRunTimes *times = &chart->efficiency->runs[0].times;
  const double useful = chart->segments[index].amount;
  g_autofree char *label = lv_efficiency_dup_thread_label(index, times->useful);
  GString *text = g_string_new(label);
  lv_chart_add_quantity(text, _("Useful time"), (LvQuantity){useful, LV_CELL_DURATION});
  lv_chart_add_quantity(text, _("Share"), (LvQuantity){useful / times->elapsed, LV_CELL_RATIO});
  hit->text = g_string_free(text, FALSE);
  hit->origin = lv_efficiency_origin(chart->efficiency);
  hit->origin.container = times->useful->threads[index].container;
}

static void explain_point(const Chart *chart, uint32_t index, LvChartHit *hit) {
  const LvScalingPoint *point = &g_array_index(chart->curve, LvScalingPoint, index);
  GString *text = g_string_new(NULL);
  lv_name_append_printable(text, chart->efficiency->runs[point->run].name, "");
  lv_chart_add_quantity(text, _("Threads"), (LvQuantity){point->threads, LV_CELL_COUNT});
  lv_chart_add_quantity(text, _("Speed-up"), (LvQuantity){point->speedup, LV_CELL_REAL});
  lv_chart_add_quantity(text, _("Scaling efficiency"),
                        (LvQuantity){point->speedup / point->ideal, LV_CELL_RATIO});
  hit->text = g_string_free(text, FALSE);
}

static void explain(const LvChart *base, LvSpot first, LvSpot last, LvChartHit *hit) {
  const Chart *chart = (const Chart *)base;
  if (first.plot == PLOT_METRICS)
    explain_metric(chart, first, hit);
  else if (first.plot == PLOT_THREADS)
    explain_thread(chart, first.item, hit);
  else if (first.plot >= PLOT_SCALING)
    explain_point(chart, first.item, hit);
  else
    lv_chart_explain_row(&(LvChart){.table = chart->region_table}, first.item, hit);
}

const LvChartKind lv_efficiency_chart = {
    .name = "efficiency",
    .title = N_("Efficiency"),
    .options = (const LvOption *const[]){&lv_efficiency_by, &lv_efficiency_init_to_finalize,
                                         &lv_efficiency_model, &lv_efficiency_scaling, &show, NULL},
    .size = sizeof(Chart),
    .takes_others = true,
    .compute = compute,
    .clear = clear,
    .draw = lv_efficiency_chart_draw,
    .explain = explain,
};
