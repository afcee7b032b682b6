#include "analysis/counters/counts.h"

#include "analysis/counters/count-walk.h"
#include "model/parallel.h"

typedef struct {
  LvCountWalk *walk;
  GArray *parts;
  GPtrArray *blocks;
  LvCounterSet fractional;
  LvCounterSet impossible;
} Worker;

typedef struct {
  const LvTrace *trace;
  const LvScope *scope;
  unsigned n_counters;
  GCancellable *cancellable;
  Worker *workers;
} Job;

static void measure_track(const Job *job, Worker *worker, const LvTrack *states) {
  const LvCounts *found =
      lv_count_walk_run(worker->walk, states, job->scope->from, job->scope->to, job->cancellable);
  worker->fractional |= found->fractional;
  worker->impossible |= found->impossible;
  long double *block = g_new(long double, found->n_parts * job->n_counters);
  g_ptr_array_add(worker->blocks, block);
  for (size_t i = 0; i < found->n_parts; i++) {
    LvCountPart part = found->parts[i];
    part.amounts =
        memcpy(block + i * job->n_counters, part.amounts, job->n_counters * sizeof *block);
    g_array_append_val(worker->parts, part);
  }
}

static void measure_container(size_t item, unsigned worker_index, void *data) {
  const Job *job = data;
  Worker *worker = &job->workers[worker_index];
  const LvContainer *container = &job->trace->containers[item];
  if (!lv_scope_has_container(job->scope, (LvId)item) ||
      g_cancellable_is_cancelled(job->cancellable) || !lv_count_walk_open(worker->walk, (LvId)item))
    return;
  for (uint32_t i = 0; i < container->n_tracks; i++) {
    const LvTrack *track = &job->trace->tracks[container->first_track + i];
    if (track->kind == LV_KIND_STATE && lv_scope_has_track(job->scope, job->trace, track))
      measure_track(job, worker, track);
  }
  if (container->main_track == LV_NONE && job->scope->type_name == LV_NONE)
    measure_track(job, worker, NULL);
}

LvCounts *lv_counts_measure(const LvTrace *trace, const LvScope *scope, const LvId *counters,
                            unsigned n_counters, GCancellable *cancellable) {
  g_return_val_if_fail(n_counters <= LV_MAX_COUNTED, NULL);
  const unsigned n_workers = lv_parallel_n_workers();
  g_autofree Worker *workers = g_new(Worker, n_workers);
  for (unsigned i = 0; i < n_workers; i++)
    workers[i] = (Worker){.walk = lv_count_walk_new(trace, counters, n_counters),
                          .parts = g_array_new(FALSE, FALSE, sizeof(LvCountPart)),
                          .blocks = g_ptr_array_new()};
  lv_parallel_for(trace->n_containers, measure_container,
                  &(Job){trace, scope, n_counters, cancellable, workers});

  g_autoptr(LvCounts) counts = g_new0(LvCounts, 1);
  GArray *parts = g_array_new(FALSE, FALSE, sizeof(LvCountPart));
  counts->blocks = g_ptr_array_new_with_free_func(g_free);
  for (Worker *worker = workers; worker < workers + n_workers; worker++) {
    counts->fractional |= worker->fractional;
    counts->impossible |= worker->impossible;
    g_array_append_vals(parts, worker->parts->data, worker->parts->len);
    g_array_unref(worker->parts);
    g_ptr_array_extend_and_steal(counts->blocks, worker->blocks);
    lv_count_walk_free(worker->walk);
  }
  counts->n_parts = parts->len;
  counts->parts = (void *)g_array_free(parts, FALSE);
  return g_cancellable_is_cancelled(cancellable) ? NULL : g_steal_pointer(&counts);
}

void lv_counts_free(LvCounts *counts) {
  g_free(counts->parts);
  g_ptr_array_unref(counts->blocks);
  g_free(counts);
}
