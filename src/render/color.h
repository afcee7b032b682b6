/* Colours as 0xffRRGGBB, and the inks of each theme. */
#pragma once

#include <cairo.h>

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

/* From `a` at 0 to `b` at 1, in sRGB values. */
LvColor lv_color_mix(LvColor a, LvColor b, double amount);

/* Near black or white, whichever reads better on `fill`. */
LvColor lv_color_ink_on(LvColor fill);

void lv_color_set_source(cairo_t *cr, LvColor color, double alpha);
