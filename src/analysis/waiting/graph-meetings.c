/* Gathers the parts of each instance into a meeting, and settles who depends on whom. */
#include "analysis/waiting/graph-draft.h"
#include "model/process.h"

typedef struct {
  LvGraphDraft *draft;
  LvMeeting *meetings;
  LvMember *members;
  uint32_t n_members;
  bool is_ragged;     /* in this sequence, some members have more parts than others */
  bool is_misaligned; /* and its times have shown that the k-th parts do not belong together */
} Maker;

/* The parts of one instance, in order of rank. */
typedef struct {
  LvPart *parts;
  uint32_t n_parts;
  LvMeetingKind kind;
  const LvPart *root;
  LvTime last_begin;
  LvTime first_end;
  bool has_data; /* some part sends */
} Instance;

LvMeetingKind lv_meeting_kind_of_call(LvCallKind call) {
  switch (call) {
  case LV_CALL_INIT:
    return LV_MEETING_INIT;
  case LV_CALL_FINALIZE:
    return LV_MEETING_FINALIZE;
  case LV_CALL_BARRIER:
    return LV_MEETING_BARRIER;
  case LV_CALL_ALL_TO_ALL:
    return LV_MEETING_ALL_TO_ALL;
  case LV_CALL_ONE_TO_ALL:
    return LV_MEETING_ONE_TO_ALL;
  case LV_CALL_ALL_TO_ONE:
    return LV_MEETING_ALL_TO_ONE;
  case LV_CALL_SCAN:
    return LV_MEETING_SCAN;
  default:
    return LV_MEETING_OTHER;
  }
}

static int compare_parts(const void *first, const void *second) {
  const LvPart *a = first;
  const LvPart *b = second;
  return a->rank != b->rank ? LV_COMPARE(a->rank, b->rank)
                            : LV_COMPARE(a->first_stop, b->first_stop);
}

/* False if the parts are not of one kind. */
static bool survey(const LvGraphDraft *draft, Instance *instance) {
  bool is_sorted = true;
  for (uint32_t i = 1; i < instance->n_parts; i++)
    is_sorted &= instance->parts[i - 1].rank <= instance->parts[i].rank;
  if (!is_sorted)
    qsort(instance->parts, instance->n_parts, sizeof(LvPart), compare_parts);
  for (const LvPart *part = instance->parts; part < instance->parts + instance->n_parts; part++) {
    if (part->kind != instance->kind)
      return false;
    if (part->flags & LV_PART_IS_ROOT)
      instance->root = part;
    instance->last_begin = MAX(instance->last_begin, draft->spans[part->first_stop].begin);
    instance->first_end = MIN(instance->first_end, draft->spans[part->last_stop].end);
    instance->has_data |= !(part->flags & LV_PART_SENDS_NOTHING);
  }
  return true;
}

/* Where a collective's own messages are recorded, a broadcast's root is the one part that only
 * sends, and a reduction's the one that only receives. */
static const LvPart *root_by_messages(const LvGraphDraft *draft, const Instance *instance) {
  const uint8_t of_root =
      instance->kind == LV_MEETING_ONE_TO_ALL ? LV_MARK_SENDS : LV_MARK_RECEIVES;
  const LvPart *root = NULL;
  for (const LvPart *part = instance->parts; part < instance->parts + instance->n_parts; part++) {
    const uint8_t marks = draft->marks[part->first_stop] & (LV_MARK_SENDS | LV_MARK_RECEIVES);
    if (marks == 0 || (marks == of_root && root))
      return NULL;
    if (marks == of_root)
      root = part;
  }
  return root;
}

/* A broadcast's root has come before anyone leaves, and a reduction's stays until all have come.
 * That tells the root where it holds for just one part. */
static const LvPart *root_by_times(const LvGraphDraft *draft, const Instance *instance) {
  const LvPart *root = NULL;
  for (const LvPart *part = instance->parts; part < instance->parts + instance->n_parts; part++) {
    if (instance->kind == LV_MEETING_ONE_TO_ALL
            ? draft->spans[part->first_stop].begin > instance->first_end
            : draft->spans[part->last_stop].end < instance->last_begin)
      continue;
    if (root)
      return NULL;
    root = part;
  }
  return root;
}

static bool fits_scan(const LvGraphDraft *draft, const Instance *instance) {
  LvTime latest = INT64_MIN;
  for (const LvPart *part = instance->parts; part < instance->parts + instance->n_parts; part++) {
    latest = MAX(latest, draft->spans[part->first_stop].begin);
    if (draft->spans[part->last_stop].end < latest)
      return false;
  }
  return true;
}

