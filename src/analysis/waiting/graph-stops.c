/* Finds each thread's stops: one pass counts them, so that a second can write them in place. */
#include "analysis/waiting/graph-draft.h"
#include "model/headway.h"
#include "model/scratch-sort.h"
#include "model/state-track.h"

#define BLOCKS_PER_CHECK 1024

typedef struct {
  LvGraphDraft *draft;
  LvId *stop_path;        /* for each path: that of the stop it lies in, or LV_NONE */
  uint64_t *first_anchor; /* for each container */
} Finder;

typedef struct {
  LvGraphDraft *draft;
  LvId container;
  const LvAnchor *anchor;
  const LvAnchor *anchors_end;
  uint32_t next; /* stop */
  uint32_t n_meeting_stops;
} Walk;

void lv_draft_add_anchor(LvGraphDraft *draft, LvId container, LvMoment moment) {
  draft->anchors[__atomic_fetch_add(&draft->n_anchors, 1, __ATOMIC_RELAXED)] =
      (LvAnchor){moment, container};
}

static int compare_moments(LvMoment a, LvMoment b) {
  return a.time != b.time ? LV_COMPARE(a.time, b.time) : LV_COMPARE(a.tie, b.tie);
}

static int compare_anchors(const void *first, const void *second) {
  return compare_moments(((const LvAnchor *)first)->moment, ((const LvAnchor *)second)->moment);
}

/* An MPI call that holds a record is a stop, whatever its name. */
static void mark_holder(LvGraphDraft *draft, const LvAnchor *anchor) {
  const LvTrace *trace = draft->trace;
  const LvId track = trace->containers[anchor->container].main_track;
  if (track == LV_NONE)
    return;
  LvStateTrack states;
  lv_state_track_init(&states, trace, &trace->tracks[track]);
  uint64_t row = 0;
  if (lv_state_track_row_at_moment(&states, anchor->moment, &row))
    __atomic_store_n(&draft->holds_records[lv_state_track_path(&states, row)], true,
                     __ATOMIC_RELAXED);
}

static void sort_anchors(size_t container, unsigned worker, void *data) {
  const Finder *finder = data;
  LvAnchor *anchors = finder->draft->anchors + finder->first_anchor[container];
  const uint64_t count = finder->first_anchor[container + 1] - finder->first_anchor[container];
  lv_scratch_sort(anchors, count, sizeof *anchors, compare_anchors);
  for (uint64_t i = 0; i < count; i++)
    mark_holder(finder->draft, &anchors[i]);
}

static void arrange_anchors(Finder *finder) {
  LvGraphDraft *draft = finder->draft;
  uint64_t *first = finder->first_anchor;
  lv_autoscratch LvAnchor *loose = lv_scratch_new(LvAnchor, draft->n_anchors);
  memcpy(loose, draft->anchors, draft->n_anchors * sizeof *loose);
  for (uint64_t i = 0; i < draft->n_anchors; i++)
    first[loose[i].container]++;
  for (LvId id = 0; id < draft->trace->n_containers; id++)
    first[id + 1] += first[id];
  for (uint64_t i = draft->n_anchors; i-- > 0;)
    draft->anchors[--first[loose[i].container]] = loose[i];
  lv_phase_for(draft->cancellable, 0.01, draft->trace->n_containers, sort_anchors, finder);
}

/* All within an MPI call belongs to it, but within a barrier only the runtime's own states do. */
static void map_paths(Finder *finder) {
  const LvGraphDraft *draft = finder->draft;
  const LvTrace *trace = draft->trace;
  finder->stop_path[LV_EMPTY_PATH] = LV_NONE;
  for (LvId path = 1; path < trace->n_paths; path++) {
    const LvId outer = finder->stop_path[trace->paths[path].parent];
    const LvCallKind call = draft->call_of_path[path];
    const bool is_runtime = lv_path_top(trace, path)->category == LV_CATEGORY_OPENMP;
    if (outer != LV_NONE && (draft->call_of_path[outer] != LV_CALL_OMP_BARRIER || is_runtime))
      finder->stop_path[path] = outer;
    else if (call == LV_CALL_OTHER_MPI ? draft->holds_records[path] : call != LV_CALL_NONE)
      finder->stop_path[path] = path;
    else
      finder->stop_path[path] = LV_NONE;
  }
}

/* Passes the anchors before `limit`. Each moment among them that lies in no call is a point. */
static void pass_anchors(Walk *walk, LvMoment limit, bool is_in_stop, LvId path, uint32_t row,
                         bool writes) {
  for (; walk->anchor < walk->anchors_end && compare_moments(walk->anchor->moment, limit) < 0;
       walk->anchor++) {
    const LvAnchor *anchor = walk->anchor;
    if (is_in_stop || (anchor + 1 < walk->anchors_end && compare_anchors(anchor, anchor + 1) == 0))
      continue;
    if (writes) {
      walk->draft->stops[walk->next] =
          (LvStop){walk->container, path, row, row, anchor->moment.tie, .is_point = true};
      walk->draft->spans[walk->next] = (LvSpan){anchor->moment.time, anchor->moment.time};
    }
    walk->next++;
  }
}

