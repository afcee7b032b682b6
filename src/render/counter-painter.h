/* Paints counters: a filled graph whose outline covers each column's least and greatest value, so
 * that a spike of one sample shows. Rows too thin for that show the greatest value as intensity.
 * A value beyond the scale is marked in the warning colour. */
#pragma once

#include "analysis/state-sweep.h"
#include "model/counter-track.h"
#include "render/band.h"
#include "render/layout-private.h"

const LvGauge *lv_counter_row_gauge(const LvLayout *layout, const LvRow *row);

/* The tick before the first cell, the cells, and the tick after them. */
#define LV_COUNTER_N_RANGES(cells) ((cells)->n_cells + 2)

/* Merges all of a row's tracks into `sums`, which start as zeros. */
void lv_counter_row_sweep(const LvLayout *layout, const LvRow *row, const LvCells *cells,
                          LvCounterRange *sums);

/* Over all of a row's tracks, in the view's reading. */
LvCounterRange lv_counter_row_range(const LvLayout *layout, const LvRow *row, LvTime from,
                                    LvTime to);

/* `cells` are the band's columns; `top` and `bottom` are lines of the image. */
void lv_counter_row_paint(const LvLayout *layout, const LvRow *row, LvBand *band,
                          const LvCells *cells, LvColor ground, double top, double bottom);
