/* The legend of a canvas's overlays. It hides while there are none. */
#pragma once

#include "ui/timeline/canvas.h"

GtkWidget *lv_overlay_keys_new(LvCanvas *canvas);
