#include "analysis/namesakes.h"

#include "analysis/numbering.h"
#include "analysis/path-ranks.h"

/* Paths that agree for longer are ranked once, or sorting deep recursion would be quadratic. */
#define MOST_STEPS 32

/* The first `path`, never the empty one, that was given with `a` and `b`. */
static LvId first_with(LvNumbering *pairs, LvId *firsts, LvId a, LvId b, LvId path) {
  LvId *first = &firsts[lv_numbering_pair(pairs, a, b)];
  if (*first == LV_EMPTY_PATH)
    *first = path;
  return *first;
}

/* Most names belong to one type, and so need no look-up of the pair. */
static LvId *list_by_top(const LvTrace *trace, bool by_category) {
  g_autoptr(LvNumbering) pairs = lv_numbering_new();
  g_autofree LvId *firsts = g_new0(LvId, trace->n_paths);
  g_autofree LvId *first_named = g_new0(LvId, by_category ? LV_N_CATEGORIES : trace->n_strings);
  LvId *namesakes = g_new0(LvId, trace->n_paths);
  for (LvId path = 1; path < trace->n_paths; path++) {
    const LvValue *value = lv_path_top(trace, path);
    const LvId name = by_category ? value->category : value->name;
    const LvId type_name = trace->types[value->type].name;
    const LvId first = first_named[name] = first_named[name] ?: path;
    namesakes[path] = trace->types[lv_path_top(trace, first)->type].name == type_name
                          ? first
                          : first_with(pairs, firsts, type_name, name, path);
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
  for (int n_steps = 0; a != b && a != LV_EMPTY_PATH && b != LV_EMPTY_PATH;
       a = trace->paths[a].parent, b = trace->paths[b].parent) {
    if (n_steps++ == MOST_STEPS) {
      const uint32_t *ranks = lv_path_ranks_get(trace);
      return LV_COMPARE(ranks[a], ranks[b]);
    }
    const LvValue *first = lv_path_top(trace, a);
    const LvValue *second = lv_path_top(trace, b);
    const int order = lv_namesakes_compare_strings(trace, first->name, second->name)
                          ?: lv_namesakes_compare_strings(trace, trace->types[first->type].name,
                                                          trace->types[second->type].name);
    if (order != 0)
      return order;
  }
  return LV_COMPARE(trace->paths[a].depth, trace->paths[b].depth);
}
