/* The "win." actions that work on the page that a window shows. */
#pragma once

#include "ui/window.h"

void lv_page_actions_add(LvWindow *window);

/* Brings them in line with the window's page and its view. Without a page they are disabled. */
void lv_page_actions_update(LvWindow *window);

void lv_page_actions_set_keys(GtkApplication *application);
