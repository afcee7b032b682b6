/* The parts of meetings that a trace records: collectives, and the forks, joins and barriers of
 * thread teams. */
#include "analysis/waiting/graph-draft.h"
#include "model/headway.h"
#include "model/records.h"

typedef struct {
  LvGraphDraft *draft;
  GHashTable *ranks;    /* by group and container; plus 1 */
  uint64_t *first_part; /* by container */
} Binder;

/* A team that a thread is in, from one stop to another. */
typedef struct {
  LvId group;
  uint32_t first_stop;
  uint32_t last_stop;
} Membership;

/* The work on one container's tracks. */
typedef struct {
  const Binder *binder;
  LvId container;
  LvPart *part; /* the next */
  uint32_t cursor;
  LvId group; /* the last that was asked for, and the rank in it */
  uint32_t rank;
  Membership *teams;
  uint64_t n_teams;
} Walk;

static const LvMeetingKind KIND_OF_PATTERN[] = {
    [LV_COLLECTIVE_OTHER] = LV_MEETING_OTHER,
    [LV_COLLECTIVE_BARRIER] = LV_MEETING_BARRIER,
    [LV_COLLECTIVE_ALL_TO_ALL] = LV_MEETING_ALL_TO_ALL,
    [LV_COLLECTIVE_ONE_TO_ALL] = LV_MEETING_ONE_TO_ALL,
    [LV_COLLECTIVE_ALL_TO_ONE] = LV_MEETING_ALL_TO_ONE,
    [LV_COLLECTIVE_SCAN] = LV_MEETING_SCAN,
};

void lv_draft_anchor_teams(LvGraphDraft *draft) {
  const LvTrace *trace = draft->trace;
  for (const LvTrack *track = trace->tracks; track < trace->tracks + trace->n_tracks; track++) {
    const LvSeries series = lv_track_series(trace, track);
    if (track->kind != LV_KIND_COLLECTIVE ||
        lv_collective_get(&series, 0).pattern < LV_COLLECTIVE_TEAM)
      continue;
    for (uint64_t row = 0; row < series.n_rows; row++) {
      const LvCollective span = lv_collective_get(&series, row);
      if (span.group == LV_NONE)
        continue;
      lv_draft_add_anchor(draft, span.caller, span.begun);
      lv_draft_add_anchor(draft, span.caller, span.done);
    }
  }
}

static void *rank_key(LvId group, LvId container) {
  /* The table hashes only the low half. */
  return GSIZE_TO_POINTER((uint64_t)group << 32 | (uint32_t)(container + group * 0x9e3779b1U));
}

static GHashTable *index_ranks(const LvTrace *trace) {
  GHashTable *ranks = g_hash_table_new(NULL, NULL);
  for (LvId group = 0; group < trace->n_groups; group++) {
    const LvId *members = lv_group_members(trace, &trace->groups[group]);
    for (uint32_t rank = 0; rank < trace->groups[group].n_members; rank++)
      g_hash_table_insert(ranks, rank_key(group, members[rank]), GUINT_TO_POINTER(rank + 1));
  }
  return ranks;
}

static uint32_t rank_in(Walk *walk, LvId group) {
  const LvContainer *containers = walk->binder->draft->trace->containers;
  if (group == walk->group)
    return walk->rank;
  uint32_t found = 0;
  for (LvId id = walk->container; id != LV_NONE && found == 0; id = containers[id].parent)
    found = GPOINTER_TO_UINT(g_hash_table_lookup(walk->binder->ranks, rank_key(group, id)));
  walk->group = group;
  return walk->rank = found > 0 ? found - 1 : containers[walk->container].position;
}

static uint32_t locate(Walk *walk, LvId caller, LvMoment moment) {
  const uint32_t stop = lv_draft_locate(walk->binder->draft, caller, moment, &walk->cursor);
  if (stop == LV_NONE)
    lv_draft_add_anchor(walk->binder->draft, caller, moment);
  return stop;
}

static LvPart *add_part(Walk *walk, LvId group, LvSequence sequence, uint32_t instance,
                        uint32_t stop, LvMeetingKind kind) {
  *walk->part = (LvPart){
      group * LV_N_SEQUENCES + sequence, instance, rank_in(walk, group), stop, stop, kind, 0};
  return walk->part++;
}

static void add_collective(Walk *walk, const LvCollective *record, uint32_t first, uint32_t last) {
  LvGraphDraft *draft = walk->binder->draft;
  const LvCallKind call = draft->stops[first].call;
  /* Those two meet by name, however many records they hold. */
  if (call == LV_CALL_INIT || call == LV_CALL_FINALIZE)
    return;
  /* A fence or the opening of a file may be recorded as a barrier, but is none. */
  const bool is_other = call == LV_CALL_OTHER_MPI || call == LV_CALL_COMMUNICATOR;
  LvPart *part = add_part(walk, record->group, LV_SEQUENCE_COLLECTIVES, record->instance, first,
                          is_other ? LV_MEETING_OTHER : KIND_OF_PATTERN[record->pattern]);
  if (draft->stops[first].container == draft->stops[last].container)
    part->last_stop = MAX(first, last);
  const bool is_root = record->root == walk->container || record->root == record->caller;
  part->flags = (is_root ? LV_PART_IS_ROOT : 0) | (record->sent == 0 ? LV_PART_SENDS_NOTHING : 0) |
                (record->received == 0 ? LV_PART_RECEIVES_NOTHING : 0);
  lv_draft_mark(draft, first, LV_MARK_IS_RECORDED);
}

