#include "analysis/waiting/critical-profile.h"

#include <math.h>

#include "analysis/namesakes.h"
#include "analysis/numbering.h"
#include "analysis/radix-sort.h"
#include "analysis/useful.h"
#include "analysis/waiting/work-profile.h"
#include "model/headway.h"

#define STRETCHES_AT_ONCE 1024

typedef struct {
  _Alignas(64) LvWorkProfile profile;
  LvTickSum *work;      /* by path: on all the threads that it has read */
  GArray *shares;       /* of LvCriticalShare */
  LvNumbering *numbers; /* of the shares, by container and path */
} Worker;

typedef struct {
  const LvGraph *graph;
  const LvScope *scope;
  const LvCriticalPath *path;
  const LvUseful *useful;
  LvWorkMeter *meter;
  bool per_container;
  Worker *workers;
} Tally;

static void add_share(Worker *worker, const LvCriticalShare *part) {
  const uint32_t number = lv_numbering_pair(worker->numbers, part->container, part->path);
  if (number < worker->shares->len)
    g_array_index(worker->shares, LvCriticalShare, number).ticks += part->ticks;
  else
    g_array_append_vals(worker->shares, part, 1);
}

static void tally_stretches(size_t first, size_t end, unsigned number, void *data) {
  const Tally *tally = data;
  const LvScope *scope = tally->scope;
  Worker *worker = &tally->workers[number];
  for (size_t i = first; i < end; i++) {
    const LvStretch *stretch = &tally->path->stretches[i];
    if (!lv_scope_has_container(scope, stretch->container))
      continue;
    const uint32_t no_stop = tally->graph->first_stop[stretch->container + 1];
    const LvInterval interval = {stretch->container, no_stop, no_stop,
                                 MAX(stretch->from, scope->from), MIN(stretch->to, scope->to)};
    lv_work_meter_measure(tally->meter, &interval, &worker->profile);
    for (uint32_t k = 0; k < worker->profile.n_paths; k++) {
      const LvId path = worker->profile.paths[k];
      add_share(worker, &(LvCriticalShare){tally->per_container ? stretch->container : LV_NONE,
                                           path, worker->profile.ticks[path], 0});
    }
  }
}

static void tally_thread(size_t item, unsigned number, void *data) {
  const Tally *tally = data;
  const LvGraph *graph = tally->graph;
  const LvThread *thread = &tally->useful->threads[item];
  Worker *worker = &tally->workers[number];
  const LvSpan life = lv_active_span(graph->trace, thread->container);
  const LvTime from = MAX(life.begin, tally->scope->from);
  const LvInterval interval = {thread->container, lv_graph_seek(graph, thread->container, from),
                               graph->first_stop[thread->container + 1], from,
                               MIN(life.end, tally->scope->to)};
  lv_work_meter_measure(tally->meter, &interval, &worker->profile);
  for (uint32_t k = 0; k < worker->profile.n_paths; k++) {
    const LvId path = worker->profile.paths[k];
    /* The other threads of a rank are idle between their calls. */
    if (path != LV_EMPTY_PATH || thread->is_master)
      worker->work[path] += worker->profile.ticks[path];
  }
}

static int compare_shares(const void *first, const void *second, void *data) {
  const LvTrace *trace = data;
  const LvCriticalShare *a = first;
  const LvCriticalShare *b = second;
  if (a->ticks != b->ticks)
    return LV_COMPARE(b->ticks, a->ticks);
  if (a->container != b->container)
    return LV_COMPARE(trace->containers[a->container].position,
                      trace->containers[b->container].position);
  return lv_namesakes_compare(trace, a->path, b->path);
}

static uint64_t key_of_share(const void *share, void *trace) {
  return lv_sort_key_of_ticks(((const LvCriticalShare *)share)->ticks);
}

static GArray *list_shares(const Tally *tally, LvTrace *trace, unsigned n_workers) {
  Worker *first = tally->workers;
  for (const Worker *other = first + 1; other < first + n_workers; other++)
    for (guint i = 0; i < other->shares->len; i++)
      add_share(first, &g_array_index(other->shares, LvCriticalShare, i));
  lv_sort_by_key(first->shares->data, first->shares->len, sizeof(LvCriticalShare), key_of_share,
                 compare_shares, trace);
  return g_array_ref(first->shares);
}

static void find_imbalance(const Tally *tally, GArray *list, unsigned n_workers) {
  LvCriticalShare *shares = (LvCriticalShare *)list->data;
  g_autofree LvTime *on_path = g_new0(LvTime, tally->graph->trace->n_paths);
  for (guint i = 0; i < list->len; i++)
    on_path[shares[i].path] += shares[i].ticks;
  for (guint i = 0; i < list->len; i++) {
    LvTickSum work = 0;
    for (unsigned k = 0; k < n_workers; k++)
      work += tally->workers[k].work[shares[i].path];
    const long double mean = (long double)work / MAX(tally->useful->n_threads, 1);
    shares[i].imbalance = llroundl(MAX(0, 1 - mean / on_path[shares[i].path]) * shares[i].ticks);
  }
}

GArray *lv_critical_profile_list(LvTrace *trace, const LvScope *scope, bool per_container,
                                 GCancellable *cancellable, GError **error) {
  const LvWaitStates *waits = lv_wait_states_get(trace, cancellable, error);
  const LvCriticalPath *path = waits ? lv_critical_path_get(trace, cancellable, error) : NULL;
  if (!path)
    return NULL;
  g_auto(LvScope) whole = lv_scope_whole(trace);
  g_autoptr(LvUseful) useful = lv_useful_new(trace, &whole);
  g_autoptr(LvWorkMeter) meter = lv_work_meter_new(waits);
  const unsigned n_workers = lv_parallel_n_workers();
  Worker *workers = g_aligned_alloc(n_workers, sizeof(Worker), _Alignof(Worker));
  for (unsigned i = 0; i < n_workers; i++) {
    lv_work_profile_init(&workers[i].profile, trace);
    workers[i].work = g_new0(LvTickSum, trace->n_paths);
    workers[i].shares = g_array_new(FALSE, FALSE, sizeof(LvCriticalShare));
    workers[i].numbers = lv_numbering_new();
  }
  Tally tally = {waits->graph, scope, path, useful, meter, per_container, workers};
  lv_phase_for_ranges(cancellable, 0.3, path->n_stretches, STRETCHES_AT_ONCE, tally_stretches,
                      &tally);
  lv_phase_for(cancellable, 0.3, useful->n_threads, tally_thread, &tally);

  GArray *list = NULL;
  if (!g_cancellable_set_error_if_cancelled(cancellable, error)) {
    list = list_shares(&tally, trace, n_workers);
    find_imbalance(&tally, list, n_workers);
  }
  for (unsigned i = 0; i < n_workers; i++) {
    lv_work_profile_clear(&workers[i].profile);
    g_free(workers[i].work);
    g_array_unref(workers[i].shares);
    lv_numbering_free(workers[i].numbers);
  }
  g_aligned_free(workers);
  return list;
}
