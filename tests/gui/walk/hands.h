/* Pointer and keys, through the X server, so that grabs, hovering and drags are the real ones. */
#pragma once

#include <gtk/gtk.h>

/* Points somewhere in `widget`, and clicks, scrolls or begins a drag there. */
void hands_use_pointer(GtkWidget *widget);

/* One of the keys that are no action's. */
void hands_press_key(GtkWindow *window);

/* A drag lasts for some steps, so that other things happen in the middle of it. */
void hands_go_on_dragging(void);

void hands_let_go(void);