static void add_team(Walk *walk, const LvCollective *record, uint32_t first, uint32_t last) {
  const uint8_t flags = record->pattern == LV_COLLECTIVE_FORK ? LV_PART_IS_ROOT : 0;
  add_part(walk, record->group, LV_SEQUENCE_FORKS, record->instance, first, LV_MEETING_FORK)
      ->flags = flags;
  add_part(walk, record->group, LV_SEQUENCE_JOINS, record->instance, last, LV_MEETING_JOIN)->flags =
      flags;
  if (record->pattern == LV_COLLECTIVE_TEAM)
    walk->teams[walk->n_teams++] = (Membership){record->group, first, last};
}

static void bind_track(Walk *walk, const LvSeries *series) {
  for (uint64_t row = 0; row < series->n_rows; row++) {
    const LvCollective record = lv_collective_get(series, row);
    if (record.group == LV_NONE)
      continue;
    const uint32_t first = locate(walk, record.caller, record.begun);
    const uint32_t last = locate(walk, record.caller, record.done);
    if (first == LV_NONE || last == LV_NONE)
      continue;
    if (record.pattern < LV_COLLECTIVE_TEAM)
      add_collective(walk, &record, first, last);
    else
      add_team(walk, &record, first, last);
  }
}

/* A barrier belongs to the innermost team. The teams are in order of their beginnings; those that
 * are open are kept as a stack at the front of the same array. */
static void bind_barriers(Walk *walk) {
  LvGraphDraft *draft = walk->binder->draft;
  g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
  uint64_t depth = 0;
  uint64_t next = 0;
  for (uint32_t stop = draft->first_stop[walk->container];
       stop < draft->first_stop[walk->container + 1]; stop++) {
    if (draft->stops[stop].call != LV_CALL_OMP_BARRIER || !lv_draft_ends_barrier(draft, stop))
      continue;
    while (next < walk->n_teams && walk->teams[next].first_stop <= stop)
      walk->teams[depth++] = walk->teams[next++];
    while (depth > 0 && walk->teams[depth - 1].last_stop < stop)
      depth--;
    if (depth == 0)
      continue;
    const LvId group = walk->teams[depth - 1].group;
    const uint32_t instance =
        GPOINTER_TO_UINT(g_hash_table_lookup(counts, GUINT_TO_POINTER(group)));
    g_hash_table_insert(counts, GUINT_TO_POINTER(group), GUINT_TO_POINTER(instance + 1));
    add_part(walk, group, LV_SEQUENCE_BARRIERS, instance, stop, LV_MEETING_OMP_BARRIER);
    lv_draft_mark(draft, stop, LV_MARK_IS_RECORDED);
  }
}

static uint64_t count_rows(const LvTrace *trace, LvId container, bool of_teams) {
  const LvTrack *tracks = trace->tracks + trace->containers[container].first_track;
  uint64_t count = 0;
  for (uint32_t i = 0; i < trace->containers[container].n_tracks; i++) {
    const LvSeries series = lv_track_series(trace, &tracks[i]);
    if (tracks[i].kind == LV_KIND_COLLECTIVE &&
        (lv_collective_get(&series, 0).pattern >= LV_COLLECTIVE_TEAM) == of_teams)
      count += series.n_rows;
  }
  return count;
}

static void bind_container(size_t container, unsigned worker, void *data) {
  const Binder *binder = data;
  LvGraphDraft *draft = binder->draft;
  const LvTrace *trace = draft->trace;
  const LvPart *end = draft->parts + binder->first_part[container + 1];
  Walk walk = {binder, (LvId)container, draft->parts + binder->first_part[container],
               .group = LV_NONE};
  if (walk.part == end)
    return;
  const uint64_t n_teams = count_rows(trace, walk.container, true);
  lv_autoscratch Membership *teams = n_teams > 0 ? lv_scratch_new(Membership, n_teams) : NULL;
  walk.teams = teams;
  const LvTrack *tracks = trace->tracks + trace->containers[container].first_track;
  for (uint32_t i = 0; i < trace->containers[container].n_tracks; i++) {
    const LvSeries series = lv_track_series(trace, &tracks[i]);
    if (tracks[i].kind == LV_KIND_COLLECTIVE)
      bind_track(&walk, &series);
  }
  if (walk.n_teams > 0)
    bind_barriers(&walk);
  for (; walk.part < end; walk.part++)
    walk.part->sequence = LV_NONE;
}

static uint64_t most_parts(const LvGraphDraft *draft, LvId container) {
  const uint64_t n_teams = count_rows(draft->trace, container, true);
  uint64_t count = count_rows(draft->trace, container, false) + 2 * n_teams;
  for (uint32_t stop = draft->first_stop[container];
       n_teams > 0 && stop < draft->first_stop[container + 1]; stop++)
    count += draft->stops[stop].call == LV_CALL_OMP_BARRIER;
  return count;
}

void lv_draft_bind_records(LvGraphDraft *draft) {
  const LvTrace *trace = draft->trace;
  g_autoptr(GHashTable) ranks = index_ranks(trace);
  g_autofree uint64_t *first_part = g_new0(uint64_t, trace->n_containers + 1);
  for (LvId id = 0; id < trace->n_containers; id++)
    first_part[id + 1] = first_part[id] + most_parts(draft, id);
  lv_scratch_free(draft->parts);
  draft->n_parts = first_part[trace->n_containers];
  draft->n_sequences = trace->n_groups * LV_N_SEQUENCES;
  draft->parts = lv_scratch_new(LvPart, draft->n_parts + draft->n_meeting_stops + draft->n_starts);
  lv_phase_for(draft->cancellable, 0.01, trace->n_containers, bind_container,
               &(Binder){draft, ranks, first_part});
}
