/* The dependency graph of runs whose dependencies are known. */
#include "graph-check.h"
#include "sketch.h"

#define MOST_RANKS 9
#define N_SEEDS 60

typedef struct {
  Sketch sketch;
  unsigned n_ranks;
  LvId ranks[MOST_RANKS];
  LvTime now[MOST_RANKS];
  uint32_t n_calls[MOST_RANKS];
} Run;

static Run begin_run(unsigned n_ranks) {
  Run run = {.sketch = sketch_begin(), .n_ranks = n_ranks};
  for (unsigned rank = 0; rank < n_ranks; rank++) {
    g_autofree char *name = g_strdup_printf("rank-%u", rank);
    run.ranks[rank] = sketch_container(&run.sketch, LV_ROOT, name);
  }
  return run;
}

static LvTrackWriter *track_of(const Run *run, unsigned rank) {
  return lv_writer_track(run->sketch.writer, run->ranks[rank], run->sketch.state_type);
}

static void enter(Run *run, unsigned rank, const char *name, LvTime time) {
  lv_writer_push(run->sketch.writer, track_of(run, rank), time,
                 sketch_value(&run->sketch, run->sketch.state_type, name, 0), LV_NO_ATTRIBUTES);
}

static void leave(Run *run, unsigned rank, LvTime time) {
  lv_writer_pop(run->sketch.writer, track_of(run, rank), time, LV_NO_ATTRIBUTES);
  run->now[rank] = time;
}

/* As in Pajé, an end of a link knows one moment. */
typedef struct {
  LvLinkEnd end;
  uint32_t number; /* among the rank's calls */
} Call;

static Call call(Run *run, unsigned rank, const char *name, LvTime from, LvTime to) {
  enter(run, rank, name, from);
  const LvMoment moment =
      lv_track_writer_moment(track_of(run, rank), strstr(name, "end") ? from : to);
  leave(run, rank, to);
  return (Call){{run->ranks[rank], moment, moment, LV_NO_ATTRIBUTES}, run->n_calls[rank]++};
}

static void link_calls(const Run *run, Call send, Call receive, int64_t size) {
  const LvLink link = {send.end, receive.end, run->sketch.link_value, LV_ROOT, LV_NONE,
                       size,     LV_UNKNOWN};
  lv_writer_link(run->sketch.writer, LV_LINK_MESSAGE, &link);
}

/* Half of all durations are 0, so that many calls share a time. */
static LvTime later(GRand *random, LvTime time) {
  return time + (g_rand_boolean(random) ? 0 : g_rand_int_range(random, 1, 50));
}

static Call random_call(Run *run, GRand *random, unsigned rank, const char *name, LvTime ready) {
  const LvTime from = later(random, run->now[rank]);
  return call(run, rank, name, from, later(random, MAX(from, ready)));
}

static void add_exchange(Run *run, GRand *random, GArray *expected) {
  const unsigned from = g_rand_int_range(random, 0, (int)run->n_ranks);
  const unsigned to = (from + g_rand_int_range(random, 1, (int)run->n_ranks)) % run->n_ranks;
  const bool blocks = g_rand_boolean(random);
  const Call start = random_call(run, random, from, blocks ? "MPI_Send" : "PMPI_Isend", 0);
  const Call done = blocks ? start : random_call(run, random, from, "PMPI_Wait", 0);
  const LvTime sent = start.end.begun.time;
  const Call post =
      random_call(run, random, to, blocks ? "MPI_Recv" : "MPI_Irecv", blocks ? sent : 0);
  const Call end = blocks ? post : random_call(run, random, to, "mpi_waitall_", sent);
  link_calls(run, start, end, 8);
  const LvExchange exchange = {start.number, done.number, post.number, end.number, expected->len};
  g_array_append_val(expected, exchange);
}

static void add_allreduce(Run *run, GRand *random) {
  LvTime last = 0;
  for (unsigned rank = 0; rank < run->n_ranks; rank++)
    last = MAX(last, run->now[rank]);
  for (unsigned rank = 0; rank < run->n_ranks; rank++)
    call(run, rank, "MPI_Allreduce", run->now[rank], later(random, last));
}

