/* The ways to open a trace in a window: its "win." actions, and dropping files on it. */
#pragma once

#include "ui/window.h"

void lv_window_actions_add(LvWindow *window);
void lv_window_actions_set_keys(GtkApplication *application);
