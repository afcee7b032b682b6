/* Where a view's selection lies in a layout, and what the pointer selects. */
#pragma once

#include "render/layout.h"

/* Logical pixels within which the pointer snaps to a border, or takes hold of an edge. */
#define LV_SNAP_DISTANCE 6.0
#define LV_GRIP_DISTANCE 4.0

typedef enum {
  LV_EDGE_NONE,
  LV_EDGE_FROM,
  LV_EDGE_TO,
  LV_EDGE_TOP,
  LV_EDGE_BOTTOM,
} LvSelectionEdge;

/* The time of the nearest border between states in the row at `y`, or else the time at `x`. Of
 * borders within a pixel of that one, the outermost call's wins, and a beginning before an end. */
LvTime lv_selecting_snap(const LvLayout *layout, double x, double y);

/* The index of the row nearest to `y`, or LV_NONE if there are no rows. */
uint32_t lv_selecting_row_near(const LvLayout *layout, double y);

/* Selects the containers of the rows from `a` to `b`, in either order. LV_NONE selects all. */
void lv_selecting_set_rows(LvSelection *selection, const LvLayout *layout, uint32_t a, uint32_t b);

/* A folded row is selected if any of its members is. */
bool lv_selecting_has_row(const LvLayout *layout, uint32_t row);

/* The first and last selected row, in sight or not. False if there is none. */
bool lv_selecting_find_rows(const LvLayout *layout, uint32_t *first, uint32_t *last);

/* The scroll that has selected rows in sight: the layout's own, if it has. */
double lv_selecting_scroll_into_sight(const LvLayout *layout);

/* The edge of the selection that a drag from here moves. */
LvSelectionEdge lv_selecting_edge_at(const LvLayout *layout, double x, double y);
