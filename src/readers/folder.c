#include "folder.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib/gi18n-lib.h>
#include <string.h>

static int compare_names(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

GStrv lv_folder_list(const char *folder, GError **error) {
  g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
  if (!listing) {
    const int cause = errno;
    g_autofree char *name = g_filename_display_name(folder);
    g_set_error(error, G_IO_ERROR, g_io_error_from_errno(cause), _("“%s” cannot be read: %s."),
                name, g_strerror(cause));
    return NULL;
  }
  /* Paths are made only once sorted, so that they lie in memory in the order of their use. */
  g_autoptr(GStringChunk) text = g_string_chunk_new(4096);
  GPtrArray *paths = g_ptr_array_new();
  for (const char *name; (name = g_dir_read_name(listing));)
    g_ptr_array_add(paths, g_string_chunk_insert(text, name));
  g_ptr_array_sort(paths, compare_names);
  g_autofree char *prefix = g_build_filename(folder, G_DIR_SEPARATOR_S, NULL);
  for (guint i = 0; i < paths->len; i++)
    paths->pdata[i] = g_strconcat(prefix, paths->pdata[i], NULL);
  g_ptr_array_add(paths, NULL);
  return (GStrv)g_ptr_array_free(paths, FALSE);
}
