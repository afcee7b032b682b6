/* The whole run in one strip, with the visible range marked. */
#pragma once

#include <gio/gio.h>

#include "render/layout.h"

/* Logical pixels, with the margins. */
#define LV_OVERVIEW_HEIGHT 44.0

/* The strip lies above the layout's plot, and is as wide. */
LvRect lv_overview_rect(const LvLayout *layout);

/* Both also work outside the strip. */
double lv_overview_x_of(const LvLayout *layout, LvTime time);
LvTime lv_overview_time_at(const LvLayout *layout, double x);

/* The shares of all the layout's state tracks, stacked as in a folded row, in device pixels. It
 * costs a frame of all rows, and leaves the other cores to frames. NULL if cancelled. */
cairo_surface_t *lv_overview_paint(const LvLayout *layout, GCancellable *cancellable);

/* Whether both would paint the same. */
bool lv_overview_is_same(const LvLayout *a, const LvLayout *b);

/* Draws `shares`, which may be NULL or of another width, and marks the layout's range, selection
 * and bookmarks. It reads no records. */
void lv_overview_draw(const LvLayout *layout, cairo_surface_t *shares, cairo_t *cr);
