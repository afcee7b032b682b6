#include "ui/window-size.h"

#include "ui/settings.h"

static void restore(GtkWindow *window) {
  int width = 0;
  int height = 0;
  g_settings_get(lv_settings_get(), "window-size", "(ii)", &width, &height);
  GdkMonitor *monitor = gdk_display_get_monitor(gtk_widget_get_display(GTK_WIDGET(window)), 0);
  if (monitor) {
    GdkRectangle room;
    gdk_monitor_get_workarea(monitor, &room);
    g_autoptr(GVariant) chosen = g_settings_get_user_value(lv_settings_get(), "window-size");
    width = MIN(width, chosen ? room.width : room.width * 19 / 20);
    height = MIN(height, chosen ? room.height : room.height * 17 / 20);
  }
  gtk_window_set_default_size(window, MAX(width, 1), MAX(height, 1));
  if (g_settings_get_boolean(lv_settings_get(), "window-maximized"))
    gtk_window_maximize(window);
}

static gboolean save(GtkWindow *window) {
  const gboolean is_maximized = gtk_window_is_maximized(window);
  g_settings_set_boolean(lv_settings_get(), "window-maximized", is_maximized);
  if (!is_maximized) {
    int width = 0;
    int height = 0;
    gtk_window_get_size(window, &width, &height);
    g_settings_set(lv_settings_get(), "window-size", "(ii)", width, height);
  }
  return GDK_EVENT_PROPAGATE;
}

void lv_window_size_keep(GtkWindow *window) {
  restore(window);
  g_signal_connect(window, "delete-event", G_CALLBACK(save), NULL);
}
