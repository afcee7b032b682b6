/* Times the wait states, and their sums, against opening. */
#include <stdio.h>

#include "analysis/waiting/wait-sums.h"
#include "readers/load.h"

static double lap(int64_t *start) {
  const int64_t before = *start;
  *start = g_get_monotonic_time();
  return (double)(*start - before) / 1000;
}

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++) {
    g_autoptr(GError) error = NULL;
    int64_t start = g_get_monotonic_time();
    g_autoptr(LvTrace) trace = lv_load_trace(argv[i], NULL, &error);
    const double opening = lap(&start);
    if (!trace || !lv_graph_get(trace, NULL, &error)) {
      fprintf(stderr, "%s\n", error->message);
      return 1;
    }
    printf("%s: opening %.0f ms, graph %.0f ms", argv[i], opening, lap(&start));
    const LvWaitStates *waits = lv_wait_states_get(trace, NULL, NULL);
    const double finding = lap(&start);
    printf(", waits %.1f ms (%.3f of opening), sums", finding, finding / opening);
    const LvScope whole = lv_scope_whole(trace);
    for (LvWaitGrouping grouping = LV_WAITS_BY_KIND; grouping <= LV_WAITS_BY_PATH; grouping++) {
      g_array_unref(lv_wait_sums_list(waits, &whole, grouping, NULL));
      printf(" %.1f", lap(&start));
    }
    printf(" ms\n");
  }
  return 0;
}
