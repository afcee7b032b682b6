#include "render/saving/trace-match.h"

#include <math.h>

#include "analysis/region-key.h"

typedef struct {
  const char *name;
  LvId parent;
  uint32_t nth;
  uint32_t n_namesakes; /* counted in the first of them */
} Key;

struct LvContainerIndex {
  Key *keys; /* for each container */
  GHashTable *set;
};

static guint hash_key(const void *data) {
  const Key *key = data;
  return g_str_hash(key->name) + key->parent * 0x9e3779b1U + key->nth * 0x85ebca6bU;
}

static gboolean keys_equal(const void *a, const void *b) {
  const Key *first = a;
  const Key *second = b;
  return first->parent == second->parent && first->nth == second->nth &&
         g_str_equal(first->name, second->name);
}

LvContainerIndex *lv_container_index_new(const LvTrace *trace) {
  LvContainerIndex *index = g_new(LvContainerIndex, 1);
  index->keys = g_new0(Key, trace->n_containers);
  index->set = g_hash_table_new(hash_key, keys_equal);
  for (LvId id = LV_ROOT + 1; id < trace->n_containers; id++) {
    const LvContainer *container = &trace->containers[id];
    Key *key = &index->keys[id];
    *key = (Key){lv_trace_string(trace, container->name), container->parent, 1, 1};
    Key *first = g_hash_table_lookup(index->set, key);
    if (first)
      key->nth = ++first->n_namesakes;
    g_hash_table_add(index->set, key);
  }
  return index;
}

void lv_container_index_free(LvContainerIndex *index) {
  g_hash_table_unref(index->set);
  g_free(index->keys);
  g_free(index);
}

uint32_t lv_container_index_nth(const LvContainerIndex *index, LvId container) {
  return index->keys[container].nth;
}

LvId lv_container_index_find(const LvContainerIndex *index, LvId parent, const char *name,
                             uint32_t nth) {
  const Key *found = g_hash_table_lookup(index->set, &(Key){name, parent, nth, 0});
  return found ? (LvId)(found - index->keys) : LV_NONE;
}

static bool has_text(const LvTrace *trace, LvId string, const char *text) {
  return g_strcmp0(lv_trace_string(trace, string), text) == 0;
}

LvTime lv_trace_match_time(const LvTrace *target, const LvNamedClock *clock, LvTime time) {
  const bool is_same_file = g_strcmp0(target->file, clock->path) == 0;
  const int64_t from = is_same_file ? clock->ticks_per_file_unit : clock->ticks_per_second;
  const int64_t to =
      is_same_file ? target->info.ticks_per_file_unit : target->info.ticks_per_second;
  if (from == to)
    return time;
  const long double ticks = (long double)time * to / from;
  return llroundl(CLAMP(ticks, (long double)-INT64_MAX, (long double)INT64_MAX));
}

LvId lv_trace_match_type_name(const LvTrace *target, LvKind kind, const char *name) {
  for (LvId id = 0; id < target->n_types; id++)
    if (target->types[id].kind == kind && has_text(target, target->types[id].name, name))
      return target->types[id].name;
  return LV_NONE;
}

LvId lv_trace_match_value_name(const LvTrace *target, const char *name) {
  for (LvId id = 0; id < target->n_values; id++)
    if (has_text(target, target->values[id].name, name))
      return target->values[id].name;
  g_autofree char *wanted = lv_region_dup_key(name);
  for (LvId id = 0; id < target->n_values; id++) {
    g_autofree char *key = lv_region_dup_key(lv_trace_string(target, target->values[id].name));
    if (g_str_equal(key, wanted))
      return target->values[id].name;
  }
  return LV_NONE;
}

LvId lv_trace_match_group(const LvTrace *target, const char *name, uint32_t nth) {
  for (LvId id = 0; id < target->n_groups; id++)
    if (has_text(target, target->groups[id].name, name) && --nth == 0)
      return id;
  return LV_NONE;
}

uint32_t lv_trace_group_nth(const LvTrace *trace, LvId group) {
  uint32_t nth = 1;
  for (LvId id = 0; id < group; id++)
    nth += trace->groups[id].name == trace->groups[group].name;
  return nth;
}
