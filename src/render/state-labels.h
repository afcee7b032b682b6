/* The names on wide states. */
#pragma once

#include "render/layout-private.h"

/* Logical pixels. */
#define LV_MIN_LABELLED_HEIGHT 11.0

/* A stretch that is drawn as one call, wide enough for a name. */
typedef struct {
  uint32_t row;
  LvId path;
  LvTime from;
  LvTime to;
} LvStateLabel;

void lv_state_labels_draw(const GArray *labels, const LvLayout *layout, cairo_t *cr);
