/* Asks for a file, then writes a picture of the window's view to it on a worker. */
#pragma once

#include "ui/window.h"

/* The window has a page. The outcome goes to its notice. */
void lv_export_dialog_show(LvWindow *window);

/* Puts the same picture on the clipboard, once a worker has drawn it. */
void lv_export_to_clipboard(LvWindow *window);
