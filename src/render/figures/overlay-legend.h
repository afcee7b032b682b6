/* What the overlays' marks mean, for the window and for paper. */
#pragma once

#include "render/figures/figure-legend.h"
#include "render/overlays.h"

typedef struct {
  LvKeyShape shape;
  const char *label; /* marked with N_ */
  bool (*is_shown)(const LvOverlays *overlays);
} LvOverlayKey;

#define LV_N_OVERLAY_KEYS 3

extern const LvOverlayKey lv_overlay_keys[LV_N_OVERLAY_KEYS];

LvColor lv_overlay_key_color(const LvOverlayKey *key, const LvInks *inks, bool is_grey);
