#pragma once

#include "ui/timeline/canvas.h"

/* The Display page's switches for the overlays. */
GtkWidget *lv_waits_section_new(LvCanvas *canvas);
