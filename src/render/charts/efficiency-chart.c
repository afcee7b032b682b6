#include "render/charts/efficiency-chart.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "analysis/efficiency/efficiency-curve.h"
#include "analysis/efficiency/efficiency-tables.h"
#include "analysis/names.h"
#include "render/charts/plot-factors.h"
#include "render/charts/plot-pen.h"
#include "render/charts/scaling-plots.h"

#define GUTTER 24.0
#define HEADING (LV_PLOT_LINE + 5)
#define MIN_PANEL_WIDTH 270.0
#define MIN_PANEL_HEIGHT 85.0
#define MOST_REGIONS 500 /* more than any sheet has room for */

/* Enough for the parts of a heat map that shares its sheet. */
#define GRID_LABELS 175.0
#define GRID_COLUMN 50.0
#define GRID_ROW 15.0
#define GRID_FRAME (HEADING + 2 * LV_PLOT_LINE)

typedef enum {
  PLOT_METRICS = LV_EFFICIENCY_BY_METRIC,
  PLOT_THREADS = LV_EFFICIENCY_BY_CONTAINER,
  PLOT_REGIONS = LV_EFFICIENCY_BY_REGION,
  PLOT_SCALING, /* and the next */
} Plot;

typedef enum {
  SHOW_ALL,
  SHOW_TABLE,
  SHOW_PLOTS,
  SHOW_SPEEDUP,
  SHOW_EFFICIENCY,
} Shown;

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

typedef struct {
  LvChart base;
  LvEfficiency *efficiency;
  Plot plot; /* the metrics have the others beside them */
  LvTable *region_table;
  GArray *metrics; /* of LvFactor */
  GArray *regions;
  GStrv column_titles;
  LvPlotSegment *segments; /* one for each thread */
  uint32_t busiest;
  GArray *curve; /* of LvScalingPoint */
  Shown shown;
} Chart;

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

static char *dup_thread_label(uint32_t index, const void *data) {
  const LvUseful *useful = data;
  const LvTrace *trace = useful->trace;
  const LvThread *thread = &useful->threads[index];
  const LvId rank = useful->ranks[thread->rank].container;
  const char *name = lv_trace_string(trace, trace->containers[thread->container].name);
  if (rank == thread->container || useful->n_ranks == 1)
    return lv_name_dup_printable(name);
  g_autofree char *both =
      g_strconcat(lv_trace_string(trace, trace->containers[rank].name), "/", name, NULL);
  return lv_name_dup_printable(both);
}

static LvFactors factors_of(const Chart *chart, const GArray *lines) {
  return (LvFactors){(const LvFactor *)lines->data, lines->len, LV_POP_THRESHOLD,
                     (const char *const *)chart->column_titles,
                     (uint32_t)chart->efficiency->n_runs};
}

/* Takes its room out of `area`. `remark` may be NULL. */
static void draw_heading(const char *title, const char *remark, const LvChartSheet *sheet,
                         LvRect *area, cairo_t *cr) {
  g_autofree char *text = g_strjoin(" · ", title, remark, NULL);
  lv_plot_heading(text, false, HEADING, sheet, area, cr);
}

static void draw_metrics(const Chart *chart, uint32_t n_lines, const LvChartSheet *sheet,
                         LvRect area, cairo_t *cr) {
  const LvEfficiency *efficiency = chart->efficiency;
  LvFactors factors = factors_of(chart, chart->metrics);
  factors.n_lines = n_lines;
  const char *variant = lv_efficiency_variant(efficiency);
  if (efficiency->n_runs > 1) {
    draw_heading(_(lv_efficiency_scaling.choices[efficiency->is_weak].label), variant, sheet, &area,
                 cr);
    lv_plot_factor_grid(&factors, sheet, area, PLOT_METRICS, cr);
  } else {
    draw_heading(variant ?: _("POP efficiencies"), NULL, sheet, &area, cr);
    lv_plot_factor_bars(&factors, sheet, area, PLOT_METRICS, cr);
  }
}

static void draw_regions(const Chart *chart, const LvChartSheet *sheet, LvRect area, cairo_t *cr) {
  const LvFactors factors = factors_of(chart, chart->regions);
  draw_heading(_("Load balance of the parallel regions"), NULL, sheet, &area, cr);
  lv_plot_factor_bars(&factors, sheet, area, PLOT_REGIONS, cr);
}

