#include "analysis/output-guard.h"

#include <gio/gio.h>
#include <glib/gi18n.h>
#include <sys/stat.h>

bool lv_is_same_file(const char *a, const char *b) {
  struct stat first;
  struct stat second;
  return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

bool lv_output_spares_trace(const char *output, const LvTrace *trace, const char *opened,
                            GError **error) {
  if (!lv_is_same_file(output, opened) &&
      !lv_is_same_file(output, lv_trace_string(trace, trace->info.path)))
    return true;
  g_autofree char *name = g_filename_display_name(output);
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_EXISTS,
              _("“%s” is the trace itself. Choose another name."), name);
  return false;
}
