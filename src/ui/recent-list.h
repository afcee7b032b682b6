/* The traces opened lately, newest first. A row activates "win.open-path". The list hides itself
 * while it is empty. */
#pragma once

#include <gtk/gtk.h>

#define LV_TYPE_RECENT_LIST (lv_recent_list_get_type())
G_DECLARE_FINAL_TYPE(LvRecentList, lv_recent_list, LV, RECENT_LIST, GtkListBox)

/* Adds a trace other than the sample to the desktop's recent files, and so to every list. */
void lv_recent_list_remember(const char *path);