static void draw_threads(const Chart *chart, const LvChartSheet *sheet, LvRect area, cairo_t *cr) {
  const LvRunTimes *times = &chart->efficiency->runs[0].times;
  const LvUseful *useful = times->useful;
  /* Blue and orange are verdicts here. */
  const LvPlotKey key = {NULL, lv_plot_color(2, sheet)};
  const LvStacks stacks = {
      .items = {.n = useful->n_threads, .label = dup_thread_label, .data = useful},
      .segments = chart->segments,
      .n_segments = useful->n_threads,
      .keys = &key,
      .n_keys = 1,
      .unit = LV_CELL_DURATION,
      .most = times->elapsed};
  g_autofree char *elapsed = lv_format_seconds(times->elapsed);
  g_autofree char *title = g_strdup_printf(_("Useful time, out of %s"), elapsed);
  if (lv_plot_bars_all_fit(&stacks, sheet,
                           (LvRect){area.x, area.y, area.width, area.height - HEADING})) {
    draw_heading(title, NULL, sheet, &area, cr);
    lv_plot_bars(&stacks, sheet, area, PLOT_THREADS, cr);
    return;
  }
  /* Few columns have a label, and among thousands one that stands out is too thin to see. */
  g_autofree char *name = dup_thread_label(chart->busiest, useful);
  g_autofree char *busiest = g_strdup_printf(_("%s: %s"), _("Busiest"), name);
  lv_spots_add(
      sheet->spots,
      (LvSpot){PLOT_THREADS, chart->busiest, LV_NONE, {area.x, area.y, area.width, HEADING}});
  draw_heading(title, busiest, sheet, &area, cr);
  lv_plot_columns(&stacks, sheet, area, PLOT_THREADS, cr);
}

/* Takes one of `n_panels` equal parts off the left of `area`. */
static LvRect take_panel(LvRect *area, unsigned n_panels) {
  LvRect panel = *area;
  panel.width = floor((area->width + GUTTER) / n_panels) - GUTTER;
  area->x += panel.width + GUTTER;
  area->width -= panel.width + GUTTER;
  return panel;
}

/* The tree always shows; the threads and then the regions join it as there is room. */
static void draw_overview(const Chart *chart, const LvChartSheet *sheet, LvRect area, cairo_t *cr) {
  const LvFactors tree = factors_of(chart, chart->metrics);
  const double tree_height = HEADING + lv_plot_factor_bars_height(&tree, sheet);
  const bool is_tall =
      area.height - tree_height >= MIN_PANEL_HEIGHT && area.width < 2.5 * area.height;
  const unsigned n_wanted = 1 + !is_tall + (chart->regions->len > 0);
  unsigned n_panels = CLAMP((unsigned)(area.width / (MIN_PANEL_WIDTH + GUTTER)), 1, n_wanted);
  if (is_tall) {
    const double top = tree_height + GUTTER / 2;
    draw_threads(chart, sheet, (LvRect){area.x, area.y + top, area.width, area.height - top}, cr);
    area.height = tree_height;
  }
  draw_metrics(chart, chart->metrics->len, sheet, take_panel(&area, n_panels--), cr);
  if (!is_tall && n_panels > 0)
    draw_threads(chart, sheet, take_panel(&area, n_panels--), cr);
  if (n_panels > 0)
    draw_regions(chart, sheet, area, cr);
}

static void draw_curves(const Chart *chart, Shown shown, const LvChartSheet *sheet, LvRect area,
                        cairo_t *cr) {
  const size_t reference = g_array_index(chart->curve, LvScalingPoint, 0).run;
  const LvScalingPlots plots = {.curve = chart->curve,
                                .reference = chart->column_titles[reference],
                                .is_weak = chart->efficiency->is_weak,
                                .has_speedup = shown != SHOW_EFFICIENCY,
                                .has_efficiency = shown != SHOW_SPEEDUP};
  lv_scaling_plots_draw(&plots, sheet, area, PLOT_SCALING, cr);
}

