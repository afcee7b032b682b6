/* A window's size and maximised state, from one run to the next. */
#pragma once

#include <gtk/gtk.h>

/* Gives a new window those of the last one that was closed, and saves its own when it closes. */
void lv_window_size_keep(GtkWindow *window);
