/* Asks for a time or a range, and shows it. */
#pragma once

#include "ui/timeline/canvas.h"

void lv_go_to_popover_show(LvCanvas *canvas);
