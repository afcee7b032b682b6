/* GTK 3 lets an unrealized overlay scrollbar follow its adjustment, through a null pointer. */
#pragma once

#include <gtk/gtk.h>
#include <stdbool.h>

/* In place of `unrealize`, for a widget that may come back in another window. */
void lv_overlay_scrollbars_unrealize(GtkWidget *widget, void (*unrealize)(GtkWidget *widget));
