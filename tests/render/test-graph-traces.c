/* The dependency graphs of real traces. */
#include <glob.h>

#include "graph-check.h"
#include "readers/load.h"

static const char *shared;

static void test_all_are_valid(void) {
  static const char *const patterns[] = {"paje/*.paje", "paje/*.trace", "paje/*.pjdump",
                                         "otf2/*/*.otf2", "paraver/*.prv*"};
  for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
    g_autofree char *pattern = g_build_filename(shared, "traces", patterns[i], NULL);
    glob_t found;
    g_assert_cmpint(glob(pattern, 0, NULL, &found), ==, 0);
    for (size_t k = 0; k < found.gl_pathc; k++) {
      g_test_message("%s", found.gl_pathv[k]);
      g_autoptr(LvTrace) trace = lv_load_trace(found.gl_pathv[k], NULL, NULL);
      if (trace)
        g_assert_cmpuint(check_graph(trace), ==, 0);
    }
    globfree(&found);
  }
}

/* The counts follow from the programs that were traced. */
static void test_counts(void) {
  static const struct {
    const char *file;
    uint32_t n_exchanges;
    LvMeetingKind kind;
    uint32_t n_meetings;
    uint64_t n_gaps;
  } cases[] = {
      {"paje/halo40.paje", 5120, LV_MEETING_ALL_TO_ALL, 4, 0},
      {"paje/smpi_plain.trace", 1310, LV_MEETING_ALL_TO_ALL, 4, 0},
      {"paje/smpi_internals.trace", 1310, LV_MEETING_ALL_TO_ALL, 4, 0},
      {"paje/eztrace_mpi_all.trace", 0, LV_MEETING_BARRIER, 14, 0},
      {"otf2/eztrace-stencil-8-irecv/eztrace_log.otf2", 0, LV_MEETING_BARRIER, 2, 640},
      {"otf2/eztrace-hybrid-4x3/eztrace_log.otf2", 200, LV_MEETING_OMP_BARRIER, 400, 0},
      {"otf2/eztrace-hybrid-4x3-ompt/eztrace_log.otf2", 200, LV_MEETING_OMP_BARRIER, 400, 0},
      {"otf2/eztrace-hybrid-4x3-ompt/eztrace_log.otf2", 200, LV_MEETING_FORK, 200, 0},
      {"otf2/casita-ompt-nested/traces.otf2", 0, LV_MEETING_OMP_BARRIER, 0, 24},
      {"paraver/epoch4_dimemas_ideal.prv.gz", 2556, LV_MEETING_ONE_TO_ALL, 436, 0},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *path = g_build_filename(shared, "traces", cases[i].file, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(LvTrace) trace = lv_load_trace(path, NULL, &error);
    if (!trace && g_str_has_suffix(path, ".otf2"))
      continue; /* that reader is optional */
    g_assert_no_error(error);
    const LvGraph *graph = lv_graph_get(trace, NULL, NULL);
    uint64_t n_gaps = 0;
    for (int gap = 0; gap < LV_N_GAPS; gap++)
      n_gaps += graph->gaps[gap];
    g_assert_cmpuint(graph->n_exchanges, ==, cases[i].n_exchanges);
    g_assert_cmpuint(count_meetings(graph, cases[i].kind), ==, cases[i].n_meetings);
    g_assert_cmpuint(n_gaps, ==, cases[i].n_gaps);
    for (uint32_t k = 0; k < graph->n_exchanges; k++)
      g_assert_false(graph->stops[graph->exchanges[k].completes_receive].is_point);
  }
}

static void test_absent(void) {
  g_test_skip("LOOMVIEW_SHARED names no folder of traces");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  shared = g_getenv("LOOMVIEW_SHARED");
  const bool is_there = shared && g_file_test(shared, G_FILE_TEST_IS_DIR);
  g_test_add_func("/graph-traces/valid", is_there ? test_all_are_valid : test_absent);
  g_test_add_func("/graph-traces/counts", is_there ? test_counts : test_absent);
  return g_test_run();
}
