/* Ties the scrollbar of the rows to a canvas. For time, there is overview-strip.h. */
#pragma once

#include "ui/canvas.h"

void lv_scrollbars_attach(LvCanvas *canvas, GtkRange *row_bar);
