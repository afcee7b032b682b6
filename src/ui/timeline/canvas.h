/* The widget that shows a document's timeline. canvas-input.h makes it respond.
 *
 * Signals:
 *   layout-changed()   the view or the size has changed
 *   drawn-exactly()    the exact picture of the layout has been drawn for the first time
 *   settled()          the exact picture of the layout is on screen, and has stood for a moment */
#pragma once

#include <gtk/gtk.h>

#include "render/layout.h"
#include "ui/document.h"

#define LV_TYPE_CANVAS (lv_canvas_get_type())
G_DECLARE_FINAL_TYPE(LvCanvas, lv_canvas, LV, CANVAS, GtkDrawingArea)

/* Once, before it is shown. `document` is in a coupling. */
void lv_canvas_set_document(LvCanvas *self, LvDocument *document);
LvDocument *lv_canvas_get_document(LvCanvas *self);

/* Of the current view and size. Valid until "layout-changed". */
LvLayout *lv_canvas_get_layout(LvCanvas *self);

/* Of another view of its document, at its size. */
LvLayout *lv_canvas_new_layout(LvCanvas *self, const LvView *view);
/* Sets its worker to the picture that the next drawing will ask for. */
void lv_canvas_start_painting(LvCanvas *self);

/* Leaves the cores to other work for `ms`, or until it is called again, if its pictures are so slow
 * that stretched ones come first anyway. Returns whether it does. */
bool lv_canvas_give_way(LvCanvas *self, guint ms);

/* For when more of its overlays are ready. */
void lv_canvas_renew_layout(LvCanvas *self);

/* Where the pointer rests; what lies there is outlined. */
void lv_canvas_set_pointer(LvCanvas *self, double x, double y);
void lv_canvas_unset_pointer(LvCanvas *self);

/* The time under the pointer, snapped to a border; without a pointer, the middle of the range. */
LvTime lv_canvas_get_pointer_time(LvCanvas *self);

/* Shades a range that is being dragged out, with its length. Equal ends remove it. */
void lv_canvas_set_band(LvCanvas *self, LvTime from, LvTime to);

/* These keep what lies under the pointer in place, or else the middle of the range and the top
 * row. A `factor` above 1 enlarges. */
void lv_canvas_zoom_time(LvCanvas *self, double factor);
void lv_canvas_zoom_rows(LvCanvas *self, double factor);

/* Moves the view by pixels: to later times and lower rows if positive. */
void lv_canvas_move(LvCanvas *self, double dx, double dy);

/* Picks what lies there, if anything. */
void lv_canvas_pick_at(LvCanvas *self, double x, double y);

/* What a screen reader says after the range; or NULL. */
void lv_canvas_set_announcement(LvCanvas *self, const char *text);

/* Picks it and, as far as needed to see it, scrolls, pans and zooms. */
void lv_canvas_go_to(LvCanvas *self, LvPick pick);

/* "1.20 s to 1.25 s (50.0 ms)" */
char *lv_canvas_dup_range_text(LvCanvas *self);
