/* Links as arrows that never bury the states. As they get denser they fade, then merge into
 * bundles, then leave the rows to the rate strip. */
#pragma once

#include "model/links.h"
#include "render/frame.h"
#include "render/layout-private.h"
#include "render/raster.h"

/* One link or a bundle of them, in device pixels within the plot. */
typedef struct {
  LvSegment segment;
  uint64_t row; /* of the link, or the one that stands for the bundle */
  uint32_t count;
  bool is_backward;
} LvArrow;

typedef struct {
  LvArrowStyle style;
  GArray *arrows; /* of LvArrow */
  double length;  /* of all, within the plot */
} LvArrows;

/* Both choose the style and list what is to be drawn. `masks` are the message sieve's, or NULL, and
 * let `n_messages` into the range. */
LvArrows lv_arrows_plan_messages(const LvLayout *layout, const uint64_t *masks,
                                 uint64_t n_messages);
LvArrows lv_arrows_plan_others(const LvLayout *layout, LvLinkClass link_class);
void lv_arrows_clear(LvArrows *arrows);

/* The share of the rows that the lines cross, were none on top of another. */
double lv_arrows_crossed_share(const LvArrows *arrows, const LvLayout *layout);

void lv_arrows_paint(const LvArrows *arrows, const LvLayout *layout, LvLinkClass link_class,
                     const LvRaster *raster);

/* To `margin` device pixels around the plot. False if nothing is left. */
static inline bool lv_segment_clip_to_plot(LvSegment *segment, const LvLayout *layout,
                                           double margin) {
  return lv_segment_clip(segment, -margin, -margin, layout->n_columns + margin,
                         layout->n_lines + margin);
}

/* False if either end has no place among the rows. */
bool lv_link_segment(const LvLayout *layout, const LvLink *link, LvSegment *segment);
