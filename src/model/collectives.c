#include "collectives.h"

static int compare_sequences(const LvCollective *a, const LvCollective *b) {
  if (a->group != b->group)
    return LV_COMPARE(a->group, b->group);
  return LV_COMPARE(lv_collective_class(a), lv_collective_class(b));
}

int lv_collective_compare(const LvCollective *a, const LvCollective *b) {
  const int order = compare_sequences(a, b);
  return order != 0 ? order : LV_COMPARE(a->instance, b->instance);
}

/* Walks one way from `part->row` until it meets or passes the wanted instance. */
static bool walk(const LvSeries *series, const LvCollective *wanted, int direction,
                 LvCollectivePart *part) {
  for (; part->row < series->n_rows; part->row += direction) {
    part->collective = lv_collective_get(series, part->row);
    if (compare_sequences(&part->collective, wanted) == 0 &&
        LV_COMPARE(wanted->instance, part->collective.instance) != direction)
      return part->collective.instance == wanted->instance;
  }
  return false;
}

/* Members begin at about the same time, so the search starts there. */
static bool find_part(const LvTrace *trace, const LvCollective *wanted, LvCollectivePart *part) {
  const LvSeries series = lv_track_series(trace, &trace->tracks[part->track]);
  const uint64_t start = lv_series_seek(&series, 0, wanted->begun.time);
  part->row = start;
  if (walk(&series, wanted, 1, part))
    return true;
  part->row = start - 1;
  return walk(&series, wanted, -1, part);
}

/* A group may name a process whose threads keep the records, or the other way round. */
static bool *mark_members(const LvTrace *trace, const LvGroup *group) {
  bool *is_member = g_new0(bool, trace->n_containers);
  const LvId *members = lv_group_members(trace, group);
  for (uint32_t i = 0; i < group->n_members; i++)
    if (members[i] < trace->n_containers)
      is_member[members[i]] = true;
  for (LvId id = 1; id < trace->n_containers; id++)
    is_member[id] |= is_member[trace->containers[id].parent];
  for (LvId id = trace->n_containers - 1; id > 0; id--)
    is_member[trace->containers[id].parent] |= is_member[id];
  return is_member;
}

GArray *lv_collective_list_parts(const LvTrace *trace, const LvCollective *collective) {
  const bool knows_members =
      collective->group != LV_NONE && trace->groups[collective->group].n_members > 0;
  g_autofree bool *is_member =
      knows_members ? mark_members(trace, &trace->groups[collective->group]) : NULL;
  GArray *parts = g_array_new(FALSE, FALSE, sizeof(LvCollectivePart));
  for (LvId id = 0; id < trace->n_tracks; id++) {
    const LvTrack *track = &trace->tracks[id];
    LvCollectivePart part = {.track = id};
    if (track->kind == LV_KIND_COLLECTIVE && (!is_member || is_member[track->container]) &&
        find_part(trace, collective, &part))
      g_array_append_val(parts, part);
  }
  return parts;
}

static bool find_in_track(const LvSeries *series, LvId caller, LvTime from, LvTime to,
                          LvCollective *found) {
  for (uint64_t row = lv_series_seek(series, 0, from); row < series->n_rows; row++) {
    *found = lv_collective_get(series, row);
    if (found->begun.time > to)
      break;
    if (found->caller == caller && found->done.time <= to && lv_collective_class(found) == 0)
      return true;
  }
  return false;
}

bool lv_collective_find(const LvTrace *trace, LvId caller, LvTime from, LvTime to,
                        LvCollective *found) {
  for (LvId id = caller; id != LV_NONE; id = trace->containers[id].parent) {
    const LvContainer *container = &trace->containers[id];
    for (uint32_t i = 0; i < container->n_tracks; i++) {
      const LvTrack *track = &trace->tracks[container->first_track + i];
      const LvSeries series = lv_track_series(trace, track);
      if (track->kind == LV_KIND_COLLECTIVE && find_in_track(&series, caller, from, to, found))
        return true;
    }
  }
  return false;
}