static uint32_t number_of(const LvGraph *graph, uint32_t stop) {
  g_assert_cmpuint(stop, !=, LV_NONE);
  return stop - graph->first_stop[graph->stops[stop].container];
}

static void test_random_runs(void) {
  for (guint32 seed = 0; seed < N_SEEDS; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GArray) expected = g_array_new(FALSE, FALSE, sizeof(LvExchange));
    Run run = begin_run(g_rand_int_range(random, 2, MOST_RANKS + 1));
    const uint32_t n_steps = seed == 0 ? 6000 : 150;
    for (uint32_t step = 0; step < n_steps; step++) {
      if (g_rand_int_range(random, 0, 8) == 0)
        add_allreduce(&run, random);
      else
        add_exchange(&run, random, expected);
    }
    g_autoptr(LvTrace) trace = sketch_finish(&run.sketch);
    g_assert_cmpuint(check_graph(trace), ==, 0);
    const LvGraph *graph = lv_graph_get(trace, NULL, NULL);
    g_assert_cmpuint(count_meetings(graph, LV_MEETING_ALL_TO_ALL), ==, n_steps - expected->len);
    g_assert_cmpuint(graph->n_exchanges, ==, expected->len);
    for (uint32_t i = 0; i < graph->n_exchanges; i++) {
      const LvExchange *found = &graph->exchanges[i];
      const LvExchange *wanted = &g_array_index(expected, LvExchange, found->link);
      g_assert_cmpuint(number_of(graph, found->starts_send), ==, wanted->starts_send);
      g_assert_cmpuint(number_of(graph, found->completes_send), ==, wanted->completes_send);
      g_assert_cmpuint(number_of(graph, found->posts_receive), ==, wanted->posts_receive);
      g_assert_cmpuint(number_of(graph, found->completes_receive), ==, wanted->completes_receive);
    }
  }
}

/* Ranks 1 and 2 each receive what the other sends only afterwards. Rank 0 just waits for them. */
static void test_cycle(void) {
  Run run = begin_run(3);
  const Call outside = call(&run, 0, "MPI_Recv", 0, 5);
  const Call receives[] = {call(&run, 1, "MPI_Recv", 0, 20), call(&run, 2, "MPI_Recv", 0, 10)};
  link_calls(&run, call(&run, 1, "MPI_Send", 30, 31), receives[1], 8);
  link_calls(&run, call(&run, 2, "MPI_Send", 30, 31), receives[0], 8);
  link_calls(&run, call(&run, 2, "MPI_Send", 40, 41), outside, 8);
  g_autoptr(LvTrace) trace = sketch_finish(&run.sketch);
  g_assert_cmpuint(check_graph(trace), ==, 1);
  const uint32_t cut = lv_graph_get(trace, NULL, NULL)->first_stop[run.ranks[2]];
  g_assert_true(lv_causal_order_get(trace, LV_ORDER_BY_DATA, NULL, NULL)->is_cut[cut]);
}

static void test_random_matching(void) {
  static const char *const names[] = {"MPI_Send",    "MPI_Recv",    "MPI_Isend",     "MPI_Irecv",
                                      "MPI_Wait",    "MPI_Waitall", "MPI_Test",      "MPI_Sendrecv",
                                      "MPI_Barrier", "MPI_Bcast",   "MPI_Win_fence", "work"};
  uint32_t n_cut = 0;
  for (guint32 seed = 0; seed < N_SEEDS; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Run run = begin_run(MOST_RANKS);
    Call calls[300];
    for (unsigned i = 0; i < G_N_ELEMENTS(calls); i++)
      calls[i] = random_call(&run, random, i % MOST_RANKS,
                             names[g_rand_int_range(random, 0, G_N_ELEMENTS(names))], 0);
    for (unsigned i = 0; i < G_N_ELEMENTS(calls); i++)
      link_calls(&run, calls[i], calls[g_rand_int_range(random, 0, G_N_ELEMENTS(calls))], i);
    g_autoptr(LvTrace) trace = sketch_finish(&run.sketch);
    n_cut += check_graph(trace);
  }
  g_assert_cmpuint(n_cut, >, N_SEEDS);
}