/* Takes out of `area` what the heat map can spare, at its right or below. False for nothing. */
static bool take_curve_room(const Chart *chart, uint32_t n_lines, LvRect *area, LvRect *room) {
  const double height = GRID_FRAME + n_lines * GRID_ROW;
  const double block = GRID_LABELS + (double)chart->efficiency->n_runs * GRID_COLUMN + GUTTER;
  /* A low heat map goes on in a second block. */
  const double width = height > area->height ? 2 * block : block;
  *room = *area;
  if (area->width - width >= LV_SCALING_PLOT_WIDTH && area->width > area->height) {
    room->width = floor(fmin(area->width - width, area->width * 0.45));
    area->width -= room->width + GUTTER;
    room->x += area->width + GUTTER;
  } else if (area->height - height - GUTTER / 2 >= LV_SCALING_PLOT_HEIGHT) {
    room->height = floor(fmin(area->height - height - GUTTER / 2, area->height * 0.45));
    area->height -= room->height + GUTTER / 2;
    room->y += area->height + GUTTER / 2;
  } else {
    return false;
  }
  return room->height >= MIN_PANEL_HEIGHT;
}

/* The heat map always shows; the speed-up and then the efficiency join it as there is room. */
static void draw_study(const Chart *chart, const LvChartSheet *sheet, LvRect area, cairo_t *cr) {
  const LvScalingPoint *curve = (const LvScalingPoint *)chart->curve->data;
  LvRect table = area;
  LvRect room;
  uint32_t n_lines = chart->metrics->len;
  bool has_room = take_curve_room(chart, n_lines, &table, &room);
  if (!has_room && !sheet->is_paper) {
    /* The window lists the plain figures in its table, so they give way. */
    while (n_lines > 1 && !g_array_index(chart->metrics, LvFactor, n_lines - 1).is_judged)
      n_lines--;
    table = area;
    has_room = take_curve_room(chart, n_lines, &table, &room);
  }
  if (!has_room || curve[chart->curve->len - 1].threads == curve[0].threads) {
    draw_metrics(chart, chart->metrics->len, sheet, area, cr);
    return;
  }
  draw_metrics(chart, n_lines, sheet, table, cr);
  const bool both_fit =
      room.width >= 1.6 * LV_SCALING_PLOT_WIDTH || room.height >= 2 * LV_SCALING_PLOT_HEIGHT;
  draw_curves(chart, both_fit ? SHOW_PLOTS : SHOW_SPEEDUP, sheet, room, cr);
}

static void draw(const LvChart *base, const LvChartSheet *sheet, cairo_t *cr) {
  const Chart *chart = (const Chart *)base;
  const LvRect area = lv_plot_area(sheet);
  if (chart->plot == PLOT_THREADS)
    draw_threads(chart, sheet, area, cr);
  else if (chart->plot == PLOT_REGIONS)
    draw_regions(chart, sheet, area, cr);
  else if (chart->efficiency->n_runs == 1)
    draw_overview(chart, sheet, area, cr);
  else if (chart->shown == SHOW_TABLE || chart->curve->len == 0)
    draw_metrics(chart, chart->metrics->len, sheet, area, cr);
  else if (chart->shown == SHOW_ALL)
    draw_study(chart, sheet, area, cr);
  else
    draw_curves(chart, chart->shown, sheet, area, cr);
}

static void append_figure(GString *text, const char *title, LvQuantity quantity) {
  g_autofree char *figure = lv_quantity_dup_display(quantity);
  g_string_append_printf(text, _("%s: %s"), title, *figure != '\0' ? figure : _("no data"));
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
    append_figure(text, _(definition->term.label),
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
  g_autofree char *label = dup_thread_label(index, times->useful);
  GString *text = g_string_new(label);
  append_figure(g_string_append_c(text, '\n'), _("Useful time"),
                (LvQuantity){useful, LV_CELL_DURATION});
  append_figure(g_string_append_c(text, '\n'), _("Share"),
                (LvQuantity){useful / times->elapsed, LV_CELL_RATIO});
  hit->text = g_string_free(text, FALSE);
  hit->origin = lv_efficiency_origin(chart->efficiency);
  hit->origin.container = times->useful->threads[index].container;
}

static void explain_point(const Chart *chart, uint32_t index, LvChartHit *hit) {
  const LvScalingPoint *point = &g_array_index(chart->curve, LvScalingPoint, index);
  GString *text = g_string_new(NULL);
  lv_name_append_printable(text, chart->efficiency->runs[point->run].name, "");
  append_figure(g_string_append_c(text, '\n'), _("Threads"),
                (LvQuantity){point->threads, LV_CELL_COUNT});
  append_figure(g_string_append_c(text, '\n'), _("Speed-up"),
                (LvQuantity){point->speedup, LV_CELL_REAL});
  append_figure(g_string_append_c(text, '\n'), _("Scaling efficiency"),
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
    .draw = draw,
    .explain = explain,
};
