/* The list of all keys and gestures. */
#pragma once

#include <gtk/gtk.h>

/* Warns of each accelerator of `parent`'s application that it does not list. */
void lv_shortcuts_window_show(GtkWindow *parent);
