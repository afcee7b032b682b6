#include "render/trace-match.h"

#include <math.h>

/* The target's containers of one parent and name that have no match yet. */
typedef struct {
  LvId parent;
  const char *name;
  LvId first;
} Namesakes;

static guint hash_namesakes(const void *key) {
  const Namesakes *namesakes = key;
  return g_str_hash(namesakes->name) + namesakes->parent * 0x9e3779b1U;
}

static gboolean are_namesakes(const void *a, const void *b) {
  const Namesakes *first = a;
  const Namesakes *second = b;
  return first->parent == second->parent && g_str_equal(first->name, second->name);
}

LvTraceMatch lv_trace_match(const LvTrace *source, const LvTrace *target) {
  g_autofree Namesakes *keys = g_new(Namesakes, target->n_containers);
  g_autofree LvId *next_namesake = g_new(LvId, target->n_containers);
  g_autoptr(GHashTable) unmatched = g_hash_table_new(hash_namesakes, are_namesakes);
  for (LvId id = target->n_containers; id-- > LV_ROOT + 1;) {
    const LvContainer *container = &target->containers[id];
    keys[id] = (Namesakes){container->parent, lv_trace_string(target, container->name), id};
    const Namesakes *later = g_hash_table_lookup(unmatched, &keys[id]);
    next_namesake[id] = later ? later->first : LV_NONE;
    g_hash_table_add(unmatched, &keys[id]);
  }

  LvId *containers = g_new(LvId, source->n_containers);
  containers[LV_ROOT] = LV_ROOT;
  for (LvId id = LV_ROOT + 1; id < source->n_containers; id++) {
    const LvContainer *container = &source->containers[id];
    const Namesakes wanted = {.parent = containers[container->parent],
                              .name = lv_trace_string(source, container->name)};
    Namesakes *found = g_hash_table_lookup(unmatched, &wanted);
    containers[id] = found ? found->first : LV_NONE;
    if (found && found->first != LV_NONE)
      found->first = next_namesake[found->first];
  }
  return (LvTraceMatch){source, target, containers};
}

void lv_trace_match_clear(LvTraceMatch *match) {
  g_clear_pointer(&match->containers, g_free);
}

static bool is_same_text(const LvTraceMatch *match, LvId in_source, LvId in_target) {
  return g_str_equal(lv_trace_string(match->source, in_source),
                     lv_trace_string(match->target, in_target));
}

LvTime lv_trace_match_time(const LvTraceMatch *match, LvTime time) {
  const LvTraceInfo *source = &match->source->info;
  const LvTraceInfo *target = &match->target->info;
  const bool is_same_file = is_same_text(match, source->path, target->path);
  const int64_t from = is_same_file ? source->ticks_per_file_unit : source->ticks_per_second;
  const int64_t to = is_same_file ? target->ticks_per_file_unit : target->ticks_per_second;
  if (from == to)
    return time;
  const long double ticks = (long double)time * to / from;
  return llroundl(CLAMP(ticks, (long double)-INT64_MAX, (long double)INT64_MAX));
}

LvId lv_trace_match_type_name(const LvTraceMatch *match, LvKind kind, LvId name) {
  for (LvId id = 0; name != LV_NONE && id < match->target->n_types; id++) {
    const LvType *type = &match->target->types[id];
    if (type->kind == kind && is_same_text(match, name, type->name))
      return type->name;
  }
  return LV_NONE;
}

LvId lv_trace_match_value_name(const LvTraceMatch *match, LvId name) {
  for (LvId id = 0; name != LV_NONE && id < match->target->n_values; id++)
    if (is_same_text(match, name, match->target->values[id].name))
      return match->target->values[id].name;
  return LV_NONE;
}

LvId lv_trace_match_group(const LvTraceMatch *match, LvId group) {
  if (group == LV_NONE)
    return LV_NONE;
  const LvId name = match->source->groups[group].name;
  uint32_t n_namesakes_before = 0;
  for (LvId id = 0; id < group; id++)
    n_namesakes_before += match->source->groups[id].name == name;
  for (LvId id = 0; id < match->target->n_groups; id++)
    if (is_same_text(match, name, match->target->groups[id].name) && n_namesakes_before-- == 0)
      return id;
  return LV_NONE;
}
