/* Shortens a label by the words that it shares with its fellows, so that what tells it from them
 * stays: “MPI Rank 2/Master thread” keeps its 2. */
#pragma once

#include "render/charts/plot-pen.h"
#include "render/charts/plots.h"

/* As lv_plot_pen_set, for the label of one of `steps`. */
double lv_plot_label_set(const LvPlotSteps *steps, const LvPlotPen *pen, uint32_t index,
                         double room);
