#include "readers/cache-bound.h"

static char *dup_path(void) {
  return g_build_filename(g_get_user_config_dir(), "loomview", "cache-bytes", NULL);
}

uint64_t lv_cache_bound_read(void) {
  g_autofree char *path = dup_path();
  g_autofree char *text = NULL;
  guint64 bound = 0;
  if (g_file_get_contents(path, &text, NULL, NULL))
    g_ascii_string_to_unsigned(g_strstrip(text), 10, 0, G_MAXUINT64, &bound, NULL);
  return bound;
}

bool lv_cache_bound_write(uint64_t bound, GError **error) {
  g_autofree char *path = dup_path();
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *text = g_strdup_printf("%" G_GUINT64_FORMAT "\n", bound);
  g_mkdir_with_parents(folder, 0700); /* if it fails, the writing says why */
  return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}
