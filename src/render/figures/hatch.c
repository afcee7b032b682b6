#include "render/figures/hatch.h"

#include <math.h>

void lv_hatch_draw(cairo_t *cr, LvRect rect, LvColor fill, double scale) {
  const double period = LV_HATCH_PERIOD * scale;
  const bool has_stripes = rect.width >= period / 4;
  cairo_save(cr);
  cairo_rectangle(cr, rect.x, rect.y, rect.width, rect.height);
  lv_color_set_source(cr, lv_hatch_ink_on(fill), has_stripes ? LV_HATCH_GAP : LV_HATCH_MEAN);
  cairo_fill_preserve(cr);
  if (has_stripes) {
    cairo_clip(cr);
    const double bottom = rect.y + rect.height;
    const int end = (int)ceil((rect.x + rect.width + bottom) / period);
    for (int stripe = (int)floor((rect.x + rect.y) / period); stripe < end; stripe++) {
      cairo_move_to(cr, stripe * period - rect.y, rect.y);
      cairo_rel_line_to(cr, period / 2, 0);
      cairo_rel_line_to(cr, -rect.height, rect.height);
      cairo_rel_line_to(cr, -period / 2, 0);
    }
    lv_color_set_source(cr, lv_hatch_ink_on(fill), 1 - (1 - LV_HATCH_STRIPE) / (1 - LV_HATCH_GAP));
    cairo_fill(cr);
  }
  cairo_new_path(cr);
  cairo_restore(cr);
}
