#include "retime-private.h"

#include "headway.h"
#include "process.h"
#include "scratch.h"
#include "summaries.h"
#include "time-sum.h"

static const LvTimeExtent NO_EXTENT = {INT64_MAX, INT64_MIN};

typedef struct {
  LvRetime *retime;
  LvScratchList *lists; /* for each worker */
} Listing;

static void list_knots(size_t container, unsigned worker, void *data) {
  const Listing *listing = data;
  LvRetime *retime = listing->retime;
  LvScratchList list = {listing->lists[worker].items,
                        0}; /* apart, since all workers write theirs */
  if (lv_phase_advance(retime->cancellable, 1))
    retime->retiming->list_knots((LvId)container, &list, retime->retiming->data);
  listing->lists[worker] = list;
  retime->leaders[container] = list.n_items > 0 ? (LvId)container : LV_NONE;
  if (list.n_items == 0)
    return;
  LvKnot *kept = lv_scratch_new(LvKnot, list.n_items);
  memcpy(kept, list.items, list.n_items * sizeof *kept);
  retime->warps[container] = (LvTimeWarp){kept, (uint32_t)list.n_items, 0};
}

static void gather_knots(LvRetime *retime) {
  g_autofree LvScratchList *lists = g_new0(LvScratchList, lv_parallel_n_workers());
  lv_phase_begin(retime->cancellable, 0.05, retime->old->n_containers);
  lv_parallel_for(retime->old->n_containers, list_knots, &(Listing){retime, lists});
  for (unsigned i = 0; i < lv_parallel_n_workers(); i++)
    lv_scratch_list_clear(&lists[i]);
}

/* A process follows its first thread with knots, and all else its parent. */
static void choose_leaders(LvRetime *retime) {
  const LvTrace *old = retime->old;
  LvId *leaders = retime->leaders;
  for (uint32_t position = 0; position < old->n_containers; position++) {
    const LvId id = old->preorder[position];
    const LvId process = leaders[id] == id ? lv_container_process(old, id) : id;
    if (leaders[process] == LV_NONE)
      leaders[process] = leaders[id];
  }
  for (LvId id = LV_ROOT + 1; id < old->n_containers; id++) {
    if (leaders[id] == LV_NONE && old->containers[id].parent != LV_ROOT)
      leaders[id] = leaders[old->containers[id].parent];
    if (leaders[id] != LV_NONE)
      retime->warps[id] = retime->warps[leaders[id]];
  }
}

/* The trace keeps its margins around what has moved. */
static LvTimeExtent with_margins(const LvTrace *old, LvTimeExtent was, LvTimeExtent becomes) {
  if (was.start > was.end)
    return (LvTimeExtent){old->info.start, old->info.end};
  return (LvTimeExtent){lv_time_add(becomes.start, -MAX(0, was.start - old->info.start)),
                        lv_time_add(becomes.end, MAX(0, old->info.end - was.end))};
}

/* A knot at the trace's very end says where that goes, even if no record lies there. */
static void cover_last_knots(const LvRetime *retime, LvRetimeWorker *worker) {
  for (LvId id = 0; id < retime->old->n_containers; id++) {
    if (retime->leaders[id] != id)
      continue;
    const LvKnot *last = &retime->warps[id].knots[retime->warps[id].n_knots - 1];
    if (last->was == retime->old->info.end)
      lv_retime_cover(worker, last->was, last->becomes);
  }
}

static void scale_the_rest(LvRetime *retime, LvKnot *knots) {
  const LvTrace *old = retime->old;
  LvRetimeWorker moved = {.old_extent = NO_EXTENT, .new_extent = NO_EXTENT};
  for (LvId id = 0; id < old->n_tracks; id++) {
    const LvTrack *track = &old->tracks[id];
    if (track->kind != LV_KIND_STATE || retime->leaders[track->container] == LV_NONE)
      continue;
    LvTimeWarp warp = retime->warps[track->container];
    const LvSeries series = lv_track_series(old, track);
    const LvTime first = series.blocks[0].start;
    const LvTime last = lv_series_get(&series, series.n_rows - 1, 0);
    lv_retime_cover(&moved, first, lv_time_warp_time(&warp, first, LV_WARP_EARLY));
    lv_retime_cover(&moved, last, lv_time_warp_time(&warp, last, LV_WARP_LATE));
  }
  cover_last_knots(retime, &moved);
  const LvTimeExtent run = with_margins(old, moved.old_extent, moved.new_extent);
  knots[0] = (LvKnot){old->info.start, run.start, LV_NONE};
  knots[1] = (LvKnot){old->info.end, run.end, LV_NONE};
  for (LvId id = 0; id < old->n_containers; id++)
    if (retime->leaders[id] == LV_NONE)
      retime->warps[id] = (LvTimeWarp){knots, 2, 0};
}

/* What lasted from the trace's start, or to its end, still does; and parents still outlive their
 * children. Only a container that has moved has a say in the trace's extent. */
