#include "analysis/run-names.h"

#include <string.h>

char *lv_run_dup_naming_path(const char *file) {
  static const char *const stock_names[] = {"traces.otf2", "APEX.otf2", "eztrace_log.otf2", NULL};
  g_autofree char *path = g_canonicalize_filename(file, NULL);
  g_autofree char *name = g_path_get_basename(path);
  return g_strv_contains(stock_names, name) ? g_path_get_dirname(path) : g_steal_pointer(&path);
}

/* The last `n_parts` names of a path. */
static const char *path_end(const char *path, unsigned n_parts) {
  const char *start = path + strlen(path);
  for (; start > path; start--) {
    if (start[-1] == G_DIR_SEPARATOR && --n_parts == 0)
      break;
  }
  return start;
}

static bool ends_differ(GStrv paths, unsigned n_parts) {
  for (char **a = paths; *a != NULL; a++) {
    for (char **b = paths; b < a; b++)
      if (!g_str_equal(*a, *b) && g_str_equal(path_end(*a, n_parts), path_end(*b, n_parts)))
        return false;
  }
  return true;
}

/* A folder cannot name two different archives that lie in it. */
static GStrv dup_naming_paths(const LvRequest *request) {
  g_auto(GStrv) files = g_new0(char *, request->n_others + 2);
  g_auto(GStrv) paths = g_new0(char *, request->n_others + 2);
  bool is_ambiguous = false;
  for (size_t i = 0; i <= request->n_others; i++) {
    files[i] = g_canonicalize_filename(lv_request_run(request, i).trace->file_text, NULL);
    paths[i] = lv_run_dup_naming_path(files[i]);
    for (size_t j = 0; j < i; j++)
      is_ambiguous |= g_str_equal(paths[i], paths[j]) && !g_str_equal(files[i], files[j]);
  }
  return is_ambiguous ? g_steal_pointer(&files) : g_steal_pointer(&paths);
}

GStrv lv_run_names_dup(const LvRequest *request) {
  g_auto(GStrv) paths = dup_naming_paths(request);
  unsigned n_parts = 1;
  while (!ends_differ(paths, n_parts))
    n_parts++;
  GStrv names = g_new0(char *, request->n_others + 2);
  for (size_t i = 0; i <= request->n_others; i++) {
    /* A predicted run has the path of the measured one. */
    const char *derivation = lv_trace_property(lv_request_run(request, i).trace, "derivation");
    names[i] = g_strconcat(path_end(paths[i], n_parts),
                           g_strcmp0(derivation, "predicted") == 0 ? " (predicted)" : "", NULL);
  }
  return names;
}
