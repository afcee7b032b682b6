/* The labels along a plot's left side and bottom. A plot first asks what room they take. `steps`
 * may be NULL throughout. */
#pragma once

#include "render/charts/plot-pen.h"
#include "render/charts/plots.h"

#define LV_PLOT_SIDE_SHARE 0.38 /* of the width, the usual most for the labels of rows */

/* Left of a plot. Labels wider than `most` will be shortened. */
double lv_plot_rows_room(const LvPlotSteps *steps, const LvPlotPen *pen, double most);
void lv_plot_rows_draw(const LvPlotSteps *steps, const LvPlotPen *pen, LvRect plot, double room);

/* Below a plot of the width of `area`, which shares its height with them. */
double lv_plot_columns_room(const LvPlotSteps *steps, const LvPlotPen *pen, LvRect area);

/* The labels stay between the sides of `bounds`. */
void lv_plot_columns_draw(const LvPlotSteps *steps, const LvPlotPen *pen, LvRect plot, double room,
                          LvRect bounds);
