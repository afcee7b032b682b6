#include "ui/timeline/pointer.h"

void lv_pointer_set_cursor(GtkWidget *widget, const char *name) {
  GdkWindow *window = gtk_widget_get_window(widget);
  if (!window || g_strcmp0(name, g_object_get_data(G_OBJECT(window), "cursor-name")) == 0)
    return;
  g_object_set_data(G_OBJECT(window), "cursor-name", (void *)name);
  g_autoptr(GdkCursor) cursor =
      name ? gdk_cursor_new_from_name(gdk_window_get_display(window), name) : NULL;
  gdk_window_set_cursor(window, cursor);
}

void lv_pointer_get_scroll_steps(const GdkEventScroll *event, double *dx, double *dy) {
  if (gdk_event_get_scroll_deltas((const GdkEvent *)event, dx, dy))
    return;
  *dx = (event->direction == GDK_SCROLL_RIGHT) - (event->direction == GDK_SCROLL_LEFT);
  *dy = (event->direction == GDK_SCROLL_DOWN) - (event->direction == GDK_SCROLL_UP);
}

bool lv_pointer_was_released(GtkGesture *drag) {
  GdkEventSequence *sequence = gtk_gesture_single_get_current_sequence(GTK_GESTURE_SINGLE(drag));
  const GdkEvent *last = gtk_gesture_get_last_event(drag, sequence);
  return last && (last->type == GDK_BUTTON_RELEASE || last->type == GDK_TOUCH_END);
}
