#include "ui/trace-name.h"

#include <glib.h>

#include "analysis/names.h"
#include "analysis/run-names.h"

char *lv_file_dup_label(const char *path) {
  g_autofree char *name = g_filename_display_basename(path);
  return lv_name_dup_printable(name);
}

char *lv_trace_dup_title(const char *file) {
  g_autofree char *named = lv_run_dup_naming_path(file);
  return lv_file_dup_label(named);
}
