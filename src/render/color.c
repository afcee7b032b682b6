#include "render/color.h"

#include <math.h>

const LvInks *lv_theme_inks(LvTheme theme) {
  static const LvInks inks[] = {
      [LV_THEME_LIGHT] = {LV_RGB(0xffffff), LV_RGB(0xf1f2f4), LV_RGB(0x24282e), LV_RGB(0x666d77),
                          LV_RGB(0xc9cdd3), LV_RGB(0x14181f), LV_RGB(0xe0004d), LV_RGB(0x1c5fd0),
                          LV_RGB(0x8a3fb5)},
      [LV_THEME_DARK] = {LV_RGB(0x1e1f22), LV_RGB(0x2a2c30), LV_RGB(0xe6e8eb), LV_RGB(0x9ba1aa),
                         LV_RGB(0x4b4f56), LV_RGB(0xffffff), LV_RGB(0xff5c8a), LV_RGB(0x8ab9ff),
                         LV_RGB(0xd9a2f5)},
  };
  return &inks[theme];
}

const LvInks *lv_paper_inks(bool is_grey) {
  static const LvInks inks[] = {
      {LV_RGB(0xffffff), LV_RGB(0xf4f4f4), LV_RGB(0x000000), LV_RGB(0x3c3c3c), LV_RGB(0x8c8c8c),
       LV_RGB(0x000000), LV_RGB(0xe0004d), LV_RGB(0x1c5fd0), LV_RGB(0x8a3fb5)},
      {LV_RGB(0xffffff), LV_RGB(0xf8f8f8), LV_RGB(0x000000), LV_RGB(0x3c3c3c), LV_RGB(0x8c8c8c),
       LV_RGB(0x000000), LV_RGB(0x000000), LV_RGB(0x202020), LV_RGB(0x606060)},
  };
  return &inks[is_grey];
}

LvColor lv_color_mix(LvColor a, LvColor b, double amount) {
  LvColor mixed = LV_RGB(0);
  for (int shift = 0; shift < 24; shift += 8) {
    const double value = lv_color_channel(a, shift) +
                         (lv_color_channel(b, shift) - lv_color_channel(a, shift)) * amount;
    mixed |= (LvColor)(value * 255 + 0.5) << shift;
  }
  return mixed;
}

LvColor lv_color_ink_on(LvColor fill) {
  const double luminance = 0.2126 * pow(lv_color_channel(fill, 16), 2.2) +
                           0.7152 * pow(lv_color_channel(fill, 8), 2.2) +
                           0.0722 * pow(lv_color_channel(fill, 0), 2.2);
  return luminance > 0.24 ? LV_RGB(0x14181f) : LV_RGB(0xffffff);
}

void lv_color_set_source(cairo_t *cr, LvColor color, double alpha) {
  cairo_set_source_rgba(cr, lv_color_channel(color, 16), lv_color_channel(color, 8),
                        lv_color_channel(color, 0), alpha);
}

void lv_color_fill(cairo_t *cr, LvRect rect, LvColor color, double alpha) {
  lv_color_set_source(cr, color, alpha);
  cairo_rectangle(cr, rect.x, rect.y, rect.width, rect.height);
  cairo_fill(cr);
}
