#include "ui/sample.h"

#include <gio/gio.h>

static char *dup_sample_path(void) {
  return g_build_filename(g_get_user_cache_dir(), "loomview", "sample.paje", NULL);
}

char *lv_sample_unpack(GError **error) {
  g_autoptr(GBytes) bytes = g_resources_lookup_data("/org/loomview/Loomview/sample/sample.paje",
                                                    G_RESOURCE_LOOKUP_FLAGS_NONE, error);
  if (!bytes)
    return NULL;
  g_autofree char *path = dup_sample_path();
  g_autofree char *folder = g_path_get_dirname(path);
  g_mkdir_with_parents(folder, 0700); /* if this fails, the write says so */
  if (!g_file_set_contents(path, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes),
                           error))
    return NULL;
  return g_steal_pointer(&path);
}

bool lv_sample_has_path(const char *path) {
  g_autofree char *sample = dup_sample_path();
  return g_str_equal(path, sample);
}
