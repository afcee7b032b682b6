/* Paints frames on a worker, one at a time, and keeps the last.
 *
 * Signal: painted()   a frame has arrived that lv_painter_request did not wait for */
#pragma once

#include "render/frame.h"

#define LV_TYPE_PAINTER (lv_painter_get_type())
G_DECLARE_FINAL_TYPE(LvPainter, lv_painter, LV, PAINTER, GObject)

LvPainter *lv_painter_new(void);

/* Starts on `layout` if the worker is free and the last frame is for another. While frames come
 * quickly it waits for the result, for less than a refresh of the screen. Ask again on "painted".
 */
void lv_painter_request(LvPainter *self, LvLayout *layout);

/* Only the start of that, so that several painters can work during one wait. */
void lv_painter_start(LvPainter *self, LvLayout *layout);

/* The last one, or NULL. Valid until the next request or "painted". */
const LvFrame *lv_painter_get_frame(LvPainter *self);

/* Whether the last frame is the one of `layout`. */
bool lv_painter_has_painted(LvPainter *self, const LvLayout *layout);

/* While frames are too slow to wait for, it starts none for `ms`, or until this is called again,
 * and returns true. */
bool lv_painter_give_way(LvPainter *self, guint ms);

/* For good: the worker gives up and no signal follows. */
void lv_painter_stop(LvPainter *self);
