/* Asks for a file, then writes a picture of the window's view to it on a worker. */
#pragma once

#include "ui/window.h"

/* The window has a page. The outcome goes to its notice. */
void lv_export_dialog_show(LvWindow *window);
