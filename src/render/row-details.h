/* What a row shows where it has room: events, zero-length calls, the borders between calls of one
 * colour, and names. */
#pragma once

#include "render/layout-private.h"
#include "render/raster.h"
#include "render/state-labels.h"

/* Logical pixels. Thinner rows of states have no details. */
#define LV_MIN_DETAILED_HEIGHT 5.0
#define LV_EVENT_MARK_SIZE 7.0

bool lv_row_has_details(const LvLayout *layout, uint32_t row);

/* Draws the marks and appends the row's LvStateLabels, which stay text until they are drawn. The
 * cost follows the row's width. */
void lv_row_details_paint(const LvLayout *layout, uint32_t index, const LvRaster *raster,
                          GArray *labels);

/* Sets the entry of each swatch that has a zero-length call marked in the rows in sight. */
void lv_row_details_find_marked(const LvLayout *layout, bool *is_marked);

/* The event tracks that a row marks, as ids to append to `tracks`. */
void lv_row_list_event_tracks(const LvLayout *layout, const LvRow *row, GArray *tracks);

LvColor lv_event_color(const LvLayout *layout, const LvTrack *track, int64_t value);
