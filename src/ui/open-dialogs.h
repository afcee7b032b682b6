/* The dialogs that pick traces for a window. They return at once and are modal. */
#pragma once

#include "ui/window.h"

/* These two run in this process: a portal's dialog would hide a trace's sibling files. */
void lv_open_dialog_show_for_files(LvWindow *window);
void lv_open_dialog_show_for_folder(LvWindow *window);

/* Asks for a trace, and then for an index of it that was built ahead of time. */
void lv_open_dialog_show_for_index(LvWindow *window);

/* Offers the window's other tabs, and files, as runs to compare with those of `tab`. */
void lv_open_dialog_show_for_comparison(LvTab *tab);

/* Offers the several `traces` that `folder` holds. */
void lv_open_dialog_show_choice(LvWindow *window, const char *folder, const char *const *traces);

/* Asks where the trace of a saved view is, now that it has left `old_path`, and opens the view. */
void lv_open_dialog_ask_for_trace(LvWindow *window, const char *view_path, const char *old_path);
