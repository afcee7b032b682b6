#include "ui/settings.h"

#include "config.h"
#include "readers/plugins.h"

/* The schema lies beside the library, so that a build folder and a moved tree both find it. */
static GSettings *open_settings(void) {
  g_autofree char *folder = lv_plugins_dup_library_folder();
  g_autoptr(GError) error = NULL;
  g_autoptr(GSettingsSchemaSource) source =
      g_settings_schema_source_new_from_directory(folder, NULL, TRUE, &error);
  if (!source)
    g_error("The installation is incomplete: %s", error->message);
  g_autoptr(GSettingsSchema) schema = g_settings_schema_source_lookup(source, LV_APP_ID, FALSE);
  return g_settings_new_full(schema, NULL, NULL);
}

GSettings *lv_settings_get(void) {
  static GSettings *settings;
  if (!settings)
    settings = open_settings();
  return settings;
}

bool lv_settings_has_choice(const char *key, const char *choice) {
  g_autofree char *chosen = g_settings_get_string(lv_settings_get(), key);
  return g_str_equal(chosen, choice);
}
