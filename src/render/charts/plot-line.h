/* Measured points joined by a line, against an ideal one, over a logarithmic axis of counts. A
 * spot's `item` is an index into the points. */
#pragma once

#include "render/charts/plots.h"

/* All are finite; `count` is above 0, and so are the others on a logarithmic axis. */
typedef struct {
  double count;
  double amount;
  double ideal;
} LvLinePoint;

typedef struct {
  const LvLinePoint *points; /* by rising count; where counts are equal, the line takes the mean */
  uint32_t n_points;
  const char *title;
  const char *count_title;
  LvCellKind unit;
  bool is_logarithmic; /* the amounts' axis too; otherwise that begins at 0 */
  LvColor color;
} LvLine;

void lv_plot_line(const LvLine *line, const LvChartSheet *sheet, LvRect area, unsigned plot,
                  cairo_t *cr);
