/* How the GTK modules that test and time the window find their way in it. */
#pragma once

#include <gtk/gtk.h>
#include <stdbool.h>

/* `root` and all within it, the nearest first. The array holds no references. */
GPtrArray *widgets_list(GtkWidget *root, bool only_mapped);

/* By name, since the program does not export its types. */
bool widget_is_of_type(GtkWidget *widget, const char *name);

/* What a screen reader calls it, or "". */
const char *widget_spoken_name(GtkWidget *widget);
