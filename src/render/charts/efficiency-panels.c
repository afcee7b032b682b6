/* Shares a sheet among the efficiency chart's plots, as far as there is room. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/names.h"
#include "render/charts/efficiency-chart-private.h"
#include "render/charts/plot-factors.h"
#include "render/charts/plot-pen.h"
#include "render/charts/scaling-plots.h"

#define GUTTER 24.0
#define HEADING (LV_PLOT_LINE + 5)
#define MIN_PANEL_WIDTH 270.0
#define MIN_PANEL_HEIGHT 85.0

/* Enough for the parts of a heat map that shares its sheet. */
#define GRID_LABELS 175.0
#define GRID_COLUMN 50.0
#define GRID_ROW 15.0
#define GRID_FRAME (HEADING + 2 * LV_PLOT_LINE)

char *lv_efficiency_dup_thread_label(uint32_t index, const void *data) {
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
      .items = {.n = useful->n_threads, .label = lv_efficiency_dup_thread_label, .data = useful},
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
  g_autofree char *name = lv_efficiency_dup_thread_label(chart->busiest, useful);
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

void lv_efficiency_chart_draw(const LvChart *base, const LvChartSheet *sheet, cairo_t *cr) {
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
