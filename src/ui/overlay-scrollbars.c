#include "ui/overlay-scrollbars.h"

static void collect(GtkWidget *widget, void *scrollers) {
  if (GTK_IS_SCROLLED_WINDOW(widget) && gtk_widget_get_realized(widget) &&
      gtk_scrolled_window_get_overlay_scrolling(GTK_SCROLLED_WINDOW(widget)))
    g_ptr_array_add(scrollers, widget);
  if (GTK_IS_CONTAINER(widget))
    gtk_container_foreach(GTK_CONTAINER(widget), collect, scrollers);
}

static void set_overlays(const GPtrArray *scrollers, bool are_used) {
  for (guint i = 0; i < scrollers->len; i++)
    gtk_scrolled_window_set_overlay_scrolling(scrollers->pdata[i], are_used);
}

/* Turning them off ends the following; turned on again, they wait until they are realized. */
void lv_overlay_scrollbars_unrealize(GtkWidget *widget, void (*unrealize)(GtkWidget *widget)) {
  g_autoptr(GPtrArray) scrollers = g_ptr_array_new();
  collect(widget, scrollers);
  set_overlays(scrollers, false);
  unrealize(widget);
  set_overlays(scrollers, true);
}
