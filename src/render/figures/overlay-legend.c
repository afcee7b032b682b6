#include "render/figures/overlay-legend.h"

#include <glib/gi18n-lib.h>

#include "render/trail.h"

static bool shows_waiting(const LvOverlays *overlays) {
  return overlays->index && lv_overlays_has_waits(overlays->waits);
}

static bool shows_critical_path(const LvOverlays *overlays) {
  return overlays->critical_path && overlays->critical_path->n_stretches > 0;
}

static bool shows_chain(const LvOverlays *overlays) {
  return overlays->chain != NULL;
}

const LvOverlayKey lv_overlay_keys[] = {
    {LV_KEY_HATCH, N_("Waiting"), shows_waiting},
    {LV_KEY_TRAIL, N_("Critical path"), shows_critical_path},
    {LV_KEY_OUTLINE, N_("Cause"), shows_chain},
};

LvColor lv_overlay_key_color(const LvOverlayKey *key, const LvInks *inks, bool is_grey) {
  if (key->shape == LV_KEY_TRAIL)
    return lv_trail_color(is_grey);
  return key->shape == LV_KEY_OUTLINE ? inks->warning : LV_RGB(0xe4e4e4);
}
