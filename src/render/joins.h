/* Collectives, each as a line through the moments at which its members complete it. The lines fade
 * as they get denser, and are left out before they would hide the states. */
#pragma once

#include "render/layout-private.h"
#include "render/raster.h"

typedef struct {
  GArray *segments; /* of LvSegment, in device pixels within the plot */
  double length;
} LvJoins;

/* The cost follows the tracks, whatever they hold. */
LvJoins lv_joins_plan(const LvLayout *layout);
void lv_joins_clear(LvJoins *joins);

void lv_joins_paint(const LvJoins *joins, const LvLayout *layout, const LvRaster *raster);
