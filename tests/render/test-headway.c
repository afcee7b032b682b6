/* Long analyses tell how far they are, stop when cancelled or out of room, and can be started
 * again. */
#include <sys/resource.h>

#include "analysis/findings/findings.h"
#include "model/headway.h"
#include "model/scratch-room.h"
#include "model/work.h"
#include "sketch.h"

#define N_RANKS 16
#define N_STEPS 2000
#define N_TRIES 20
/* ThreadSanitizer is slow, so it takes only some of the tries. */
#ifdef __SANITIZE_THREAD__
#define STRIDE 10
#else
#define STRIDE 1
#endif

/* A ring with a slow rank and a wrong clock, so that all phases run. */
static LvTrace *make_run(void) {
  Sketch sketch = sketch_begin();
  const LvId solve = sketch_value(&sketch, sketch.state_type, "solve", 0);
  const LvId send = sketch_value(&sketch, sketch.state_type, "MPI_Send", 0);
  const LvId receive = sketch_value(&sketch, sketch.state_type, "MPI_Recv", 0);
  LvId ranks[N_RANKS];
  for (int i = 0; i < N_RANKS; i++) {
    g_autofree char *name = g_strdup_printf("rank-%d", i);
    ranks[i] = sketch_container(&sketch, LV_ROOT, name);
  }
  for (LvTime step = 0; step < N_STEPS; step++) {
    for (int i = 0; i < N_RANKS; i++) {
      const int next = (i + 1) % N_RANKS;
      const LvTime start = 1000 * step + (i == 1 ? 700 : 0);
      const LvTime solved = start + (i == 5 ? 900 : 400);
      sketch_call(&sketch, ranks[i], solve, start, solved);
      sketch_call(&sketch, ranks[i], send, solved, solved + 10);
      sketch_call(&sketch, ranks[i], receive, solved + 10, start + 990);
      sketch_message(&sketch, ranks[i], ranks[next], solved + 1,
                     1000 * step + (next == 1 ? 700 : 0) + 989);
    }
  }
  return sketch_finish(&sketch);
}

typedef struct {
  LvHeadway *headway;
  GCancellable *cancellable;
  double cancel_at;
  int is_over;
} Watch;

static void *watch_headway(void *data) {
  Watch *watch = data;
  for (double seen = 0; !g_atomic_int_get(&watch->is_over); g_usleep(20)) {
    const double fraction = lv_headway_fraction(watch->headway);
    g_assert_true(seen <= fraction && fraction <= 1);
    seen = fraction;
    if (fraction > watch->cancel_at)
      g_cancellable_cancel(watch->cancellable);
  }
  return NULL;
}

static char *dup_summaries(LvFindings *findings) {
  g_assert_cmpuint(findings->list->len, >, 0);
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < findings->list->len; i++)
    g_string_append(text, g_array_index(findings->list, LvFinding, i).summary);
  lv_findings_free(findings);
  return g_string_free(text, FALSE);
}

/* NULL if it was cancelled in time. */
static char *dup_findings(LvTrace *trace, double cancel_at) {
  g_autoptr(LvHeadway) headway = lv_headway_new();
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GError) error = NULL;
  lv_headway_attach(headway, cancellable);
  Watch watch = {headway, cancellable, cancel_at, false};
  GThread *thread = g_thread_new("watch", watch_headway, &watch);
  LvFindings *findings = lv_findings_new(trace, cancellable, &error);
  g_atomic_int_set(&watch.is_over, true);
  g_thread_join(thread);
  if (!findings) {
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    return NULL;
  }
  g_assert_cmpfloat(lv_headway_fraction(headway), >, 0);
  return dup_summaries(findings);
}

static void test_cancelled_work_can_be_retried(void) {
  g_autoptr(LvTrace) untouched = make_run();
  g_autofree char *expected = dup_findings(untouched, 1);
  unsigned n_cancelled = 0;
  for (int i = 0; i < N_TRIES; i += STRIDE) {
    g_autoptr(LvTrace) trace = make_run();
    g_autofree char *first = dup_findings(trace, 0.8 * i / N_TRIES);
    n_cancelled += first == NULL;
    g_autofree char *second = dup_findings(trace, 1);
    g_assert_cmpstr(second, ==, expected);
  }
  g_assert_cmpuint(n_cancelled, >, 0);
}

