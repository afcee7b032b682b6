#include "analysis/namesakes.h"

#include "analysis/numbering.h"

/* The first `path`, never the empty one, that was given with `a` and `b`. */
static LvId first_with(LvNumbering *pairs, LvId *firsts, LvId a, LvId b, LvId path) {
  LvId *first = &firsts[lv_numbering_pair(pairs, a, b)];
  if (*first == LV_EMPTY_PATH)
    *first = path;
  return *first;
}

static LvId *list_by_top(const LvTrace *trace, bool by_category) {
  g_autoptr(LvNumbering) pairs = lv_numbering_new();
  g_autofree LvId *firsts = g_new0(LvId, trace->n_paths);
  LvId *namesakes = g_new0(LvId, trace->n_paths);
  for (LvId path = 1; path < trace->n_paths; path++) {
    const LvValue *value = &trace->values[trace->paths[path].value];
    namesakes[path] = first_with(pairs, firsts, trace->types[value->type].name,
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
  g_autoptr(LvNumbering) pairs = lv_numbering_new();
  g_autofree LvId *firsts = g_new0(LvId, trace->n_paths);
  for (LvId path = 1; path < trace->n_paths; path++)
    namesakes[path] =
        first_with(pairs, firsts, namesakes[trace->paths[path].parent], namesakes[path], path);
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
