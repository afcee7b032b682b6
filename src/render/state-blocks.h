/* Rows of states as rectangles, for the vector formats. */
#pragma once

#include "render/layout-private.h"

/* NULL if there would be many, or if a row needs an image: a graph, or the shares of a group. The
 * cost is bounded, since it gives up early. */
GArray *lv_state_blocks_list(const LvLayout *layout);

/* In device pixels within the plot. */
void lv_state_blocks_draw(const GArray *blocks, const LvLayout *layout, cairo_t *cr);
