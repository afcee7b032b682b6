#include "render/charts/way-out.h"

#include <glib/gi18n-lib.h>

#include "render/text.h"

#define HEIGHT 20.0
#define GAP 16.0

void lv_way_out_draw(const char *place, const char *remark, const LvChartSheet *sheet, LvRect *area,
                     cairo_t *cr) {
  if (place == NULL && remark == NULL)
    return;
  g_autoptr(PangoLayout) text = lv_text_new(LV_TEXT_SIZE);
  const double middle = area->y + LV_TEXT_SIZE / 2;
  double used = 0;
  if (place != NULL) {
    g_autofree char *line = g_strconcat(sheet->is_paper ? "" : "← ", place, NULL);
    used = lv_text_set(text, line, area->width) + GAP;
    lv_color_set_source(cr, sheet->is_paper ? sheet->inks->text : sheet->inks->accent, 1);
    lv_text_draw(text, cr, area->x, middle);
    lv_spots_add(sheet->spots,
                 (LvSpot){LV_WAY_OUT_PLOT, 0, LV_NONE, {area->x, 0, used, area->y + HEIGHT}});
  }
  const double width = remark != NULL ? lv_text_set(text, remark, -1) : 0;
  const bool shows_remark = remark != NULL && used + width <= area->width;
  if (shows_remark) {
    lv_color_set_source(cr, sheet->inks->dim_text, 1);
    lv_text_draw(text, cr, area->x + area->width - width, middle);
  }
  if (place != NULL || shows_remark) {
    area->y += HEIGHT;
    area->height = MAX(area->height - HEIGHT, 0);
  }
}

char *lv_way_out_dup_text(void) {
  return g_strdup(_("Double-click to go back out."));
}
