/* The Display page's section on flame charts, the depth and what decides a colour. */
#pragma once

#include "ui/timeline/canvas.h"

/* NULL for a trace without states. */
GtkWidget *lv_stacks_section_new(LvCanvas *canvas);
