#include "analysis/namesakes.h"

G_STATIC_ASSERT(sizeof(gpointer) >= 2 * sizeof(LvId));

static guint hash_pair(gconstpointer pair) {
  return (guint)((GPOINTER_TO_SIZE(pair) * UINT64_C(0x9e3779b97f4a7c15)) >> 32);
}

/* The first `path`, never the empty one, that was given with `a` and `b`. */
static LvId first_with(GHashTable *firsts, LvId a, LvId b, LvId path) {
  gpointer pair = GSIZE_TO_POINTER((gsize)a << 32 | b);
  const LvId first = GPOINTER_TO_UINT(g_hash_table_lookup(firsts, pair));
  if (first != LV_EMPTY_PATH)
    return first;
  g_hash_table_insert(firsts, pair, GUINT_TO_POINTER(path));
  return path;
}

static LvId *list_by_top(const LvTrace *trace, bool by_category) {
  g_autoptr(GHashTable) firsts = g_hash_table_new(hash_pair, NULL);
  LvId *namesakes = g_new0(LvId, trace->n_paths);
  for (LvId path = 1; path < trace->n_paths; path++) {
    const LvValue *value = &trace->values[trace->paths[path].value];
    namesakes[path] = first_with(firsts, trace->types[value->type].name,
                                 by_category ? value->category : value->name, path);
  }
  return namesakes;
}

LvId *lv_namesakes_by_state(const LvTrace *trace) {
  return list_by_top(trace, false);
}

LvId *lv_namesakes_by_category(const LvTrace *trace) {
  return list_by_top(trace, true);
}

LvId *lv_namesakes_by_path(const LvTrace *trace) {
  LvId *namesakes = lv_namesakes_by_state(trace);
  g_autoptr(GHashTable) firsts = g_hash_table_new(hash_pair, NULL);
  for (LvId path = 1; path < trace->n_paths; path++)
    namesakes[path] =
        first_with(firsts, namesakes[trace->paths[path].parent], namesakes[path], path);
  return namesakes;
}

int lv_namesakes_compare_strings(const LvTrace *trace, LvId a, LvId b) {
  return a == b ? 0 : strcmp(lv_trace_string(trace, a), lv_trace_string(trace, b));
}

int lv_namesakes_compare(const LvTrace *trace, LvId a, LvId b) {
  for (; a != b && a != LV_EMPTY_PATH && b != LV_EMPTY_PATH;
       a = trace->paths[a].parent, b = trace->paths[b].parent) {
    const LvValue *first = &trace->values[trace->paths[a].value];
    const LvValue *second = &trace->values[trace->paths[b].value];
    const int order = lv_namesakes_compare_strings(trace, first->name, second->name)
                          ?: lv_namesakes_compare_strings(trace, trace->types[first->type].name,
                                                          trace->types[second->type].name);
    if (order != 0)
      return order;
  }
  return LV_COMPARE(trace->paths[a].depth, trace->paths[b].depth);
}
