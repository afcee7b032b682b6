/* How the pointer behaves on all the widgets that show time. */
#pragma once

#include <gtk/gtk.h>
#include <stdbool.h>

/* Logical pixels. A shorter drag is a click that slipped. */
#define LV_MIN_DRAG 5.0

/* The factor for one notch. */
#define LV_WHEEL_ZOOM 1.25

/* `name` is a literal, or NULL for the default. */
void lv_pointer_set_cursor(GtkWidget *widget, const char *name);

/* In notches of a wheel. */
void lv_pointer_get_scroll_steps(const GdkEventScroll *event, double *dx, double *dy);

/* For "drag-end", which GTK also emits for a drag that was denied or cancelled, as by Escape or a
 * second finger. */
bool lv_pointer_was_released(GtkGesture *drag);
