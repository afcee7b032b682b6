/* The Display page's sections on counters and on events. NULL for a trace that has none. */
#pragma once

#include "ui/timeline/canvas.h"

GtkWidget *lv_counters_section_new(LvCanvas *canvas);
GtkWidget *lv_events_section_new(LvCanvas *canvas);
