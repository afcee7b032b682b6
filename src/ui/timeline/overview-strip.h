/* The widget above a canvas that shows the whole run, and pans and zooms the view. */
#pragma once

#include "ui/timeline/canvas.h"

#define LV_TYPE_OVERVIEW_STRIP (lv_overview_strip_get_type())
G_DECLARE_FINAL_TYPE(LvOverviewStrip, lv_overview_strip, LV, OVERVIEW_STRIP, GtkDrawingArea)

/* Once, before it is shown. Both must have the same left edge and width. */
void lv_overview_strip_set_canvas(LvOverviewStrip *self, LvCanvas *canvas);
