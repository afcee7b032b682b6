#include "render/charts/plot-pen.h"

#include <math.h>

#include "render/figures/png-writer.h"

#define PAPER_HAIRLINE 0.7

LvPlotPen lv_plot_pen_new(const LvChartSheet *sheet, cairo_t *cr) {
  return (LvPlotPen){sheet, cr, lv_text_new(LV_SMALL_TEXT_SIZE)};
}

void lv_plot_pen_clear(LvPlotPen *pen) {
  g_clear_object(&pen->text);
}

static double snap(double length, const LvChartSheet *sheet) {
  /* The nudge makes two boxes agree on an edge in the very middle of a pixel. */
  return floor(length * sheet->scale + 0.500001) / sheet->scale;
}

LvRect lv_plot_snap(LvRect box, const LvChartSheet *sheet) {
  const double x = snap(box.x, sheet);
  const double y = snap(box.y, sheet);
  return (LvRect){x, y, snap(box.x + box.width, sheet) - x, snap(box.y + box.height, sheet) - y};
}

void lv_plot_pen_trace(const LvPlotPen *pen, LvRect box) {
  if (!pen->sheet->is_vector)
    box = lv_plot_snap(box, pen->sheet);
  if (box.width > 0 && box.height > 0)
    cairo_rectangle(pen->cr, box.x, box.y, box.width, box.height);
}

void lv_plot_pen_fill(const LvPlotPen *pen, LvRect box, LvColor color) {
  lv_plot_pen_trace(pen, box);
  lv_color_set_source(pen->cr, color, 1);
  cairo_fill(pen->cr);
}

void lv_plot_pen_rule(const LvPlotPen *pen, LvRect line, LvColor color) {
  const LvChartSheet *sheet = pen->sheet;
  const double wanted = sheet->is_paper ? PAPER_HAIRLINE : 1;
  const double width = sheet->is_vector ? wanted : fmax(snap(wanted, sheet), 1 / sheet->scale);
  lv_plot_pen_fill(pen,
                   line.width == 0 ? (LvRect){line.x - width / 2, line.y, width, line.height}
                                   : (LvRect){line.x, line.y - width / 2, line.width, width},
                   color);
}

LvColor lv_plot_guide_color(const LvChartSheet *sheet) {
  return lv_color_mix(sheet->inks->background, sheet->inks->rule, sheet->is_paper ? 0.25 : 0.45);
}

LvColor lv_plot_ink_on(LvColor fill, const LvChartSheet *sheet) {
  const LvColor ink = lv_color_ink_on(fill);
  return sheet->is_grey ? lv_color_to_grey(ink) : ink;
}

double lv_plot_pen_set(const LvPlotPen *pen, const char *text, double room) {
  const double width = lv_text_set(pen->text, text ? text : "", room);
  return room >= 0 && width > room + 0.5 ? lv_text_set(pen->text, "", -1) : width;
}

double lv_plot_pen_set_amount(const LvPlotPen *pen, LvQuantity quantity) {
  g_autofree char *text = lv_quantity_dup_display(quantity);
  return lv_plot_pen_set(pen, text, -1);
}

void lv_plot_pen_write(const LvPlotPen *pen, double x, double y, LvColor color) {
  lv_color_set_source(pen->cr, color, 1);
  lv_text_draw(pen->text, pen->cr, x, y);
}

void lv_plot_pen_write_turned(const LvPlotPen *pen, double x, double y, double angle,
                              LvColor color) {
  cairo_save(pen->cr);
  cairo_translate(pen->cr, snap(x, pen->sheet), snap(y, pen->sheet));
  cairo_rotate(pen->cr, -angle);
  lv_plot_pen_write(pen, 0, 0, color);
  cairo_restore(pen->cr);
}

void lv_plot_heading(const char *text, bool is_bold, double room, const LvChartSheet *sheet,
                     LvRect *area, cairo_t *cr) {
  g_auto(LvPlotPen) pen = lv_plot_pen_new(sheet, cr);
  if (is_bold)
    lv_text_make_bold(pen.text);
  lv_plot_pen_set(&pen, text, area->width);
  lv_plot_pen_write(&pen, area->x, area->y + LV_PLOT_LINE / 2,
                    is_bold ? sheet->inks->text : sheet->inks->dim_text);
  area->y += room;
  area->height -= room;
}

void lv_plot_pen_title(const LvPlotPen *pen, const char *title, LvRect box) {
  const double width = lv_plot_pen_set(pen, title, fmax(box.width, 0));
  lv_plot_pen_write(pen, box.x + (box.width - width) / 2, box.y + box.height / 2,
                    pen->sheet->inks->dim_text);
}

void lv_plot_pen_side_title(const LvPlotPen *pen, const char *title, LvRect box) {
  const double length = lv_plot_pen_set(pen, title, fmax(box.height, 0));
  lv_plot_pen_write_turned(pen, box.x + box.width / 2, box.y + (box.height + length) / 2, G_PI / 2,
                           pen->sheet->inks->dim_text);
}

cairo_surface_t *lv_plot_image_new(LvRect area, const LvChartSheet *sheet) {
  return cairo_image_surface_create(CAIRO_FORMAT_RGB24,
                                    (int)fmax(round(area.width * sheet->scale), 1),
                                    (int)fmax(round(area.height * sheet->scale), 1));
}

void lv_plot_pen_show_image(const LvPlotPen *pen, cairo_surface_t *image, LvRect area) {
  cairo_t *cr = pen->cr;
  cairo_surface_mark_dirty(image);
  if (cairo_surface_get_type(cairo_get_target(cr)) == CAIRO_SURFACE_TYPE_SVG)
    lv_png_attach(image);
  cairo_save(cr);
  cairo_translate(cr, area.x, area.y);
  cairo_scale(cr, 1 / pen->sheet->scale, 1 / pen->sheet->scale);
  cairo_set_source_surface(cr, image, 0, 0);
  cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_NEAREST);
  cairo_paint(cr);
  cairo_restore(cr);
  cairo_surface_destroy(image);
}
