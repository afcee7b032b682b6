/* An axis of amounts, with marks at round values. */
#pragma once

#include "analysis/table.h"
#include "render/charts/plot-pen.h"

#define LV_PLOT_MAX_MARKS 12

typedef struct {
  double amount;
  char label[40];
} LvPlotMark;

/* Set the first four members, with `least` below `most`, and above 0 if it is logarithmic. */
typedef struct {
  double least;
  double most;
  LvCellKind unit;
  bool is_logarithmic;
  LvPlotMark marks[LV_PLOT_MAX_MARKS];
  unsigned n_marks;
} LvPlotScale;

/* Chooses marks whose labels have room along `length`. Returns the width of the widest. */
double lv_plot_scale_mark(LvPlotScale *scale, const LvPlotPen *pen, double length, bool is_upright);

/* From 0 at `least` to 1 at `most`, and never beyond. */
double lv_plot_scale_share(const LvPlotScale *scale, double amount);

/* For a scale that rises through `plot`: where an amount lies, and the marks with their guides. */
double lv_plot_scale_y(const LvPlotScale *scale, LvRect plot, double amount);
void lv_plot_scale_draw_upright(const LvPlotScale *scale, const LvPlotPen *pen, LvRect plot);
