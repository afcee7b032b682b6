/* Outlines what is hovered or picked and draws its links in full, on top of lv_timeline_draw with
 * the same layout. */
#pragma once

#include "render/hit.h"

void lv_hit_draw(const LvHit *hit, const LvLayout *layout, cairo_t *cr);

/* `links` are those of its description, or NULL. */
void lv_pick_draw(LvPick pick, const GArray *links, const LvLayout *layout, cairo_t *cr);

/* Adds an arrow to the path. */
void lv_highlight_trace_arrow(cairo_t *cr, double x0, double y0, double x1, double y1);

/* Strokes the path in `color` over a halo, so that it shows on any state. */
void lv_highlight_stroke(const LvLayout *layout, cairo_t *cr, LvColor color, double width);
