/* The rows' context menu, whose items are in resources/ui/row-menu.ui, and their flame buttons. */
#pragma once

#include "render/row-spot.h"
#include "ui/timeline/canvas.h"

void lv_row_menu_attach(LvCanvas *canvas);
bool lv_row_menu_is_open(LvCanvas *canvas);

/* What a command on one row applies to: the place of the open menu, or else the pick, the pointer
 * or the top row. */
LvRowSpot lv_row_menu_find_spot(LvCanvas *canvas);

/* The same for a command on a call. */
LvPick lv_row_menu_find_pick(LvCanvas *canvas);

/* Unfolds the rows of a container and all below it into flame charts, or folds them back. */
void lv_canvas_set_flames(LvCanvas *canvas, LvId container, bool are_shown);
