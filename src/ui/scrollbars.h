/* Keeps two scrollbars and a canvas in step. */
#pragma once

#include "ui/canvas.h"

/* A bar is insensitive while there is nothing to scroll. */
void lv_scrollbars_attach(LvCanvas *canvas, GtkRange *time_bar, GtkRange *row_bar);
