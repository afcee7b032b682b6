#include "ui/trace-name.h"

#include <glib.h>

#include "analysis/names.h"

char *lv_trace_dup_naming_path(const char *file) {
  static const char *const stock_names[] = {"traces.otf2", "APEX.otf2", "eztrace_log.otf2", NULL};
  g_autofree char *path = g_canonicalize_filename(file, NULL);
  g_autofree char *name = g_path_get_basename(path);
  return g_strv_contains(stock_names, name) ? g_path_get_dirname(path) : g_steal_pointer(&path);
}

char *lv_trace_dup_title(const char *file) {
  g_autofree char *named = lv_trace_dup_naming_path(file);
  g_autofree char *name = g_filename_display_basename(named);
  return lv_name_dup_printable(name);
}
