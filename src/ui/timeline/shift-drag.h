/* Moving a compared run against the others by dragging. */
#pragma once

#include "ui/timeline/canvas.h"

/* `handle` is the run's header, or `canvas` itself, whose ruler is then the handle. */
void lv_shift_drag_attach(GtkWidget *handle, LvCanvas *canvas);

/* Whether a drag from that place on the canvas would do so. */
bool lv_shift_drag_starts_at(LvCanvas *canvas, double x, double y, GdkModifierType keys);
