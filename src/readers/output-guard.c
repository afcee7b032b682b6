#include "output-guard.h"

#include <glib/gi18n-lib.h>
#include <sys/stat.h>

#include "sources.h"

bool lv_is_same_file(const char *a, const char *b) {
  struct stat first;
  struct stat second;
  return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

static bool is_part_of(const char *path, const LvTrace *trace) {
  g_autoptr(LvSources) sources =
      lv_sources_new_from_list(trace->file, lv_trace_string(trace, trace->info.sources));
  const GPtrArray *files = lv_sources_files(sources);
  for (guint i = 0; i < files->len; i++)
    if (lv_is_same_file(path, files->pdata[i]))
      return true;
  return false;
}

bool lv_output_spares_trace(const char *output, const LvTrace *trace, GError **error) {
  if (!g_file_test(output, G_FILE_TEST_EXISTS) || !is_part_of(output, trace))
    return true;
  g_autofree char *name = g_filename_display_name(output);
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_EXISTS,
              _("“%s” is the trace itself. Choose another name."), name);
  return false;
}