/* Leaves a kind whose dependencies are certain. */
static void settle_kind(LvGraphDraft *draft, Instance *instance) {
  const LvMeetingKind kind = instance->kind;
  const bool trusts_times = lv_draft_trusts_times(draft);
  if (kind == LV_MEETING_ONE_TO_ALL || kind == LV_MEETING_ALL_TO_ONE) {
    if (!instance->root)
      instance->root = root_by_messages(draft, instance);
    if (!instance->root && trusts_times)
      instance->root = root_by_times(draft, instance);
    if (!instance->root) {
      lv_draft_doubt(draft, LV_GAP_ROOTS, instance->n_parts, kind);
      instance->kind = LV_MEETING_OTHER;
    }
  } else if (kind != LV_MEETING_FORK && kind != LV_MEETING_JOIN) {
    instance->root = NULL;
  }
  if (kind == LV_MEETING_SCAN && instance->parts->flags & LV_PART_IS_INFERRED && trusts_times &&
      !fits_scan(draft, instance)) {
    lv_draft_doubt(draft, LV_GAP_COMMUNICATORS, instance->n_parts, kind);
    instance->kind = LV_MEETING_OTHER;
  }
}

static LvMember member_of(const LvGraphDraft *draft, const Instance *instance, const LvPart *part) {
  const uint32_t stop = part->first_stop;
  const bool is_root = part == instance->root;
  /* Some tracers record no sizes at all. */
  const bool sends = !instance->has_data || !(part->flags & LV_PART_SENDS_NOTHING);
  const bool receives = !instance->has_data || !(part->flags & LV_PART_RECEIVES_NOTHING);
  const bool all_stay = instance->first_end >= instance->last_begin;
  switch (instance->kind) {
  case LV_MEETING_BARRIER:
  case LV_MEETING_OMP_BARRIER:
    return (LvMember){stop, true, true};
  case LV_MEETING_ALL_TO_ALL:
    return (LvMember){stop, all_stay || sends, all_stay || receives};
  case LV_MEETING_ONE_TO_ALL:
    return (LvMember){stop, is_root, !is_root && receives};
  case LV_MEETING_ALL_TO_ONE:
    return (LvMember){stop, !is_root && sends, is_root};
  case LV_MEETING_SCAN:
    return (LvMember){stop, sends, true};
  case LV_MEETING_FORK:
    return (LvMember){stop, is_root, !is_root};
  case LV_MEETING_JOIN:
    return (LvMember){stop, !is_root, is_root};
  default:
    return (LvMember){stop, true, draft->spans[part->last_stop].end >= instance->last_begin};
  }
}

static void add_meeting(Maker *maker, const Instance *instance) {
  LvGraphDraft *draft = maker->draft;
  const LvPart *root = instance->root;
  const uint32_t first = maker->n_members;
  for (const LvPart *part = instance->parts; part < instance->parts + instance->n_parts; part++) {
    /* The thread that forks a team is also in it. */
    if (root && part != root &&
        draft->stops[part->first_stop].container == draft->stops[root->first_stop].container)
      continue;
    const LvMember member = member_of(draft, instance, part);
    if (part->first_stop == part->last_stop) {
      maker->members[maker->n_members++] = member;
    } else {
      maker->members[maker->n_members++] = (LvMember){part->first_stop, member.sends, false};
      maker->members[maker->n_members++] = (LvMember){part->last_stop, false, member.receives};
    }
  }
  if (maker->n_members - first < 2) {
    maker->n_members = first;
    return;
  }
  uint32_t root_stop = LV_NONE;
  if (root)
    root_stop = instance->kind == LV_MEETING_ALL_TO_ONE ? root->last_stop : root->first_stop;
  maker->meetings[draft->graph->n_meetings++] =
      (LvMeeting){instance->kind, first, maker->n_members - first, root_stop,
                  (instance->parts->flags & LV_PART_IS_INFERRED) != 0};
}

