/* Colours as 0xffRRGGBB, and the inks of each theme. */
#pragma once

#include <cairo.h>

#include "render/rect.h"
#include "render/view.h"

#define LV_RGB(hex) (LV_COLOR_DECLARED | (hex))

typedef struct {
  LvColor background;
  LvColor lane; /* a row where it has no data */
  LvColor text;
  LvColor dim_text;
  LvColor rule;
  LvColor arrow;
  LvColor warning; /* messages that arrive before they are sent */
  LvColor accent;  /* the selection */
  LvColor bookmark;
} LvInks;

const LvInks *lv_theme_inks(LvTheme theme);

/* Black on white, which survives any printer. */
const LvInks *lv_paper_inks(bool is_grey);

/* The red at `shift` 16, the green at 8 or the blue at 0, from 0 to 1. */
static inline double lv_color_channel(LvColor color, int shift) {
  return (double)(color >> shift & 0xff) / 255;
}

/* As lv_color_mix, for loops over pixels. `weight` is of 256. Leaves the highest byte 0. */
static inline uint32_t lv_color_blend(uint32_t pixel, LvColor color, uint32_t weight) {
  const uint32_t outer = (pixel & 0xff00ff) * (256 - weight) + (color & 0xff00ff) * weight;
  const uint32_t green = (pixel & 0xff00) * (256 - weight) + (color & 0xff00) * weight;
  return ((outer + 0x800080) >> 8 & 0xff00ff) | ((green + 0x8000) >> 8 & 0xff00);
}

/* From 0 to 255. */
static inline int lv_color_lightness(LvColor color) {
  return (int)(3 * (color >> 16 & 0xff) + 6 * (color >> 8 & 0xff) + (color & 0xff)) / 10;
}

static inline LvColor lv_color_to_grey(LvColor color) {
  return LV_RGB(0x010101U * lv_color_lightness(color));
}

/* From `a` at 0 to `b` at 1, in sRGB values. */
LvColor lv_color_mix(LvColor a, LvColor b, double amount);

/* Near black or white, whichever reads better on `fill`. */
LvColor lv_color_ink_on(LvColor fill);

void lv_color_set_source(cairo_t *cr, LvColor color, double alpha);
void lv_color_fill(cairo_t *cr, LvRect rect, LvColor color, double alpha);
