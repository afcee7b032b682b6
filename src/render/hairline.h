/* Blends a row that is thinner than a pixel into a band's open line, straight from its transitions.
 * With a few of those to a pixel, summaries would save nothing. */
#pragma once

#include "analysis/state-sweep.h"
#include "render/band.h"

typedef struct {
  const uint32_t *shade_of_path;
  const LvTint *tints; /* of each shade */
  LvTime first_tick;   /* of the band */
  LvTime last_tick;
  double per_tick; /* columns, in 16.16 bits */
  double offset;   /* of the band's left edge from `first_tick`, likewise */
} LvHairlinePen;

/* `cells` are the band's columns. The tables are borrowed. */
LvHairlinePen lv_hairline_pen(const LvCells *cells, const uint32_t *shade_of_path,
                              const LvTint *tints);

/* `first_block` holds `first_tick`. The row covers `weight` of the line, of LV_BAND_ONE. */
void lv_hairline_paint(const LvHairlinePen *pen, LvBand *band, const LvSeries *series,
                       uint64_t first_block, uint32_t weight);

/* Asks for the memory that painting begins with. */
void lv_hairline_prefetch(const LvHairlinePen *pen, const LvSeries *series);