static void make_meeting(Maker *maker, LvPart *parts, uint32_t n_parts, bool has_group) {
  LvGraphDraft *draft = maker->draft;
  const LvTrace *trace = draft->trace;
  Instance instance = {parts, n_parts, parts->kind, NULL, INT64_MIN, INT64_MAX, false};
  const bool is_team = instance.kind == LV_MEETING_FORK || instance.kind == LV_MEETING_JOIN;
  const LvGap gap = instance.kind == LV_MEETING_OMP_BARRIER ? LV_GAP_TEAMS : LV_GAP_COMMUNICATORS;
  const LvId group = parts->sequence / LV_N_SEQUENCES;
  const bool is_of_one_kind = survey(draft, &instance);
  const bool needs_all = instance.kind == LV_MEETING_BARRIER ||
                         instance.kind == LV_MEETING_ALL_TO_ALL ||
                         instance.kind == LV_MEETING_OMP_BARRIER;
  /* A trace that was cut out of a run may lack the first parts of some members. */
  maker->is_misaligned |=
      maker->is_ragged && (!is_of_one_kind || (needs_all && lv_draft_trusts_times(draft) &&
                                               instance.first_end < instance.last_begin));
  if (!is_of_one_kind || maker->is_misaligned) {
    for (uint32_t i = 0; i < n_parts; i++)
      lv_draft_doubt(draft, gap, 1, parts[i].kind);
    return;
  }
  /* Those that are there still wait for each other, but perhaps longer for one that is not. */
  if (!is_team && instance.kind != LV_MEETING_OTHER && has_group && group < trace->n_groups &&
      n_parts < trace->groups[group].n_members)
    lv_draft_doubt(draft, gap, n_parts, instance.kind);
  if (n_parts < 2 || (is_team && !instance.root))
    return;
  settle_kind(draft, &instance);
  add_meeting(maker, &instance);
}

static LvId process_of(const LvGraphDraft *draft, const LvPart *part) {
  const LvId thread = draft->stops[part->first_stop].container;
  return lv_container_process(draft->trace, thread);
}

static int compare_processes(const void *first, const void *second, void *draft) {
  return LV_COMPARE(process_of(draft, first), process_of(draft, second));
}

/* A team lies within a process, but EZTrace gives the teams of all processes the same ids. */
static void make_instance(Maker *maker, LvPart *parts, uint32_t n_parts) {
  uint32_t n_alike = parts->kind < LV_MEETING_OMP_BARRIER ? n_parts : 1;
  while (n_alike < n_parts && compare_processes(parts, parts + n_alike, maker->draft) == 0)
    n_alike++;
  if (n_alike == n_parts) {
    make_meeting(maker, parts, n_parts, true);
    return;
  }
  g_qsort_with_data(parts, (int)n_parts, sizeof *parts, compare_processes, maker->draft);
  for (uint32_t first = 0, end = 1; first < n_parts; end++) {
    if (end == n_parts || compare_processes(parts + first, parts + end, maker->draft) != 0) {
      make_meeting(maker, parts + first, end - first, false);
      first = end;
    }
  }
}

static void make_sequence(Maker *maker, LvPart *parts, const uint32_t *first_part, uint32_t count) {
  maker->is_misaligned = false;
  maker->is_ragged =
      count > 0 && first_part[count] - first_part[count - 1] < first_part[1] - first_part[0];
  for (uint32_t i = 0; i < count; i++)
    if (first_part[i + 1] > first_part[i])
      make_instance(maker, parts + first_part[i], first_part[i + 1] - first_part[i]);
}

void lv_draft_make_meetings(LvGraphDraft *draft) {
  const LvPart *end = draft->parts + draft->n_parts;
  g_autofree uint32_t *first_instance = g_new0(uint32_t, draft->n_sequences + 1);
  for (const LvPart *part = draft->parts; part < end; part++)
    if (part->sequence != LV_NONE)
      first_instance[part->sequence + 1] =
          MAX(first_instance[part->sequence + 1], part->instance + 1);
  for (uint32_t i = 0; i < draft->n_sequences; i++)
    first_instance[i + 1] += first_instance[i];
  const uint32_t n_instances = first_instance[draft->n_sequences];

  lv_autoscratch uint32_t *first_part = lv_scratch_new(uint32_t, n_instances + 1);
  for (const LvPart *part = draft->parts; part < end; part++)
    if (part->sequence != LV_NONE)
      first_part[first_instance[part->sequence] + part->instance]++;
  for (uint32_t i = 0; i < n_instances; i++)
    first_part[i + 1] += first_part[i];
  lv_autoscratch LvPart *sorted = lv_scratch_new(LvPart, first_part[n_instances]);
  for (const LvPart *part = end; part-- > draft->parts;)
    if (part->sequence != LV_NONE)
      sorted[--first_part[first_instance[part->sequence] + part->instance]] = *part;

  Maker maker = {draft, lv_scratch_new(LvMeeting, first_part[n_instances] / 2),
                 lv_scratch_new(LvMember, 2 * (uint64_t)first_part[n_instances]), .n_members = 0};
  draft->graph->meetings = maker.meetings;
  draft->graph->members = maker.members;
  for (uint32_t sequence = 0; sequence < draft->n_sequences; sequence++)
    make_sequence(&maker, sorted, first_part + first_instance[sequence],
                  first_instance[sequence + 1] - first_instance[sequence]);
  draft->graph->n_members = maker.n_members;
}
