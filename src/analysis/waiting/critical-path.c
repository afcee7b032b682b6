#include "analysis/waiting/critical-path.h"

#include "analysis/useful.h"
#include "analysis/waiting/work-profile.h"
#include "model/memo.h"
#include "model/scratch.h"

#define STRETCHES_BETWEEN_CHECKS 4096

/* It goes back in time. */
typedef struct {
  const LvWaitStates *waits;
  const LvGraph *graph;
  uint32_t *ends;  /* by container: its stops from here on are passed, so that cycles end */
  uint32_t *inits; /* by container: its stop in MPI_Init plus 1, or 0 */
  LvId container;  /* LV_NONE at the end */
  LvTime now;
} Walk;

static void move_to(Walk *walk, uint32_t stop) {
  walk->container = walk->graph->stops[stop].container;
  walk->ends[walk->container] = MIN(walk->ends[walk->container], stop);
  walk->now = MIN(walk->now, walk->graph->spans[stop].begin);
}

static void start_at_last_thread(Walk *walk) {
  const LvTrace *trace = walk->graph->trace;
  g_auto(LvScope) whole = lv_scope_whole(trace);
  g_autoptr(LvUseful) useful = lv_useful_new(trace, &whole);
  for (uint32_t i = 0; i < useful->n_threads; i++) {
    const LvTime end = lv_active_span(trace, useful->threads[i].container).end;
    if (i == 0 || end > walk->now) {
      walk->container = useful->threads[i].container;
      walk->now = end;
    }
  }
}

static void start(Walk *walk) {
  const LvGraph *graph = walk->graph;
  uint32_t last = LV_NONE;
  for (const LvMeeting *meeting = graph->meetings; meeting < graph->meetings + graph->n_meetings;
       meeting++) {
    if (meeting->kind != LV_MEETING_INIT && meeting->kind != LV_MEETING_FINALIZE)
      continue;
    for (uint32_t i = 0; i < meeting->n_members; i++) {
      const uint32_t stop = graph->members[meeting->first_member + i].stop;
      if (meeting->kind == LV_MEETING_INIT)
        walk->inits[graph->stops[stop].container] = stop + 1;
      else if (last == LV_NONE || graph->spans[stop].begin > graph->spans[last].begin)
        last = stop;
    }
  }
  if (last != LV_NONE)
    move_to(walk, last);
  else
    start_at_last_thread(walk);
}

/* The fork on another thread that `stop` starts from, or LV_NONE. */
static uint32_t find_fork(const LvGraph *graph, uint32_t stop) {
  const LvStop *at = &graph->stops[stop];
  for (uint32_t i = at->first_tie; at->is_point && i < at[1].first_tie; i++) {
    if (graph->ties[i].role != LV_TIE_MEETS)
      continue;
    const LvMeeting *meeting = &graph->meetings[graph->ties[i].index];
    if (meeting->kind == LV_MEETING_FORK && meeting->root != LV_NONE &&
        graph->stops[meeting->root].container != at->container)
      return meeting->root;
  }
  return LV_NONE;
}

/* Goes back to what last held the thread up. Returns since when it has worked, and sets the stop
 * that let it go on, if there is one. */
static LvTime pass_work(Walk *walk, uint32_t *cause) {
  const LvGraph *graph = walk->graph;
  uint32_t *end = &walk->ends[walk->container];
  while (*end > graph->first_stop[walk->container]) {
    const uint32_t stop = --*end;
    const LvTime begin = graph->spans[stop].begin;
    const LvWait *wait = &walk->waits->of_stop[stop];
    if (stop + 1 == walk->inits[walk->container])
      return begin;
    if (lv_wait_kind_counts(wait->kind) && begin < walk->now) {
      *cause = wait->cause;
      return begin + wait->ticks;
    }
    *cause = find_fork(graph, stop);
    if (*cause != LV_NONE)
      return graph->spans[*cause].begin;
  }
  return lv_active_span(graph->trace, walk->container).begin;
}

static void free_path(void *data) {
  LvCriticalPath *path = data;
  lv_scratch_free(path->stretches);
  g_free(path);
}

static void *make_path(LvTrace *trace, GCancellable *cancellable, GError **error) {
  const LvWaitStates *waits = lv_wait_states_get(trace, cancellable, error);
  if (!waits)
    return NULL;
  const LvGraph *graph = waits->graph;
  g_autofree uint32_t *ends = g_memdup2(graph->first_stop + 1, trace->n_containers * sizeof *ends);
  g_autofree uint32_t *inits = g_new0(uint32_t, trace->n_containers);
  Walk walk = {waits, graph, ends, inits, LV_NONE, INT64_MAX};
  start(&walk);

  LvStretch *stretches = lv_scratch_new(LvStretch, (uint64_t)graph->n_stops + 1);
  size_t n = 0;
  for (size_t step = 0; walk.container != LV_NONE; step++) {
    if (step % STRETCHES_BETWEEN_CHECKS == 0 &&
        g_cancellable_set_error_if_cancelled(cancellable, error)) {
      lv_scratch_free(stretches);
      return NULL;
    }
    uint32_t cause = LV_NONE;
    const LvTime from = pass_work(&walk, &cause);
    if (from < walk.now) {
      stretches[n++] = (LvStretch){walk.container, from, walk.now};
      walk.now = from;
    }
    walk.container = LV_NONE;
    if (cause != LV_NONE)
      move_to(&walk, cause);
  }
  for (size_t i = 0; i < n / 2; i++) {
    const LvStretch later = stretches[i];
    stretches[i] = stretches[n - 1 - i];
    stretches[n - 1 - i] = later;
  }
  return g_memdup2(&(LvCriticalPath){stretches, n}, sizeof(LvCriticalPath));
}

const LvCriticalPath *lv_critical_path_get(LvTrace *trace, GCancellable *cancellable,
                                           GError **error) {
  static const LvMemo memo = {make_path, free_path};
  return lv_memo_get(&memo, trace, cancellable, error);
}
