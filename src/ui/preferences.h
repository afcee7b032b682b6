/* The Preferences dialog. It returns at once and is modal. */
#pragma once

#include <gtk/gtk.h>

void lv_preferences_show(GtkWindow *parent);
