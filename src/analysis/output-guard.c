#include "analysis/output-guard.h"

#include <gio/gio.h>
#include <glib/gi18n.h>
#include <stdlib.h>
#include <sys/stat.h>

bool lv_is_same_file(const char *a, const char *b) {
  struct stat first;
  struct stat second;
  return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

/* The other files of an OTF2 archive or a Paraver trace are named after the main one. */
static bool is_companion(const char *output, const char *main_file) {
  static const char *const endings[] = {".def", ".marker", ".pcf", ".row"};
  const char *archive_ending =
      g_str_has_suffix(main_file, ".otf2") ? strrchr(main_file, '.') : NULL;
  const char *ending = archive_ending ?: g_strrstr(main_file, ".prv");
  g_autofree char *existing = realpath(output, NULL);
  if (ending == NULL || existing == NULL)
    return false;
  g_autofree char *stem = g_strndup(main_file, (size_t)(ending - main_file));
  for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
    g_autofree char *companion = g_strconcat(stem, endings[i], NULL);
    if (lv_is_same_file(existing, companion))
      return true;
  }
  g_autofree char *folder = g_path_get_dirname(existing);
  return archive_ending != NULL && lv_is_same_file(folder, stem) &&
         (g_str_has_suffix(existing, ".evt") || g_str_has_suffix(existing, ".def"));
}

bool lv_output_spares_trace(const char *output, const LvTrace *trace, const char *opened,
                            GError **error) {
  const char *main_file = lv_trace_string(trace, trace->info.path);
  if (!lv_is_same_file(output, opened) && !lv_is_same_file(output, main_file) &&
      !is_companion(output, main_file))
    return true;
  g_autofree char *name = g_filename_display_name(output);
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_EXISTS,
              _("“%s” is the trace itself. Choose another name."), name);
  return false;
}
