/* The sheet's own box, and those that charts draw on it. */
#include <math.h>

#include "render/charts/plot-pen.h"
#include "render/charts/plots.h"

#define PAPER_MARGIN_SHARE 0.015
#define WINDOW_MARGIN 8.0
#define PADDING 3.0
#define MIN_LABEL_WIDTH 26.0
#define MIN_LABEL_HEIGHT 13.0

LvRect lv_plot_area(const LvChartSheet *sheet) {
  const double margin = sheet->is_paper
                            ? ceil(fmin(sheet->width, sheet->height) * PAPER_MARGIN_SHARE)
                            : WINDOW_MARGIN;
  return (LvRect){margin, margin, fmax(sheet->width - 2 * margin, 1),
                  fmax(sheet->height - 2 * margin, 1)};
}

void lv_plot_box(LvRect box, LvColor color, const char *label, const LvChartSheet *sheet,
                 cairo_t *cr) {
  const LvColor fill = sheet->is_grey ? lv_color_to_grey(color) : color;
  lv_plot_pen_fill(&(LvPlotPen){sheet, cr, NULL}, box, fill);
  const double room = box.width - 2 * PADDING;
  if (!label || room < MIN_LABEL_WIDTH / 4 || box.height < MIN_LABEL_HEIGHT)
    return;
  g_auto(LvPlotPen) pen = lv_plot_pen_new(sheet, cr);
  /* What is left of a name in less room says nothing. */
  if (lv_plot_pen_set(&pen, label, room < MIN_LABEL_WIDTH ? -1 : room) > room)
    return;

  lv_plot_pen_write(&pen, box.x + PADDING, box.y + fmin(box.height / 2, LV_PLOT_LINE * 0.75),
                    lv_plot_ink_on(fill, sheet));
}