static void move_lifetimes(LvRetime *retime) {
  const LvTrace *old = retime->old;
  LvContainer *containers =
      (LvContainer *)(lv_store_base(retime->store) + retime->header->containers.items);
  LvRetimeWorker *all = &retime->workers[0];
  for (LvId id = 0; id < old->n_containers; id++) {
    const LvContainer *was = &old->containers[id];
    containers[id].start = lv_time_warp_time(&retime->warps[id], was->start, LV_WARP_EARLY);
    containers[id].end = lv_time_warp_time(&retime->warps[id], was->end, LV_WARP_LATE);
    if (retime->leaders[id] != LV_NONE && was->start > old->info.start)
      lv_retime_cover(all, was->start, containers[id].start);
    if (retime->leaders[id] != LV_NONE && was->end < old->info.end)
      lv_retime_cover(all, was->end, containers[id].end);
  }
  for (unsigned i = 1; i < lv_parallel_n_workers(); i++) {
    const LvRetimeWorker *worker = &retime->workers[i];
    if (worker->old_extent.start > worker->old_extent.end)
      continue;
    lv_retime_cover(all, worker->old_extent.start, worker->new_extent.start);
    lv_retime_cover(all, worker->old_extent.end, worker->new_extent.end);
  }
  cover_last_knots(retime, all);
  const LvTimeExtent run = with_margins(old, all->old_extent, all->new_extent);
  retime->header->info.start = run.start;
  retime->header->info.end = run.end;

  for (LvId id = old->n_containers; id-- > 0;) {
    const LvContainer *was = &old->containers[id];
    LvContainer *is = &containers[id];
    is->start = was->start == old->info.start ? run.start : CLAMP(is->start, run.start, run.end);
    is->end = was->end == old->info.end ? run.end : CLAMP(is->end, run.start, run.end);
    if (id != LV_ROOT && old->containers[was->parent].start <= was->start)
      containers[was->parent].start = MIN(containers[was->parent].start, is->start);
    if (id != LV_ROOT && old->containers[was->parent].end >= was->end)
      containers[was->parent].end = MAX(containers[was->parent].end, is->end);
  }
}

static void recount_clock_problem(LvRetime *retime) {
  LvStoredTable *table = &retime->header->problems;
  LvProblem *problems = (LvProblem *)(lv_store_base(retime->store) + table->items);
  uint32_t n_kept = 0;
  for (uint32_t i = 0; i < table->n_items; i++) {
    if (g_str_equal(lv_trace_string(retime->old, problems[i].kind), "clock_skew"))
      problems[i].count = retime->header->info.links[LV_LINK_MESSAGE].n_backward;
    if (problems[i].count > 0)
      problems[n_kept++] = problems[i];
  }
  table->n_items = n_kept;
}

static bool fill_store(LvRetime *retime, GError **error) {
  LvKnot whole_run[2];
  gather_knots(retime);
  choose_leaders(retime);
  if (retime->retiming->scales_the_rest)
    scale_the_rest(retime, whole_run);
  lv_retime_copy_definitions(retime);
  lv_retime_states_and_events(retime);
  lv_retime_operations(retime);
  for (int link_class = 0; link_class < LV_N_LINK_CLASSES; link_class++)
    lv_retime_links(retime, (LvLinkClass)link_class);
  move_lifetimes(retime);
  lv_retime_counters(retime);
  if (g_cancellable_set_error_if_cancelled(retime->cancellable, error))
    return false;
  lv_summaries_build(retime->store);
  recount_clock_problem(retime);
  return true;
}

LvTrace *lv_trace_retime(LvTrace *trace, const LvRetiming *retiming, GCancellable *cancellable,
                         GError **error) {
  g_autoptr(LvStore) store = lv_store_new(error);
  if (!store)
    return NULL;
  const unsigned n_workers = lv_parallel_n_workers();
  g_autofree LvTimeWarp *warps = g_new0(LvTimeWarp, trace->n_containers);
  g_autofree LvId *leaders = g_new(LvId, trace->n_containers);
  LvRetime retime = {
      .old = trace,
      .retiming = retiming,
      .cancellable = cancellable,
      .store = store,
      .header =
          (LvTraceHeader *)(lv_store_base(store) + lv_store_alloc(store, sizeof(LvTraceHeader))),
      .warps = warps,
      .leaders = leaders,
      .workers = g_aligned_alloc(n_workers, sizeof(LvRetimeWorker), _Alignof(LvRetimeWorker))};
  for (unsigned i = 0; i < n_workers; i++)
    retime.workers[i] = (LvRetimeWorker){lv_slab_new(store), NO_EXTENT, NO_EXTENT,
                                         g_new0(LvRetimeCursor, trace->n_containers)};
  const bool is_filled = fill_store(&retime, error);

  for (LvId id = 0; id < trace->n_containers; id++)
    if (leaders[id] == id)
      lv_scratch_free(warps[id].knots);
  for (unsigned i = 0; i < n_workers; i++)
    g_free(retime.workers[i].cursors);
  g_aligned_free(retime.workers);
  return is_filled ? lv_trace_open(g_steal_pointer(&store), trace->file, error) : NULL;
}
