/* The strokes that all plots are drawn with. Lengths are logical pixels. */
#pragma once

#include "analysis/table.h"
#include "render/charts/sheet.h"
#include "render/text.h"

#define LV_PLOT_LINE 15.0 /* the height of a line of text */
#define LV_PLOT_GAP 5.0   /* between a label and what it names */
#define LV_PLOT_TICK 3.0

typedef struct {
  const LvChartSheet *sheet;
  cairo_t *cr;
  PangoLayout *text;
} LvPlotPen;

LvPlotPen lv_plot_pen_new(const LvChartSheet *sheet, cairo_t *cr);
void lv_plot_pen_clear(LvPlotPen *pen);

/* With its edges on those of the sheet's pixels. */
LvRect lv_plot_snap(LvRect box, const LvChartSheet *sheet);

/* Adds a box to the path: on whole pixels, unless shapes stay shapes. */
void lv_plot_pen_trace(const LvPlotPen *pen, LvRect box);
void lv_plot_pen_fill(const LvPlotPen *pen, LvRect box, LvColor color);

/* A hairline along a `line` that has no width or no height. */
void lv_plot_pen_rule(const LvPlotPen *pen, LvRect line, LvColor color);

/* Of the lines behind a plot. */
LvColor lv_plot_guide_color(const LvChartSheet *sheet);
/* Of text on `fill`. */
LvColor lv_plot_ink_on(LvColor fill, const LvChartSheet *sheet);

/* Takes up a text, shortened to `room` unless that is negative, and returns its width. */
double lv_plot_pen_set(const LvPlotPen *pen, const char *text, double room);

/* The same for an amount, with its sign and unit. */
double lv_plot_pen_set_amount(const LvPlotPen *pen, LvQuantity quantity);

/* Both write the text that was taken up. `angle` turns it anticlockwise about its start. */
void lv_plot_pen_write(const LvPlotPen *pen, double x, double y, LvColor color);
void lv_plot_pen_write_turned(const LvPlotPen *pen, double x, double y, double angle,
                              LvColor color);

/* A line at the top of `area`, bold or else dim, which takes `room` out of it. */
void lv_plot_heading(const char *text, bool is_bold, double room, const LvChartSheet *sheet,
                     LvRect *area, cairo_t *cr);

/* In the middle of `box`, upright or reading upwards. Both do nothing for NULL. */
void lv_plot_pen_title(const LvPlotPen *pen, const char *title, LvRect box);
void lv_plot_pen_side_title(const LvPlotPen *pen, const char *title, LvRect box);

/* An RGB24 image with the pixels of a snapped `area`, and how it gets there. Showing frees it. */
cairo_surface_t *lv_plot_image_new(LvRect area, const LvChartSheet *sheet);
void lv_plot_pen_show_image(const LvPlotPen *pen, cairo_surface_t *image, LvRect area);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LvPlotPen, lv_plot_pen_clear)
