#include "ui/color-scheme.h"

#include <gtk/gtk.h>

#include "ui/settings.h"

#define PORTAL "org.freedesktop.portal.Desktop"
#define PORTAL_PATH "/org/freedesktop/portal/desktop"
#define SETTINGS "org.freedesktop.portal.Settings"
#define APPEARANCE "org.freedesktop.appearance"
#define COLOR_SCHEME "color-scheme"
#define PREFER_DARK 1
#define DARK_PROPERTY "gtk-application-prefer-dark-theme"

static gboolean is_desktop_dark;

static void apply(void) {
  const gboolean is_dark = lv_settings_has_choice("style", "system")
                               ? is_desktop_dark
                               : lv_settings_has_choice("style", "dark");
  gboolean was_dark = FALSE;
  g_object_get(gtk_settings_get_default(), DARK_PROPERTY, &was_dark, NULL);
  /* Setting it makes GTK load the theme again. */
  if (is_dark != was_dark)
    g_object_set(gtk_settings_get_default(), DARK_PROPERTY, is_dark, NULL);
}

static void set_desktop_dark(gboolean is_dark) {
  is_desktop_dark = is_dark;
  apply();
}

static void on_changed(GDBusConnection *bus, const char *sender, const char *path,
                       const char *interface, const char *name, GVariant *change, void *data) {
  if (!g_variant_is_of_type(change, G_VARIANT_TYPE("(ssv)")))
    return;
  const char *key = NULL;
  g_autoptr(GVariant) value = NULL;
  g_variant_get(change, "(&s&sv)", NULL, &key, &value);
  if (g_str_equal(key, COLOR_SCHEME) && g_variant_is_of_type(value, G_VARIANT_TYPE_UINT32))
    set_desktop_dark(g_variant_get_uint32(value) == PREFER_DARK);
}

static void on_read(GObject *bus, GAsyncResult *result, void *data) {
  g_autoptr(GVariant) reply = g_dbus_connection_call_finish(G_DBUS_CONNECTION(bus), result, NULL);
  g_autoptr(GVariant) dark = g_variant_ref_sink(g_variant_new_parsed("(<<%u>>,)", PREFER_DARK));
  if (reply && g_variant_equal(reply, dark))
    set_desktop_dark(TRUE);
}

void lv_color_scheme_follow(void) {
  g_object_get(gtk_settings_get_default(), DARK_PROPERTY, &is_desktop_dark, NULL);
  g_signal_connect(lv_settings_get(), "changed::style", G_CALLBACK(apply), NULL);
  apply();
  GDBusConnection *bus = g_application_get_dbus_connection(g_application_get_default());
  if (!bus)
    return;
  g_dbus_connection_signal_subscribe(bus, PORTAL, SETTINGS, "SettingChanged", PORTAL_PATH,
                                     APPEARANCE, G_DBUS_SIGNAL_FLAGS_NONE, on_changed, NULL, NULL);
  g_dbus_connection_call(bus, PORTAL, PORTAL_PATH, SETTINGS, "Read",
                         g_variant_new("(ss)", APPEARANCE, COLOR_SCHEME), NULL,
                         G_DBUS_CALL_FLAGS_NO_AUTO_START, -1, NULL, on_read, NULL);
}
