/* How waiting looks: darker, in stripes through which the state's own colour shows. */
#pragma once

#include "render/color.h"
#include "render/rect.h"

/* How far the ink covers a stripe and the gap beside it, which is as wide. */
#define LV_HATCH_STRIPE 0.52
#define LV_HATCH_GAP 0.06
#define LV_HATCH_MEAN ((LV_HATCH_STRIPE + LV_HATCH_GAP) / 2)

/* Logical pixels: from stripe to stripe along a row. */
#define LV_HATCH_PERIOD 6.0

/* Lightness out of 255 below which black would not show. */
#define LV_HATCH_DARK 48

static inline LvColor lv_hatch_ink_on(LvColor fill) {
  return lv_color_lightness(fill) < LV_HATCH_DARK ? LV_RGB(0xffffff) : LV_RGB(0);
}

/* On a rectangle of the colour `fill`. `scale` is units of `cr` to a logical pixel. */
void lv_hatch_draw(cairo_t *cr, LvRect rect, LvColor fill, double scale);
