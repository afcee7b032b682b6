/* What the height of a graph, or the colour of a heat map, stands for. */
#pragma once

#include "render/layout-private.h"

/* Logical pixels under the plot. */
#define LV_COLOR_BAR_ROOM 26.0

static inline bool lv_layout_has_color_bar(const LvLayout *layout) {
  return layout->view->heat_map != LV_NONE && !layout->view->is_bare;
}

/* For the counters that have been painted. It reads no records. */
void lv_counter_scales_draw(const LvLayout *layout, cairo_t *cr);
