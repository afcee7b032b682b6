/* A plot's legend, for a plot that must know its height before it knows its place. */
#pragma once

#include "render/charts/plots.h"
#include "render/figure-legend.h"

/* Of the keys that `is_used` flags, or all for NULL, arranged for the bottom of `area`. `room` gets
 * its height with the gap above it: 0 where there is none to show. */
LvFigureLegend *lv_plot_legend_new(const LvPlotKey *keys, uint32_t n_keys, const bool *is_used,
                                   const LvChartSheet *sheet, LvRect area, double *room);

/* In the room that begins at `top`, and from `indent` if it is short enough. */
void lv_plot_legend_draw(const LvFigureLegend *legend, LvRect area, double indent, double top,
                         cairo_t *cr);
