#include "analysis/run-names.h"

#include <string.h>

static const char *path_of(const LvRequest *request, size_t index) {
  const LvTrace *trace = lv_request_run(request, index).trace;
  return lv_trace_string(trace, trace->info.path);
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

static bool ends_differ(const LvRequest *request, unsigned n_parts) {
  for (size_t i = 0; i <= request->n_others; i++) {
    for (size_t j = 0; j < i; j++) {
      const char *a = path_of(request, i);
      const char *b = path_of(request, j);
      if (!g_str_equal(a, b) && g_str_equal(path_end(a, n_parts), path_end(b, n_parts)))
        return false;
    }
  }
  return true;
}

/* OTF2 archives all have one name, and differ by their folders. */
GStrv lv_run_names_dup(const LvRequest *request) {
  unsigned n_parts = 1;
  while (!ends_differ(request, n_parts))
    n_parts++;
  GStrv names = g_new0(char *, request->n_others + 2);
  for (size_t i = 0; i <= request->n_others; i++) {
    /* A predicted run has the path of the measured one. */
    const char *derivation = lv_trace_property(lv_request_run(request, i).trace, "derivation");
    names[i] = g_strconcat(path_end(path_of(request, i), n_parts),
                           g_strcmp0(derivation, "predicted") == 0 ? " (predicted)" : "", NULL);
  }
  return names;
}
