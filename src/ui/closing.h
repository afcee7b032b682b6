/* Each closes what it says, but asks first about every tab with unsaved bookmarks. Cancelling a
 * question keeps that tab and the rest. */
#pragma once

#include "ui/window.h"

void lv_close_tab(LvTab *tab);
void lv_close_application(GtkApplication *application);

/* For a window's "delete-event": whether it has to wait for an answer. */
bool lv_close_window_must_wait(LvWindow *window);
