/* The labels along a plot's left side and bottom. A plot first asks what room they take. `steps`
 * may be NULL throughout. */
#pragma once

#include "render/charts/plot-pen.h"
#include "render/charts/plots.h"

/* Left of a plot that shares `width` with them. */
double lv_plot_rows_room(const LvPlotSteps *steps, const LvPlotPen *pen, double width);
void lv_plot_rows_draw(const LvPlotSteps *steps, const LvPlotPen *pen, LvRect plot, double room);

/* Below a plot of the width of `area`, which shares its height with them. */
double lv_plot_columns_room(const LvPlotSteps *steps, const LvPlotPen *pen, LvRect area);

/* The labels stay between the sides of `bounds`. */
void lv_plot_columns_draw(const LvPlotSteps *steps, const LvPlotPen *pen, LvRect plot, double room,
                          LvRect bounds);
