/* Ties the scrollbar of the rows to a canvas. For time, there is overview-strip.h. */
#pragma once

#include "ui/timeline/canvas.h"

void lv_scrollbars_attach(LvCanvas *canvas, GtkRange *row_bar);