static void test_two_communicators(void) {
  Run run = begin_run(4);
  for (unsigned rank = 0; rank < 4; rank++) {
    const LvTime from = rank < 2 ? 0 : 100;
    call(&run, rank, "MPI_Allreduce", from, from + 10);
    call(&run, rank, "MPI_Barrier", from + 20, 200);
  }
  g_autoptr(LvTrace) trace = sketch_finish(&run.sketch);
  const LvGraph *graph = lv_graph_get(trace, NULL, NULL);
  g_assert_cmpuint(graph->n_meetings, ==, 1);
  g_assert_cmpuint(graph->meetings[0].kind, ==, LV_MEETING_BARRIER);
  g_assert_cmpuint(graph->gaps[LV_GAP_COMMUNICATORS], ==, 4);
  g_assert_cmpuint(graph->meetings_in_doubt, ==, 1U << LV_MEETING_ALL_TO_ALL);
}

/* The times tell the first root, the collective's own messages the second, nothing the third. */
static void test_roots(void) {
  Run run = begin_run(3);
  Call second[3];
  for (unsigned rank = 0; rank < 3; rank++) {
    call(&run, rank, "MPI_Bcast", rank == 1 ? 0 : 20, rank == 1 ? 5 : 30);
    second[rank] = call(&run, rank, "MPI_Bcast", 40, 50);
    call(&run, rank, "MPI_Bcast", 60, 70);
  }
  link_calls(&run, second[2], second[0], 8);
  link_calls(&run, second[0], second[1], 8);
  g_autoptr(LvTrace) trace = sketch_finish(&run.sketch);
  const LvGraph *graph = lv_graph_get(trace, NULL, NULL);
  g_assert_cmpuint(graph->n_exchanges, ==, 0);
  g_assert_cmpuint(graph->n_meetings, ==, 3);
  g_assert_cmpuint(graph->meetings[0].root, ==, graph->first_stop[run.ranks[1]]);
  g_assert_cmpuint(graph->meetings[1].root, ==, graph->first_stop[run.ranks[2]] + 1);
  g_assert_cmpuint(graph->meetings[2].kind, ==, LV_MEETING_OTHER);
  g_assert_cmpuint(graph->gaps[LV_GAP_ROOTS], ==, 3);
}

static void test_eager_sizes(void) {
  Run run = begin_run(2);
  link_calls(&run, call(&run, 0, "MPI_Send", 0, 1), call(&run, 1, "MPI_Recv", 5, 6), 100);
  link_calls(&run, call(&run, 0, "MPI_Send", 12, 13), call(&run, 1, "MPI_Recv", 10, 14), 100);
  link_calls(&run, call(&run, 0, "MPI_Send", 22, 23), call(&run, 1, "MPI_Recv", 20, 24), 101);
  link_calls(&run, call(&run, 0, "MPI_Ssend", 32, 33), call(&run, 1, "MPI_Recv", 30, 34), 1);
  g_autoptr(LvTrace) trace = sketch_finish(&run.sketch);
  const LvGraph *graph = lv_graph_get(trace, NULL, NULL);
  for (uint32_t i = 0; i < 4; i++)
    g_assert_cmpint(graph->is_handshake[i], ==, i >= 2);
}

static void test_unknown_sizes(void) {
  for (int has_blocked = 0; has_blocked < 2; has_blocked++) {
    Run run = begin_run(2);
    link_calls(&run, call(&run, 0, "MPI_Send", 2, 3), call(&run, 1, "MPI_Recv", 0, 4), LV_UNKNOWN);
    link_calls(&run, call(&run, 0, "MPI_Send", 5, 6), call(&run, 1, "MPI_Recv", 7, 8), LV_UNKNOWN);
    if (has_blocked)
      link_calls(&run, call(&run, 0, "MPI_Send", 9, 12), call(&run, 1, "MPI_Recv", 11, 12),
                 LV_UNKNOWN);
    g_autoptr(LvTrace) trace = sketch_finish(&run.sketch);
    const LvGraph *graph = lv_graph_get(trace, NULL, NULL);
    g_assert_cmpint(graph->is_handshake[0], ==, has_blocked);
  }
}

