#include "render/charts/scaling-plots.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/efficiency/efficiency-curve.h"
#include "render/charts/plot-line.h"

#define GAP 14.0

static void draw_one(const LvScalingPlots *plots, bool is_speedup, const LvChartSheet *sheet,
                     LvRect area, unsigned plot, cairo_t *cr) {
  const LvScalingPoint *curve = (const LvScalingPoint *)plots->curve->data;
  g_autofree LvLinePoint *points = g_new(LvLinePoint, plots->curve->len);
  for (guint i = 0; i < plots->curve->len; i++) {
    const double unit = is_speedup ? 1 : curve[i].ideal;
    points[i] = (LvLinePoint){curve[i].threads, curve[i].speedup / unit, curve[i].ideal / unit};
  }
  g_autofree char *what = g_strdup_printf(
      is_speedup ? _("Speed-up over %s") : _("Efficiency against %s"), plots->reference);
  g_autofree char *title = g_strjoin(" · ", what, plots->is_weak ? _("Weak scaling") : NULL, NULL);
  const LvLine line = {.points = points,
                       .n_points = plots->curve->len,
                       .title = title,
                       .count_title = _("Threads"),
                       .unit = is_speedup ? LV_CELL_REAL : LV_CELL_RATIO,
                       .is_logarithmic = is_speedup,
                       /* Blue and orange are verdicts in the heat map. */
                       .color = lv_plot_color(2, sheet)};
  lv_plot_line(&line, sheet, area, plot, cr);
}

void lv_scaling_plots_draw(const LvScalingPlots *plots, const LvChartSheet *sheet, LvRect area,
                           unsigned plot, cairo_t *cr) {
  LvRect first = area;
  LvRect second = area;
  if (plots->has_speedup && plots->has_efficiency) {
    const double across = area.width / LV_SCALING_PLOT_WIDTH;
    const double down = area.height / LV_SCALING_PLOT_HEIGHT;
    if (across >= down) {
      first.width = second.width = floor((area.width - GAP) / 2);
      second.x += first.width + GAP;
    } else {
      first.height = second.height = floor((area.height - GAP) / 2);
      second.y += first.height + GAP;
    }
  }
  if (plots->has_speedup)
    draw_one(plots, true, sheet, first, plot, cr);
  if (plots->has_efficiency)
    draw_one(plots, false, sheet, second, plot + 1, cr);
}
