/* The critical path across the rows: a bright line in a dark casing, which shows on any colour.
 * Where it hops too often to follow, each row has a line as strong as its share of the path. */
#pragma once

#include "render/layout-private.h"
#include "render/raster.h"

#define LV_TRAIL_CASING LV_RGB(0x101216)

static inline LvColor lv_trail_color(bool is_grey) {
  return is_grey ? LV_RGB(0xffffff) : LV_RGB(0xfff04a);
}

/* In device pixels within the plot. */
typedef struct {
  LvSegment segment;
  double strength; /* up to 1 */
} LvTrailPiece;

/* Of LvTrailPiece; empty if the layout shows no critical path. The cost follows the columns. */
GArray *lv_trail_plan(const LvLayout *layout);

void lv_trail_paint(const GArray *pieces, const LvLayout *layout, const LvRaster *raster);
