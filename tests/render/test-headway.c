/* Long analyses tell how far they are, stop when cancelled, and can be started again. */
#include "analysis/findings/findings.h"
#include "model/headway.h"
#include "sketch.h"

#define N_RANKS 16
#define N_STEPS 2000
#define N_TRIES 20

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
  g_assert_cmpuint(findings->list->len, >, 0);
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < findings->list->len; i++)
    g_string_append(text, g_array_index(findings->list, LvFinding, i).summary);
  lv_findings_free(findings);
  return g_string_free(text, FALSE);
}

static void test_cancelled_work_can_be_retried(void) {
  g_autoptr(LvTrace) untouched = make_run();
  g_autofree char *expected = dup_findings(untouched, 1);
  unsigned n_cancelled = 0;
  for (int i = 0; i < N_TRIES; i++) {
    g_autoptr(LvTrace) trace = make_run();
    g_autofree char *first = dup_findings(trace, 0.8 * i / N_TRIES);
    n_cancelled += first == NULL;
    g_autofree char *second = dup_findings(trace, 1);
    g_assert_cmpstr(second, ==, expected);
  }
  g_assert_cmpuint(n_cancelled, >, 0);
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
  g_test_add_func("/headway/phases-share-what-is-left", test_phases_share_what_is_left);
  g_test_add_func("/headway/cancelled-work-can-be-retried", test_cancelled_work_can_be_retried);
  return g_test_run();
}
