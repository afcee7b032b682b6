/* Hatches the waiting in a band's rows, so that the hatched area is its share of the time. Where a
 * column stacks several states, the waiting of each lies within that state's own part. */
#pragma once

#include "analysis/state-sweep.h"
#include "render/band.h"
#include "render/layout-private.h"

typedef struct LvWaitPainter LvWaitPainter;

/* NULL if the layout shows no waits. `cells` are the band's columns, from `first_column` of the
 * image. All is borrowed. */
LvWaitPainter *lv_wait_painter_new(const LvLayout *layout, const LvBand *band, const LvCells *cells,
                                   uint32_t first_column);

/* After lv_band_finish. Hatches the last lines, and frees the painter. */
void lv_wait_painter_finish(LvWaitPainter *painter);

/* After the states of the same row, or of its lane at `depth`, which is 0 for a plain row.
 * `stacked` are their parts, or NULL if they were blended. */
void lv_wait_painter_paint(LvWaitPainter *painter, const LvRow *row, uint32_t depth,
                           const LvSwept *stacked, double top, double bottom);

/* Each wait as a shape of its own, on top of lv_state_blocks_draw. */
void lv_waits_draw_on_blocks(const LvLayout *layout, cairo_t *cr);
