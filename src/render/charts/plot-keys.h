/* A plot's legend, for a plot that must know its height before it knows its place. */
#pragma once

#include "render/charts/plots.h"
#include "render/figures/figure-legend.h"

typedef enum {
  LV_KEY_UNUSED,
  LV_KEY_FAINT, /* too thin to see: a long legend only counts it */
  LV_KEY_VISIBLE,
} LvKeyUse;

/* Arranged for the bottom of `area`. `uses` has one for each key, or is NULL if all are visible.
 * `room` gets its height with the gap above it: 0 where there is none to show. */
LvFigureLegend *lv_plot_legend_new(const LvPlotKey *keys, uint32_t n_keys, const LvKeyUse *uses,
                                   const LvChartSheet *sheet, LvRect area, double *room);

/* In the room that begins at `top`, and from `indent` if it is short enough. */
void lv_plot_legend_draw(const LvFigureLegend *legend, LvRect area, double indent, double top,
                         cairo_t *cr);
