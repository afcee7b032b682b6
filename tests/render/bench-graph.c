/* Times the dependency graph and its orders against opening, and says what they hold. */
#include <stdio.h>

#include "analysis/waiting/causal-order.h"
#include "readers/load.h"

static double lap(int64_t *start) {
  const int64_t before = *start;
  *start = g_get_monotonic_time();
  return (double)(*start - before) / 1000;
}

static void describe(const LvGraph *graph) {
  uint32_t n_points = 0;
  for (uint32_t stop = 0; stop < graph->n_stops; stop++)
    n_points += graph->stops[stop].is_point;
  printf("  %u stops, %u points, %u exchanges, %u inferred requests; meetings", graph->n_stops,
         n_points, graph->n_exchanges, graph->n_inferred_requests);
  uint32_t of_kind[LV_N_MEETING_KINDS] = {0};
  for (uint32_t i = 0; i < graph->n_meetings; i++)
    of_kind[graph->meetings[i].kind]++;
  for (int kind = 0; kind < LV_N_MEETING_KINDS; kind++)
    printf(" %u", of_kind[kind]);
  printf("; gaps");
  for (int gap = 0; gap < LV_N_GAPS; gap++)
    printf(" %" G_GUINT64_FORMAT, graph->gaps[gap]);
  printf("\n");
}

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++) {
    g_autoptr(GError) error = NULL;
    int64_t start = g_get_monotonic_time();
    g_autoptr(LvTrace) trace = lv_load_trace(argv[i], NULL, &error);
    const double opening = lap(&start);
    const LvGraph *graph = trace ? lv_graph_get(trace, NULL, &error) : NULL;
    if (!graph) {
      fprintf(stderr, "%s\n", error->message);
      return 1;
    }
    printf("%s: opening %.0f ms, graph %.0f ms", argv[i], opening, lap(&start));
    for (LvOrderBasis basis = LV_ORDER_BY_DATA; basis <= LV_ORDER_BY_ALL; basis++) {
      const uint32_t n_cut = lv_causal_order_get(trace, basis, NULL, NULL)->n_cut;
      printf(", order %.0f ms (%u cut)", lap(&start), n_cut);
    }
    printf("\n");
    describe(graph);
  }
  return 0;
}