static inline void begin_stop(Walk *walk, LvId path, uint32_t row, LvMoment now, bool enters) {
  const LvCallKind call = walk->draft->call_of_path[path];
  walk->draft->stops[walk->next] = (LvStop){
      walk->container,    path,        row, row, now.tie, .only_tests = call == LV_CALL_TEST,
      .resumes = !enters, .call = call};
  walk->draft->spans[walk->next] = (LvSpan){now.time, now.time};
  walk->n_meeting_stops += call >= LV_CALL_INIT;
}

static inline void end_stop(const Walk *walk, uint32_t row, LvMoment now) {
  walk->draft->stops[walk->next - 1].end_row = row;
  walk->draft->spans[walk->next - 1].end = now.time;
}

/* Either path is LV_NONE outside a stop. */
static inline void change_stop(Walk *walk, LvId open, LvId next, uint32_t row, LvMoment now,
                               bool enters) {
  if (open != LV_NONE)
    end_stop(walk, row, now);
  if (next != LV_NONE)
    begin_stop(walk, next, row, now, enters);
}

G_ALWAYS_INLINE static inline uint32_t walk_container(const Finder *finder, LvId container,
                                                      bool writes) {
  LvGraphDraft *draft = finder->draft;
  const LvTrace *trace = draft->trace;
  const LvId track = trace->containers[container].main_track;
  const LvSeries series =
      track == LV_NONE ? (LvSeries){0} : lv_track_series(trace, &trace->tracks[track]);
  Walk walk = {draft, container, draft->anchors + finder->first_anchor[container],
               draft->anchors + finder->first_anchor[container + 1],
               .next = writes ? draft->first_stop[container] : 0};
  const bool has_anchors = walk.anchor < walk.anchors_end;
  LvId open = LV_NONE;
  LvId path = LV_EMPTY_PATH;
  LvMoment now = {INT64_MIN, 0};
  uint32_t row = 0;
  for (uint64_t block = 0; block < series.n_blocks; block++) {
    if (block % BLOCKS_PER_CHECK == BLOCKS_PER_CHECK - 1 &&
        g_cancellable_is_cancelled(draft->cancellable))
      return walk.next;
    lv_series_prefetch(&series, block + 1);
    const LvColumn times = lv_series_column(&series, block, LV_STATE_TIME);
    const LvColumn codes = lv_series_column(&series, block, LV_STATE_CODE);
    for (unsigned i = 0, n_rows = lv_series_block_rows(&series, block); i < n_rows; i++, row++) {
      if (writes || has_anchors) {
        const LvTime time = lv_column_get(&times, i);
        now = lv_moment_after(now, time);
      }
      if (G_UNLIKELY(has_anchors))
        pass_anchors(&walk, now, open != LV_NONE, path, row - 1, writes);
      const int64_t code = lv_column_get(&codes, i);
      path = lv_code_path(code);
      const LvId next = finder->stop_path[path];
      const bool enters = lv_code_enters(code) && path == next;
      if (next == open && !enters)
        continue;
      if (writes)
        change_stop(&walk, open, next, row, now, enters);
      walk.next += next != LV_NONE;
      open = next;
    }
  }
  pass_anchors(&walk, (LvMoment){INT64_MAX, 0}, false, path, row - 1, writes);
  __atomic_fetch_add(&draft->n_meeting_stops, walk.n_meeting_stops, __ATOMIC_RELAXED);
  return walk.next;
}

static void count_stops(size_t container, unsigned worker, void *data) {
  const Finder *finder = data;
  finder->draft->first_stop[container + 1] = walk_container(finder, (LvId)container, false);
}

static void write_stops(size_t container, unsigned worker, void *data) {
  const Finder *finder = data;
  walk_container(finder, (LvId)container, true);
}

void lv_draft_find_stops(LvGraphDraft *draft) {
  const uint32_t n_containers = draft->trace->n_containers;
  g_autofree LvId *stop_path = g_new(LvId, draft->trace->n_paths);
  g_autofree uint64_t *first_anchor = g_new0(uint64_t, n_containers + 1);
  Finder finder = {draft, stop_path, first_anchor};
  if (draft->n_anchors > 0)
    arrange_anchors(&finder);
  map_paths(&finder);
  lv_phase_for(draft->cancellable, 0.03, n_containers, count_stops, &finder);
  if (g_cancellable_is_cancelled(draft->cancellable))
    return;
  for (LvId id = 0; id < n_containers; id++)
    draft->first_stop[id + 1] += draft->first_stop[id];

  LvGraph *graph = draft->graph;
  lv_scratch_free(graph->stops);
  lv_scratch_free(graph->spans);
  graph->n_stops = draft->first_stop[n_containers];
  graph->stops = draft->stops = lv_scratch_new(LvStop, graph->n_stops + 1);
  graph->spans = draft->spans = lv_scratch_new(LvSpan, graph->n_stops + 1);
  lv_scratch_free(draft->marks);
  draft->marks = lv_scratch_new(uint8_t, graph->n_stops);
  draft->n_meeting_stops = 0;
  lv_phase_for(draft->cancellable, 0.1, n_containers, write_stops, &finder);
}

bool lv_draft_ends_barrier(const LvGraphDraft *draft, uint32_t stop) {
  const LvTrace *trace = draft->trace;
  const LvStop *piece = &draft->stops[stop];
  const LvSeries steps =
      lv_track_series(trace, &trace->tracks[trace->containers[piece->container].main_track]);
  return lv_code_floor(trace->paths, lv_series_get(&steps, piece->end_row, LV_STATE_CODE)) <
         trace->paths[piece->path].depth;
}
