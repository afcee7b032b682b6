/* Paints counters: a filled graph whose outline covers each column's least and greatest value, so
 * that a spike of one sample shows. Rows too thin for that show the greatest value as intensity. */
#pragma once

#include "model/counter-track.h"
#include "render/band.h"
#include "render/layout-private.h"
#include "render/state-sweep.h"

/* Over all of a row's tracks, in their natural reading. */
LvCounterRange lv_counter_row_range(const LvLayout *layout, const LvRow *row, LvTime from,
                                    LvTime to);

/* `cells` are the band's columns; `top` and `bottom` are lines of the image. */
void lv_counter_row_paint(const LvLayout *layout, const LvRow *row, LvBand *band,
                          const LvCells *cells, LvColor ground, double top, double bottom);
