#include "confinement.h"

#include <gio/gio.h>
#include <glib/gi18n-lib.h>
#include <stdlib.h>

static bool holds(const char *folder, GFile *file) {
  g_autofree char *real = realpath(folder, NULL);
  g_autoptr(GFile) top = real ? g_file_new_for_path(real) : NULL;
  return top && (g_file_has_prefix(file, top) || g_file_equal(file, top));
}

bool lv_part_lies_outside(const char *trace, const char *part) {
  g_autofree char *real = realpath(part, NULL);
  if (!real)
    return false;
  g_autoptr(GFile) file = g_file_new_for_path(real);
  g_autofree char *folder = g_path_get_dirname(trace);
  if (holds(folder, file))
    return false;
  g_autofree char *target = realpath(trace, NULL);
  g_autofree char *target_folder = g_path_get_dirname(target ?: trace);
  return !holds(target_folder, file);
}

bool lv_part_check(const char *trace, const char *part, GError **error) {
  if (!lv_part_lies_outside(trace, part))
    return true;
  g_autofree char *name = g_filename_display_basename(part);
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED,
              _("“%s” lies outside the trace's folder, and is not read."), name);
  return false;
}
