#include "folder.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib/gi18n-lib.h>
#include <string.h>

static int compare_paths(const void *a, const void *b) {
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
  GPtrArray *paths = g_ptr_array_new();
  for (const char *name; (name = g_dir_read_name(listing));)
    g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
  g_ptr_array_sort(paths, compare_paths);
  g_ptr_array_add(paths, NULL);
  return (GStrv)g_ptr_array_free(paths, FALSE);
}
