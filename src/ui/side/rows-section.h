/* The Display page's section on which rows show, in which order and how high. */
#pragma once

#include "ui/timeline/canvas.h"

GtkWidget *lv_rows_section_new(LvCanvas *canvas);
