#include "ui/trace-name.h"

#include <glib.h>

#include "analysis/names.h"
#include "analysis/run-names.h"

char *lv_trace_dup_title(const char *file) {
  g_autofree char *named = lv_run_dup_naming_path(file);
  g_autofree char *name = g_filename_display_basename(named);
  return lv_name_dup_printable(name);
}
