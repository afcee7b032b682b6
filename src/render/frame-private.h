#pragma once

#include "render/arrows.h"
#include "render/joins.h"
#include "render/message-rate.h"

struct LvFrame {
  LvLayout *layout;
  cairo_surface_t *image; /* of the plot */
  GArray *labels;         /* of LvStateLabel */
  LvArrows arrows[LV_N_LINK_CLASSES];
  LvJoins joins;
  LvMessageRate rate;
};

/* Moves and stretches it from its own layout to `layout`. */
void lv_frame_draw(const LvFrame *frame, const LvLayout *layout, cairo_t *cr);
