/* A list row that names a trace and its folder, and activates "win.open-path". */
#pragma once

#include <gtk/gtk.h>

GtkWidget *lv_trace_row_new(const char *path);
