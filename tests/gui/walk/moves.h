/* Finds what a window offers just now, and does one such thing. What has been done least often is
 * the likeliest, so the walk goes into each page and dialog that it opens. Both return false if
 * there is nothing to do. */
#pragma once

#include <gtk/gtk.h>
#include <stdbool.h>

/* An enabled action of any group that a widget in sight can reach. */
bool moves_activate_action(GtkWidget *window);

/* A control within `root`, in the way that suits its type. */
bool moves_operate_control(GtkWidget *root);

/* Prints the actions that were seen but never activated. */
void moves_tell_missed(void);
