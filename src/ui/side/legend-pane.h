/* The colours of the visible range, with each state's share of the time. It hides, isolates and
 * recolours states. */
#pragma once

#include "ui/timeline/canvas.h"

#define LV_TYPE_LEGEND_PANE (lv_legend_pane_get_type())
G_DECLARE_FINAL_TYPE(LvLegendPane, lv_legend_pane, LV, LEGEND_PANE, GtkBox)

/* Once. It follows the canvas from then on, counting on a worker. */
void lv_legend_pane_set_canvas(LvLegendPane *self, LvCanvas *canvas);
