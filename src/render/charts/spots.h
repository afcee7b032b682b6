/* The parts of a drawn chart that can be pointed at. */
#pragma once

#include "model/basics.h"
#include "render/rect.h"

/* The chart gives the numbers their meaning. */
typedef struct {
  unsigned plot; /* for a chart that has several */
  uint32_t item; /* such as a bar, a column, or a grid's row */
  uint32_t part; /* such as a bar's segment or a grid's column; LV_NONE for the whole item */
  LvRect area;
} LvSpot;

typedef struct LvSpots LvSpots;

LvSpots *lv_spots_new(void);
void lv_spots_free(LvSpots *spots);

/* Both do nothing for NULL. Later spots lie on top. */
void lv_spots_add(LvSpots *spots, LvSpot spot);
void lv_spots_add_grid(LvSpots *spots, unsigned plot, LvRect area, uint32_t n_rows,
                       uint32_t n_columns);

/* The cell of a grid that a pixel shows. */
typedef struct {
  uint32_t row;
  uint32_t column;
} LvSpotCell;

/* For a grid with more cells than pixels. It copies the `n_rows` × `n_columns` cells in sight. */
void lv_spots_add_thinned_grid(LvSpots *spots, unsigned plot, LvRect area, uint32_t n_rows,
                               uint32_t n_columns, const LvSpotCell *shown);

bool lv_spots_find(const LvSpots *spots, double x, double y, LvSpot *found);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvSpots, lv_spots_free)