static void test_tasks_in_barrier(void) {
  Run run = begin_run(1);
  const LvId process = run.ranks[0];
  run.sketch.container_type = sketch_type(&run.sketch, LV_KIND_CONTAINER, "Thread");
  run.ranks[0] = sketch_container(&run.sketch, process, "master");
  run.ranks[1] = sketch_container(&run.sketch, process, "worker");
  enter(&run, 0, "!$omp barrier", 0);
  enter(&run, 0, "task", 10);
  call(&run, 0, "!$omp taskwait", 12, 14);
  leave(&run, 0, 20);
  leave(&run, 0, 50);
  call(&run, 1, "!$omp barrier", 40, 50);
  g_autoptr(LvTrace) trace = sketch_finish(&run.sketch);
  g_assert_cmpuint(check_graph(trace), ==, 0);
  const LvGraph *graph = lv_graph_get(trace, NULL, NULL);
  g_assert_cmpuint(graph->n_stops, ==, 3);
  g_assert_cmpuint(count_meetings(graph, LV_MEETING_OMP_BARRIER), ==, 1);
  const uint32_t last = graph->members[0].stop;
  g_assert_cmpint(graph->spans[last].begin, ==, 20);
  g_assert_cmpint(graph->spans[lv_graph_first_piece(graph, last)].end, ==, 10);
}

static void test_nonblocking_collective(void) {
  Run run = begin_run(2);
  const LvId type = sketch_type(&run.sketch, LV_KIND_COLLECTIVE, "Collective");
  const LvId group = lv_builder_add_group(run.sketch.builder, LV_EMPTY_STRING, run.ranks, 2);
  for (unsigned rank = 0; rank < 2; rank++) {
    const LvMoment begun = call(&run, rank, "MPI_Ibarrier", 10L * rank, 11).end.begun;
    const LvCollective part = {.begun = begun,
                               .done = call(&run, rank, "MPI_Wait", 20, 30).end.done,
                               .value = sketch_value(&run.sketch, type, "Barrier", 0),
                               .pattern = LV_COLLECTIVE_BARRIER,
                               .caller = run.ranks[rank],
                               .group = group,
                               .root = LV_NONE};
    lv_writer_collective(run.sketch.writer,
                         lv_writer_track(run.sketch.writer, run.ranks[rank], type), &part);
  }
  g_autoptr(LvTrace) trace = sketch_finish(&run.sketch);
  g_assert_cmpuint(check_graph(trace), ==, 0);
  const LvGraph *graph = lv_graph_get(trace, NULL, NULL);
  g_assert_cmpuint(graph->n_meetings, ==, 1);
  g_assert_cmpuint(graph->meetings[0].n_members, ==, 4);
  for (uint32_t i = 0; i < 4; i++) {
    const bool waits = graph->stops[graph->members[i].stop].call == LV_CALL_WAIT;
    g_assert_true(graph->members[i].receives == waits && graph->members[i].sends == !waits);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/graph/random-runs", test_random_runs);
  g_test_add_func("/graph/cycle", test_cycle);
  g_test_add_func("/graph/random-matching", test_random_matching);
  g_test_add_func("/graph/two-communicators", test_two_communicators);
  g_test_add_func("/graph/roots", test_roots);
  g_test_add_func("/graph/eager-sizes", test_eager_sizes);
  g_test_add_func("/graph/unknown-sizes", test_unknown_sizes);
  g_test_add_func("/graph/tasks-in-barrier", test_tasks_in_barrier);
  g_test_add_func("/graph/nonblocking-collective", test_nonblocking_collective);
  return g_test_run();
}
