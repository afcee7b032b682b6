/* The speed-up and the efficiency of several runs against their threads. */
#pragma once

#include "render/charts/sheet.h"

/* Logical pixels that are enough for one of them. */
#define LV_SCALING_PLOT_WIDTH 190.0
#define LV_SCALING_PLOT_HEIGHT 125.0

typedef struct {
  const GArray *curve;   /* of LvScalingPoint */
  const char *reference; /* the printable name of its first run */
  bool is_weak;
  bool has_speedup;
  bool has_efficiency;
} LvScalingPlots;

/* Beside or above each other, whichever leaves them more room. The speed-up's spots have the number
 * `plot` and the efficiency's the next; their `item` is an index into the curve. */
void lv_scaling_plots_draw(const LvScalingPlots *plots, const LvChartSheet *sheet, LvRect area,
                           unsigned plot, cairo_t *cr);
