/* The side page that describes the pick, or else the trace. */
#pragma once

#include "ui/timeline/canvas.h"

#define LV_TYPE_DETAILS_PANE (lv_details_pane_get_type())
G_DECLARE_FINAL_TYPE(LvDetailsPane, lv_details_pane, LV, DETAILS_PANE, GtkBox)

/* Once, before it is shown. */
void lv_details_pane_set_canvas(LvDetailsPane *self, LvCanvas *canvas);
