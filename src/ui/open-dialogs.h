/* The dialogs that pick traces for a window. They return at once and are modal. */
#pragma once

#include "ui/window.h"

/* These two run in this process: a portal's dialog would hide a trace's sibling files. */
void lv_open_dialog_show_for_files(LvWindow *window);
void lv_open_dialog_show_for_folder(LvWindow *window);

/* Offers the several `traces` that `folder` holds. */
void lv_open_dialog_show_choice(LvWindow *window, const char *folder, const char *const *traces);
