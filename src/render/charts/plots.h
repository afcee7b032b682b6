/* The plots that charts are made of. Each lays itself out within `area`, with axes at round values,
 * labels that never touch and, where the sheet shows legends, a legend of just what it drew. Each
 * adds its spots under the number `plot`. Texts are printable. On a grey sheet the plots choose the
 * greys themselves. */
#pragma once

#include "analysis/table.h"
#include "render/charts/sheet.h"

/* One colour of a plot, and its line in the legend. */
typedef struct {
  const char *name; /* NULL for no line */
  LvColor color;
} LvPlotKey;

/* Returns text to free. Plots ask only for the labels that they have room for. */
typedef char *(*LvPlotLabelFunc)(uint32_t index, const void *data);

/* What runs along one side of a plot, in `n` equal steps. */
typedef struct {
  const char *title; /* or NULL */
  uint32_t n;
  LvPlotLabelFunc label;
  const void *data;
  bool labels_edges; /* the labels, 0 to `n`, name the borders between steps, as of bins */

  /* In place of `label`, for steps that divide a range of time: it gets the timeline's ruler. */
  const LvTrace *trace;
  LvTime from;
  LvTime to;
} LvPlotSteps;

/* A segment of a bar or column. Those of one item follow each other, and items come in order. */
typedef struct {
  uint32_t item;
  uint32_t key;
  double amount; /* NaN is written out as no data */
} LvPlotSegment;

/* By item and then key, for sorting segments or structs that begin with one. */
int lv_plot_segment_compare(const void *first, const void *second);

typedef struct {
  LvPlotSteps items;
  const LvPlotSegment *segments; /* a spot's `part` is an index into these */
  uint32_t n_segments;
  const LvPlotKey *keys;
  uint32_t n_keys;
  LvCellKind unit;        /* of the amounts, as in LvQuantity */
  const char *unit_title; /* or NULL */
  double most;            /* the end of the axis; 0 to fit the amounts */
  bool is_side_by_side;   /* an item's segments lie beside each other, and do not stack */
} LvStacks;

/* Bars from left to right with their totals: as many of the first items as fit, and a line that
 * counts the rest. Amounts may be negative. */
void lv_plot_bars(const LvStacks *stacks, const LvChartSheet *sheet, LvRect area, unsigned plot,
                  cairo_t *cr);

/* Whether lv_plot_bars would leave none out. */
bool lv_plot_bars_all_fit(const LvStacks *stacks, const LvChartSheet *sheet, LvRect area);

/* Columns that stand next to each other, all of them, however narrow. Except over time, one that is
 * too low to see is a pixel high. */
void lv_plot_columns(const LvStacks *stacks, const LvChartSheet *sheet, LvRect area, unsigned plot,
                     cairo_t *cr);

/* A heat map with its colour bar. Cells with room carry their amounts. Where cells share a pixel
 * the largest shows, so that an odd one is never lost. */
typedef struct {
  LvPlotSteps rows;
  LvPlotSteps columns;
  const double *amounts; /* row after row; NaN leaves a cell empty */
  LvCellKind unit;
  const char *unit_title;
  bool is_logarithmic;
  bool is_square; /* keeps the cells so */
} LvGrid;

void lv_plot_grid(const LvGrid *grid, const LvChartSheet *sheet, LvRect area, unsigned plot,
                  cairo_t *cr);

/* The parts, for charts that draw their own shapes. Each takes its room out of `area`. */

/* At the bottom, if the sheet shows legends. Keys come with the most telling first. */
void lv_plot_legend(const LvPlotKey *keys, uint32_t n_keys, const LvChartSheet *sheet, LvRect *area,
                    cairo_t *cr);

/* Labels at the left and at the bottom. Either may be NULL. */
void lv_plot_steps(const LvPlotSteps *rows, const LvPlotSteps *columns, const LvChartSheet *sheet,
                   LvRect *area, cairo_t *cr);

/* A filled box, with `label` inside where that fits. `label` may be NULL. */
void lv_plot_box(LvRect box, LvColor color, const char *label, const LvChartSheet *sheet,
                 cairo_t *cr);

/* On a grey sheet, gives the first keys greys that print tells apart. */
void lv_plot_keys_suit_sheet(LvPlotKey *keys, uint32_t n_keys, const LvChartSheet *sheet);

/* All of the sheet but its margins. */
LvRect lv_plot_area(const LvChartSheet *sheet);

/* For series that are no states: colour-blind-safe, in the sheet's theme. */
LvColor lv_plot_color(unsigned index, const LvChartSheet *sheet);
