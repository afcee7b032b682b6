/* Efficiencies as an indented tree, each judged against a threshold: with a bar for one run, or as
 * a heat map with a column for each of several. A spot's `item` is a line, and its `part` a
 * column. */
#pragma once

#include "render/charts/plots.h"

typedef struct {
  char *label;
  unsigned depth;
  bool starts_group; /* it stands apart from the line above */
  bool is_judged;    /* otherwise it is a plain figure, with neither bar nor colour */
  LvCellKind unit;
  double *amounts; /* one for each column; NaN is no data */
} LvFactor;

typedef struct {
  const LvFactor *lines;
  uint32_t n_lines;
  double threshold;
  const char *const *columns; /* their titles, for the heat map */
  uint32_t n_columns;
} LvFactors;

/* The height at which the bars have all the room they want. */
double lv_plot_factor_bars_height(const LvFactors *factors, const LvChartSheet *sheet);

/* As many of the first lines as fit, and one that counts the rest. */
void lv_plot_factor_bars(const LvFactors *factors, const LvChartSheet *sheet, LvRect area,
                         unsigned plot, cairo_t *cr);

/* In a low area the later groups go beside the first. */
void lv_plot_factor_grid(const LvFactors *factors, const LvChartSheet *sheet, LvRect area,
                         unsigned plot, cairo_t *cr);
