/* Times the opening of a trace, and then each phase of explaining its waits. Prints a line of name
 * and seconds for each, in the order in which they build on each other. */
#include <stdio.h>

#include "analysis/analysis.h"
#include "analysis/waiting/causal-order.h"
#include "analysis/waiting/clocks.h"
#include "readers/load.h"

static void lap(const char *phase, int64_t *start) {
  printf("%s %.6f\n", phase, (double)(g_get_monotonic_time() - *start) / G_USEC_PER_SEC);
  *start = g_get_monotonic_time();
}

static bool analyse(const char *name, LvTrace *trace, const char *option, GError **error) {
  g_auto(LvScope) whole = lv_scope_whole(trace);
  const LvRequest request = {
      .trace = trace, .scope = &whole, .options = (const char *const[]){option, NULL}};
  g_autoptr(LvTable) table = lv_analysis_find(name)->run(&request, error);
  return table != NULL;
}

static bool time_phases(const char *path, GError **error) {
  static const struct {
    const char *phase;
    const char *analysis;
    const char *option;
  } phases[] = {
      {"waits", "waits", NULL},
      {"causes", "causes", NULL},
      {"path", "critical-path", NULL},
      {"scaled", "whatif", "scale=useful=0.5"},
      {"ideal", "whatif", "ideal-network="},
  };
  int64_t start = g_get_monotonic_time();
  g_autoptr(LvTrace) recorded = lv_load_trace(path, NULL, error);
  if (recorded == NULL)
    return false;
  lap("opening", &start);
  const LvClocks *clocks = lv_clocks_get(recorded, NULL, error);
  if (clocks == NULL)
    return false;
  LvTrace *trace = clocks->corrected ?: recorded;
  if (lv_graph_get(trace, NULL, error) == NULL)
    return false;
  lap("graph", &start);
  /* It is kept, so it is timed apart, to be charged to each that needs it. */
  if (lv_causal_order_get(trace, LV_ORDER_BY_ALL, NULL, error) == NULL)
    return false;
  lap("order", &start);
  for (size_t i = 0; i < G_N_ELEMENTS(phases); i++) {
    if (!analyse(phases[i].analysis, trace, phases[i].option, error))
      return false;
    lap(phases[i].phase, &start);
  }
  return true;
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("Usage: bench-waiting TRACE\n", stderr);
    return 2;
  }
  g_autoptr(GError) error = NULL;
  if (time_phases(argv[1], &error))
    return 0;
  fprintf(stderr, "%s\n", error->message);
  return 1;
}
