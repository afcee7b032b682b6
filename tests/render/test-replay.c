/* Properties of any prediction, on seeded random runs and on real traces. */
#include "analysis/waiting/prediction.h"
#include "analysis/waiting/wait-states.h"
#include "readers/load.h"
#include "sketch.h"

#define N_RANKS 5
#define N_STEPS 60
#define N_SEEDS 20

static const char *const *const hypotheses[] = {
    (const char *const[]){"scale=useful=0.3", NULL},
    (const char *const[]){"scale=useful=2.7", "on=*1*", NULL},
    (const char *const[]){"balance=useful", NULL},
    (const char *const[]){"ideal-network=", "scale=useful=0.9", NULL},
    (const char *const[]){"drop-messages=size<=1k", "balance=useful", NULL},
};

static LvTrace *make_run(uint32_t seed) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  Sketch sketch = sketch_begin();
  const LvId solve = sketch_value(&sketch, sketch.state_type, "solve", 0);
  const LvId send = sketch_value(&sketch, sketch.state_type, "MPI_Send", 0);
  const LvId receive = sketch_value(&sketch, sketch.state_type, "MPI_Recv", 0);
  const LvId barrier = sketch_value(&sketch, sketch.state_type, "MPI_Barrier", 0);
  LvId ranks[N_RANKS];
  LvTime now[N_RANKS] = {0};
  for (int i = 0; i < N_RANKS; i++) {
    g_autofree char *name = g_strdup_printf("rank-%d", i);
    ranks[i] = sketch_container(&sketch, LV_ROOT, name);
  }
  for (int step = 0; step < N_STEPS; step++) {
    LvTime latest = 0;
    for (int i = 0; i < N_RANKS; i++) {
      const LvTime end = now[i] + g_rand_int_range(random, 1, 1000);
      sketch_call(&sketch, ranks[i], solve, now[i], end);
      latest = MAX(latest, now[i] = end);
    }
    if (g_rand_int_range(random, 0, 5) == 0) {
      for (int i = 0; i < N_RANKS; i++) {
        const LvTime end = latest + g_rand_int_range(random, 1, 20);
        sketch_call(&sketch, ranks[i], barrier, now[i], end);
        now[i] = end;
      }
      continue;
    }
    const int from = g_rand_int_range(random, 0, N_RANKS);
    const int to = (from + g_rand_int_range(random, 1, N_RANKS)) % N_RANKS;
    const LvTime arrival = MAX(now[from], now[to]) + g_rand_int_range(random, 5, 50);
    const LvTime sent = g_rand_boolean(random) ? arrival : now[from] + 2;
    sketch_call(&sketch, ranks[from], send, now[from], sent);
    sketch_call(&sketch, ranks[to], receive, now[to], arrival);
    sketch_message(&sketch, ranks[from], ranks[to], now[from] + 1, arrival - 1);
    now[from] = sent;
    now[to] = arrival;
  }
  return sketch_finish(&sketch);
}

static void assert_causal(const LvPrediction *prediction) {
  const LvGraph *graph = prediction->graph;
  const LvSpan *spans = prediction->spans;
  for (uint32_t i = 0; i < graph->n_stops; i++) {
    g_assert_cmpint(spans[i].begin, <=, spans[i].end);
    if (i > graph->first_stop[graph->stops[i].container])
      g_assert_cmpint(spans[i - 1].end, <=, spans[i].begin);
  }
  for (uint32_t i = 0; i < graph->n_exchanges; i++) {
    const uint32_t send = graph->exchanges[i].starts_send;
    const uint32_t receive = graph->exchanges[i].completes_receive;
    if (!prediction->transfers->is_dropped[i] &&
        graph->spans[send].begin <= graph->spans[receive].end)
      g_assert_cmpint(spans[send].begin, <=, spans[receive].end);
  }
  for (const LvMeeting *meeting = graph->meetings; meeting < graph->meetings + graph->n_meetings;
       meeting++) {
    const LvMember *members = &graph->members[meeting->first_member];
    for (uint32_t i = 0; i < meeting->n_members && meeting->kind <= LV_MEETING_SCAN; i++) {
      for (uint32_t j = 0; j < (meeting->kind == LV_MEETING_SCAN ? i : meeting->n_members); j++) {
        if (members[i].receives && members[j].sends &&
            graph->spans[members[j].stop].begin <= graph->spans[members[i].stop].end)
          g_assert_cmpint(spans[members[j].stop].begin, <=, spans[members[i].stop].end);
      }
    }
  }
}

static void assert_trace_agrees(const LvPrediction *prediction) {
  g_autoptr(LvTrace) predicted = lv_prediction_make_trace(prediction, NULL, NULL);
  g_assert_cmpint(predicted->info.start, ==, prediction->graph->trace->info.start);
  g_assert_cmpint(predicted->info.end, ==, prediction->end);
  g_autoptr(LvWaitStates) expected = lv_prediction_find_waits(prediction, NULL, NULL);
  const LvWaitStates *found = lv_wait_states_get(predicted, NULL, NULL);
  for (LvWaitKind kind = 0; kind < LV_N_WAIT_KINDS; kind++)
    g_assert_cmpint((int64_t)found->ticks[kind], ==, (int64_t)expected->ticks[kind]);
}

static void check_trace(LvTrace *trace) {
  g_autoptr(LvPrediction) identity = lv_prediction_new(trace, NULL, NULL, NULL, NULL);
  const LvGraph *graph = identity->graph;
  g_assert_cmpint(identity->end, ==, trace->info.end);
  g_assert_cmpmem(identity->spans, graph->n_stops * sizeof(LvSpan), graph->spans,
                  graph->n_stops * sizeof(LvSpan));
  for (size_t i = 0; i < G_N_ELEMENTS(hypotheses); i++) {
    g_autoptr(GError) error = NULL;
    g_autoptr(LvPrediction) prediction =
        lv_prediction_new(trace, NULL, hypotheses[i], NULL, &error);
    g_assert_no_error(error);
    g_test_message("%s", hypotheses[i][0]);
    assert_causal(prediction);
    assert_trace_agrees(prediction);
  }
}

static void test_random_runs(void) {
  for (uint32_t seed = 0; seed < N_SEEDS; seed++) {
    g_autoptr(LvTrace) trace = make_run(seed);
    check_trace(trace);
  }
}

static void test_real_trace(const void *name) {
  g_autofree char *path = g_build_filename(g_getenv("LOOMVIEW_SHARED") ?: "", "traces", name, NULL);
  if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
    g_test_skip("the shared traces are absent");
    return;
  }
  g_autoptr(LvTrace) trace = lv_load_trace(path, NULL, NULL);
  check_trace(trace);
}

int main(int argc, char **argv) {
  static const char *const names[] = {
      "paje/halo40.paje",          "paje/smpi_all.trace",        "paje/eztrace_mpi_all.trace",
      "otf2/eztrace-stencil-8",    "otf2/eztrace-hybrid-4x3",    "otf2/eztrace-hybrid-4x3-ompt",
      "otf2/motiv-nested-omp",     "otf2/casita-cuda-simple",    "otf2/sstmacro-mpi-calls",
      "paraver/lulesh_profet.prv", "paraver/extrae5_hybrid.prv", "paraver/epoch_4proc.prv.gz",
  };
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/replay/random-runs", test_random_runs);
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
    g_autofree char *path = g_strconcat("/replay/", names[i], NULL);
    g_test_add_data_func(path, names[i], test_real_trace);
  }
  return g_test_run();
}
