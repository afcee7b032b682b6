#include "render/charts/what-if-chart.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/waiting/wait-states.h"
#include "analysis/waiting/what-if.h"
#include "render/charts/plot-pen.h"
#include "render/charts/plots.h"

#define HEADING (LV_PLOT_LINE + 9)
#define GUTTER 28.0
#define DURATION_HEIGHT 70.0
#define DURATION_SHARE 0.42
#define WIDE_ASPECT 2.5
#define MEASURED_FADE 0.35

enum {
  PLOT_DURATION,
  PLOT_WAITS,
};

enum {
  KEY_MEASURED,
  KEY_PREDICTED,
  N_KEYS,
};

static const char *const column_ids[N_KEYS] = {"measured", "predicted"};

/* Some rows of the table. */
typedef struct {
  const LvTable *table;
  size_t rows[LV_N_WAIT_KINDS];
  uint32_t n_rows;
} Panel;

typedef struct {
  LvChart base;
  bool has_change;
  Panel panels[2]; /* by plot */
} Chart;

static double seconds_of(const LvTable *table, size_t row, unsigned key) {
  return lv_chart_amount(table, row, column_ids[key]);
}

/* A change must not come and go with the zoom, or with the rows that are shown. */
static bool compute(LvChart *base, const LvRequest *request, double width, double height,
                    GError **error) {
  Chart *chart = (Chart *)base;
  g_auto(LvScope) whole = lv_scope_whole(request->trace);
  LvRequest whole_run = *request;
  whole_run.scope = &whole;
  const LvTable *table = base->table = lv_what_if_analysis.run(&whole_run, error);
  if (table == NULL)
    return false;
  base->from = whole.from;
  base->to = whole.to;
  chart->has_change = lv_what_if_has_change(request->options);
  for (size_t row = 0; row < table->n_rows; row++) {
    Panel *panel = &chart->panels[row == 0 ? PLOT_DURATION : PLOT_WAITS];
    panel->table = table;
    if (row == 0 || seconds_of(table, row, KEY_MEASURED) != 0 ||
        seconds_of(table, row, KEY_PREDICTED) != 0)
      panel->rows[panel->n_rows++] = row;
  }
  return true;
}

static char *dup_label(uint32_t index, const void *data) {
  const Panel *panel = data;
  return lv_chart_dup_cell(panel->table, panel->rows[index], "metric");
}

static void draw_panel(const Chart *chart, unsigned plot, const LvPlotKey *keys,
                       const LvChartSheet *sheet, LvRect area, cairo_t *cr) {
  const Panel *panel = &chart->panels[plot];
  const unsigned n_keys = chart->has_change ? N_KEYS : 1;
  LvPlotSegment segments[N_KEYS * LV_N_WAIT_KINDS];
  uint32_t n_segments = 0;
  for (uint32_t item = 0; item < panel->n_rows; item++) {
    for (unsigned key = 0; key < n_keys; key++)
      segments[n_segments++] =
          (LvPlotSegment){item, key, seconds_of(panel->table, panel->rows[item], key)};
  }
  const LvStacks stacks = {.items = {.n = panel->n_rows, .label = dup_label, .data = panel},
                           .segments = segments,
                           .n_segments = n_segments,
                           .keys = keys,
                           .n_keys = n_keys,
                           .unit = LV_CELL_DURATION,
                           .unit_title =
                               plot == PLOT_WAITS ? _("Waiting, summed over all threads") : NULL,
                           .is_side_by_side = true};
  LvChartSheet bare = *sheet;
  bare.shows_legend = false;
  lv_plot_bars(&stacks, &bare, area, plot, cr);
}

/* Takes its room out of `area`. */
static void draw_verdict(const Chart *chart, const LvChartSheet *sheet, LvRect *area, cairo_t *cr) {
  g_autofree char *text =
      chart->has_change
          ? lv_what_if_dup_verdict(chart->base.table)
          : g_strdup(_("Choose a change to see how long the run would take with it."));
  lv_plot_heading(text, true, HEADING, sheet, area, cr);
}

static void draw(const LvChart *base, const LvChartSheet *sheet, cairo_t *cr) {
  const Chart *chart = (const Chart *)base;
  LvPlotKey keys[N_KEYS] = {
      {_("Measured"), lv_color_mix(sheet->inks->dim_text, sheet->inks->background, MEASURED_FADE)},
      {_("Predicted"), lv_plot_color(0, sheet)}};
  lv_plot_keys_suit_sheet(keys, N_KEYS, sheet);
  LvRect waits = lv_plot_area(sheet);
  draw_verdict(chart, sheet, &waits, cr);
  lv_plot_legend(keys, chart->has_change ? N_KEYS : 1, sheet, &waits, cr);
  LvRect duration = waits;
  const uint32_t n_waits = chart->panels[PLOT_WAITS].n_rows;
  if (n_waits > 0 && sheet->width > WIDE_ASPECT * sheet->height) {
    duration.width = floor(waits.width * DURATION_SHARE);
    waits.x += duration.width + GUTTER;
    waits.width -= duration.width + GUTTER;
  } else if (n_waits > 0) {
    duration.height = floor(fmax(DURATION_HEIGHT, waits.height / (n_waits + 2)));
    waits.y += duration.height + GUTTER / 2;
    waits.height -= duration.height + GUTTER / 2;
  }
  draw_panel(chart, PLOT_DURATION, keys, sheet, duration, cr);
  if (n_waits > 0)
    draw_panel(chart, PLOT_WAITS, keys, sheet, waits, cr);
}

static void explain(const LvChart *base, LvSpot first, LvSpot last, LvChartHit *hit) {
  lv_chart_explain_row(base, ((const Chart *)base)->panels[first.plot].rows[first.item], hit);
}

const LvChartKind lv_what_if_chart = {
    .name = "whatif",
    .title = N_("What If"),
    .options = lv_what_if_options,
    .size = sizeof(Chart),
    .corrects_clocks = true,
    .compute = compute,
    .draw = draw,
    .explain = explain,
};
