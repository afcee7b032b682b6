/* Paints rows of states into a band so that each colour's area is its share of the time. */
#pragma once

#include "analysis/state-sweep.h"
#include "render/band.h"
#include "render/layout-private.h"

typedef struct LvStatePainter LvStatePainter;

/* `cells` are the band's columns. `ground` is what the rows lie on. All is borrowed. */
LvStatePainter *lv_state_painter_new(const LvLayout *layout, LvBand *band, const LvCells *cells,
                                     LvColor ground);
void lv_state_painter_free(LvStatePainter *painter);

/* `top` and `bottom` are lines of the image, and may lie outside it. */
void lv_state_painter_paint(LvStatePainter *painter, const LvRow *row, double top, double bottom);

/* The same for the calls of a flame chart at `depth`, from 1. */
void lv_state_painter_paint_lane(LvStatePainter *painter, const LvRow *row, uint32_t depth,
                                 double top, double bottom);

/* The parts that it stacked in the last row or lane; NULL if it blended them. */
const LvSwept *lv_state_painter_get_stacked(const LvStatePainter *painter);

/* The shades in the cells of a row with one track, at a flame chart's `depth` or LV_ANY_DEPTH. It
 * needs no band, and holds until the painter is used again. */
LvSwept lv_state_painter_sweep(LvStatePainter *painter, const LvRow *row, uint32_t depth);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvStatePainter, lv_state_painter_free)
