/* Each closes what it says, but asks first about every tab with unsaved bookmarks. Cancelling a
 * question keeps that tab and the rest. */
#pragma once

#include "ui/window.h"

void lv_close_tab(LvTab *tab);

/* For any window, in place of gtk_window_close, which uses freed memory if it is called twice
 * before the main loop gets to it. */
void lv_close_window(GtkWindow *window);

void lv_close_application(GtkApplication *application);

/* For a window's "delete-event": whether it has to wait for an answer. */
bool lv_close_window_must_wait(LvWindow *window);