static void *find(void *trace, GCancellable *cancellable, GError **error) {
  return lv_findings_new(trace, cancellable, error);
}

/* With a full disk, and `spare` bytes of memory. NULL if that is too little. */
static char *dup_findings_within(LvTrace *trace, uint64_t spare) {
  const uint64_t n_used = lv_memory_limit() / 3 - lv_scratch_private_room();
  const uint64_t ballast = lv_memory_limit() / 4 * 3 - n_used - spare;
  struct rlimit files;
  getrlimit(RLIMIT_FSIZE, &files);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, files.rlim_max});
  lv_scratch_claim(ballast, true);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GError) error = NULL;
  LvFindings *findings =
      lv_work_run(find, trace, (GDestroyNotify)lv_findings_free, cancellable, &error);
  lv_scratch_release(ballast);
  setrlimit(RLIMIT_FSIZE, &files);
  g_assert_false(g_cancellable_is_cancelled(cancellable));
  if (findings)
    return dup_summaries(findings);
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_NO_SPACE);
  return NULL;
}

static void test_work_without_room_can_be_retried(void) {
  g_autoptr(LvTrace) untouched = make_run();
  g_autofree char *expected = dup_findings(untouched, 1);
  const uint64_t room = lv_scratch_private_room();
  unsigned n_stopped = 0;
  for (uint64_t spare = 16 << 20;; spare += STRIDE << 18, n_stopped += STRIDE) {
    g_autoptr(LvTrace) trace = make_run();
    g_autofree char *first = dup_findings_within(trace, spare);
    g_autofree char *second = dup_findings(trace, 1);
    g_assert_cmpstr(second, ==, expected);
    if (first) {
      g_assert_cmpstr(first, ==, expected);
      break;
    }
  }
  g_assert_cmpuint(n_stopped, >, 10);
  g_assert_cmpuint(lv_scratch_private_room(), ==, room);
}

static void rest(size_t item, unsigned worker, void *data) {
  g_usleep(1000);
  double *fractions = data;
  fractions[item] = lv_headway_fraction(lv_headway_of(lv_work_cancellable(lv_work_current())));
}

static void *run_loops(void *data, GCancellable *cancellable, GError **error) {
  const size_t n_items = (size_t)400 * lv_parallel_n_workers();
  double *fractions = g_new0(double, n_items);
  lv_parallel_for(1, rest, fractions);
  lv_parallel_for(n_items, rest, fractions);
  g_assert_cmpfloat_with_epsilon(fractions[n_items * 3 / 4], 0.6, 0.2);
  return fractions;
}

static void test_long_loops_tell_their_headway(void) {
  g_autoptr(LvHeadway) headway = lv_headway_new();
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  lv_headway_attach(headway, cancellable);
  g_free(lv_work_run(run_loops, NULL, g_free, cancellable, NULL));
  g_assert_cmpfloat(lv_headway_fraction(headway), >=, 0.8);
}

static void test_phases_share_what_is_left(void) {
  g_autoptr(LvHeadway) headway = lv_headway_new();
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  lv_headway_attach(headway, cancellable);
  lv_phase_begin(cancellable, 0.5, 4);
  g_assert_true(lv_phase_advance(cancellable, 1));
  g_assert_cmpfloat(lv_headway_fraction(headway), ==, 0.125);
  lv_phase_begin(cancellable, 0.5, 4);
  g_cancellable_cancel(cancellable);
  g_assert_false(lv_phase_advance(cancellable, 9));
  g_assert_cmpfloat(lv_headway_fraction(headway), ==, 0.75);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/headway/long-loops-tell-their-headway", test_long_loops_tell_their_headway);
  g_test_add_func("/headway/work-without-room-can-be-retried",
                  test_work_without_room_can_be_retried);
  g_test_add_func("/headway/phases-share-what-is-left", test_phases_share_what_is_left);
  g_test_add_func("/headway/cancelled-work-can-be-retried", test_cancelled_work_can_be_retried);
  return g_test_run();
}
