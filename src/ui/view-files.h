/* Saving and applying views and palettes from a window. The dialogs return at once, and go through
 * the desktop's portal where there is one. */
#pragma once

#include "ui/window.h"

void lv_view_files_add_actions(LvWindow *window);
void lv_view_files_update_actions(LvWindow *window);
void lv_view_files_set_keys(GtkApplication *application);

/* To the tab's file, or to one that it asks for. Calls `on_saved`, unless NULL, if that worked. */
void lv_view_files_save(LvTab *tab, void (*on_saved)(LvTab *tab));

/* For the file of a saved view; floating. */
GtkFileFilter *lv_view_files_new_filter(void);
