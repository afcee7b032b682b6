/* Infers the OpenMP teams that no record lists, as in traces made through OMPT. The team is taken
 * to be all such threads of a process, unless counts or times contradict that. */
#include "analysis/waiting/graph-draft.h"
#include "model/process.h"
#include "model/records.h"
#include "model/state-track.h"

/* The parts of one sequence, thread by thread. */
typedef struct {
  LvPart *parts;
  uint64_t n_parts;
  uint32_t n_threads;
  uint32_t n_instances;
} Tally;

/* A thread's part in a parallel region. */
static bool is_implicit_task(const LvTrace *trace, LvId path) {
  const char *name = lv_path_name(trace, path);
  return g_str_equal(name, "OpenMP implicit task") || g_str_equal(name, "!$omp implicit_task");
}

/* The track of a thread that forks teams without saying who is in them, or NULL. */
static const LvTrack *find_unlisted_teams(const LvTrace *trace, LvId container) {
  const LvTrack *tracks = trace->tracks + trace->containers[container].first_track;
  for (uint32_t i = 0; i < trace->containers[container].n_tracks; i++) {
    if (tracks[i].kind != LV_KIND_COLLECTIVE)
      continue;
    const LvSeries series = lv_track_series(trace, &tracks[i]);
    const LvCollective first = lv_collective_get(&series, 0);
    if (first.pattern == LV_COLLECTIVE_TEAM && first.group == LV_NONE)
      return &tracks[i];
  }
  return NULL;
}

static void add_start(LvGraphDraft *draft, LvId container, LvMoment moment) {
  draft->starts[draft->n_starts++] = (LvAnchor){moment, container};
}

static void list_starts(LvGraphDraft *draft, LvId container, const bool *is_task) {
  const LvTrace *trace = draft->trace;
  const LvTrack *teams = find_unlisted_teams(trace, container);
  const LvSeries series = lv_track_series(
      trace, teams ? teams : &trace->tracks[trace->containers[container].main_track]);
  LvMoment now = {INT64_MIN, 0};
  for (uint64_t row = 0; row < series.n_rows; row++) {
    if (teams) {
      add_start(draft, container, lv_collective_get(&series, row).begun);
      continue;
    }
    const LvTime time = lv_series_get(&series, row, LV_STATE_TIME);
    const int64_t code = lv_series_get(&series, row, LV_STATE_CODE);
    now = lv_moment_after(now, time);
    if (lv_code_enters(code) && is_task[lv_code_path(code)])
      add_start(draft, container, now);
  }
}

void lv_draft_anchor_implicit_tasks(LvGraphDraft *draft) {
  const LvTrace *trace = draft->trace;
  g_autofree bool *has_master = g_new0(bool, trace->n_containers);
  uint64_t most_starts = 0;
  for (LvId id = 1; id < trace->n_containers; id++)
    has_master[trace->containers[id].parent] |= find_unlisted_teams(trace, id) != NULL;
  for (const LvTrack *track = trace->tracks; track < trace->tracks + trace->n_tracks; track++)
    if (track->container != LV_ROOT && has_master[trace->containers[track->container].parent])
      most_starts += track->series.n_rows;
  if (most_starts == 0)
    return;
  g_autofree bool *is_task = g_new0(bool, trace->n_paths);
  for (LvId path = 1; path < trace->n_paths; path++)
    is_task[path] = is_implicit_task(trace, path);
  draft->starts = lv_scratch_new(LvAnchor, most_starts);
  for (uint32_t position = 1; position < trace->n_containers; position++) {
    const LvContainer *container = &trace->containers[trace->preorder[position]];
    if (has_master[container->parent] && container->main_track != LV_NONE)
      list_starts(draft, trace->preorder[position], is_task);
  }
  lv_scratch_free(draft->anchors);
  draft->anchors = lv_scratch_new(LvAnchor, draft->most_anchors += draft->n_starts);
  for (uint64_t i = 0; i < draft->n_starts; i++)
    lv_draft_add_anchor(draft, draft->starts[i].container, draft->starts[i].moment);
}

