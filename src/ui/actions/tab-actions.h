/* The "win." actions that work on a window's tabs: switching, moving, closing and reloading. */
#pragma once

#include "ui/window.h"

void lv_tab_actions_add(LvWindow *window);

/* Brings them in line with the window's tabs. */
void lv_tab_actions_update(LvWindow *window);
void lv_tab_actions_update_times(LvWindow *window);

void lv_tab_actions_set_keys(GtkApplication *application);

/* Whether the key switches or moves tabs. The focused widget must not be offered those. */
bool lv_tab_actions_claim_key(const GdkEventKey *event);
