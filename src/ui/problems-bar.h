/* Says that parts of a trace could not be read as written, and lists them on request. */
#pragma once

#include <gtk/gtk.h>

#include "model/trace.h"

#define LV_TYPE_PROBLEMS_BAR (lv_problems_bar_get_type())
G_DECLARE_FINAL_TYPE(LvProblemsBar, lv_problems_bar, LV, PROBLEMS_BAR, GtkBox)

/* Once. The bar shows itself if the trace has problems. */
void lv_problems_bar_set_trace(LvProblemsBar *self, const LvTrace *trace);