static void add_part(const LvGraphDraft *draft, Tally *tally, uint32_t stop, LvMeetingKind kind,
                     uint8_t flags) {
  const uint32_t rank = draft->trace->containers[draft->stops[stop].container].position;
  const LvPart *last = tally->n_parts > 0 ? &tally->parts[tally->n_parts - 1] : NULL;
  const uint32_t instance = last && last->rank == rank ? last->instance + 1 : 0;
  tally->n_threads += instance == 0;
  tally->n_instances = MAX(tally->n_instances, instance + 1);
  tally->parts[tally->n_parts++] =
      (LvPart){draft->n_sequences, instance, rank, stop, stop, kind, flags | LV_PART_IS_INFERRED};
}

/* Keeps the parts if each thread has one in each instance, and none ends before a needed one has
 * begun. The threads of a process share a clock. */
static bool keep_if_consistent(LvGraphDraft *draft, const Tally *tally) {
  if (tally->n_threads < 2 || tally->n_parts != (uint64_t)tally->n_threads * tally->n_instances)
    return false;
  for (uint32_t instance = 0; instance < tally->n_instances; instance++) {
    LvSpan shared = {INT64_MIN, INT64_MAX};
    for (uint64_t i = instance; i < tally->n_parts; i += tally->n_instances) {
      const LvPart *part = &tally->parts[i];
      if (part->kind == LV_MEETING_OMP_BARRIER || part->flags & LV_PART_IS_ROOT)
        shared.begin = MAX(shared.begin, draft->spans[part->first_stop].begin);
      shared.end = MIN(shared.end, draft->spans[part->first_stop].end);
    }
    if (shared.end < shared.begin)
      return false;
  }
  draft->n_parts += tally->n_parts;
  draft->n_sequences++;
  return true;
}

static void infer_barriers(LvGraphDraft *draft, LvId process) {
  const LvContainer *containers = draft->trace->containers;
  Tally tally = {.parts = draft->parts + draft->n_parts};
  bool are_threads = true;
  for (LvId id = containers[process].first_child; id != LV_NONE; id = containers[id].next_sibling) {
    const uint64_t n_parts = tally.n_parts;
    for (uint32_t stop = draft->first_stop[id]; stop < draft->first_stop[id + 1]; stop++)
      if (draft->stops[stop].call == LV_CALL_OMP_BARRIER &&
          !(draft->marks[stop] & LV_MARK_IS_RECORDED) && lv_draft_ends_barrier(draft, stop))
        add_part(draft, &tally, stop, LV_MEETING_OMP_BARRIER, 0);
    are_threads &= tally.n_parts == n_parts || lv_container_process(draft->trace, id) == process;
  }
  if (tally.n_parts > 0 && !(are_threads && keep_if_consistent(draft, &tally)))
    lv_draft_doubt(draft, LV_GAP_TEAMS, tally.n_parts, LV_MEETING_OMP_BARRIER);
}

/* Returns the first start of the next process. */
static const LvAnchor *infer_forks(LvGraphDraft *draft, const LvAnchor *start) {
  const LvTrace *trace = draft->trace;
  const LvId process = trace->containers[start->container].parent;
  Tally tally = {.parts = draft->parts + draft->n_parts};
  uint64_t n_forks = 0;
  uint32_t cursor = 0;
  for (; start < draft->starts + draft->n_starts &&
         trace->containers[start->container].parent == process;
       start++) {
    const bool forks = find_unlisted_teams(trace, start->container) != NULL;
    add_part(draft, &tally, lv_draft_locate(draft, start->container, start->moment, &cursor),
             LV_MEETING_FORK, forks ? LV_PART_IS_ROOT : 0);
    n_forks += forks;
  }
  if (n_forks == tally.n_instances)
    keep_if_consistent(draft, &tally);
  return start;
}

static bool has_barriers(const LvGraphDraft *draft) {
  return memchr(draft->call_of_path, LV_CALL_OMP_BARRIER, draft->trace->n_paths) != NULL;
}

void lv_draft_infer_teams(LvGraphDraft *draft) {
  for (uint64_t i = 0; i < draft->n_starts;)
    i = (uint64_t)(infer_forks(draft, draft->starts + i) - draft->starts);
  if (has_barriers(draft))
    for (LvId id = 0; id < draft->trace->n_containers; id++)
      infer_barriers(draft, id);
}
