/* The drags on a canvas that make a selection or move one of its edges. */
#pragma once

#include "ui/timeline/canvas.h"

typedef struct LvSelectionDrag LvSelectionDrag;

LvSelectionDrag *lv_selection_drag_new(LvCanvas *canvas);
void lv_selection_drag_free(LvSelectionDrag *drag);

/* The cursor for a drag from here with these keys held, or NULL if that would not select. */
const char *lv_selection_drag_cursor_at(LvCanvas *canvas, double x, double y, GdkModifierType keys);

/* Puts the selection back as it was. False if no drag is under way. */
bool lv_selection_drag_abandon(LvSelectionDrag *drag);
