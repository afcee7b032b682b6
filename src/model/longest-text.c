#include "longest-text.h"

#include "interner.h"

uint64_t lv_measure_longest_text(const LvTrace *trace) {
  uint64_t longest = 0;
  g_autofree uint32_t *of_string = g_new(uint32_t, trace->n_strings);
  for (LvId id = 0; id < trace->n_strings; id++) {
    of_string[id] = lv_interned_length(lv_trace_string(trace, id));
    longest = MAX(longest, of_string[id]);
  }
  g_autofree uint64_t *of_path = g_new0(uint64_t, MAX(trace->n_containers, trace->n_paths));
  for (LvId id = 1; id < trace->n_containers; id++) {
    const LvContainer *container = &trace->containers[id];
    of_path[id] = of_path[container->parent] + 1 + of_string[container->name];
    longest = MAX(longest, of_path[id]);
  }
  for (LvId id = 1; id < trace->n_paths; id++) {
    of_path[id] = of_path[trace->paths[id].parent] + 1 + of_string[lv_path_top(trace, id)->name];
    longest = MAX(longest, of_path[id]);
  }
  return longest;
}
