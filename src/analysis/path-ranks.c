#include "analysis/path-ranks.h"

#include "analysis/radix-sort.h"
#include "model/memo.h"

#define KEY_BYTES sizeof(uint64_t)
#define FEW_STRINGS 64

/* Entries whose strings agree in their first `offset` bytes. */
typedef struct {
  LvSortEntry *entries;
  size_t n_entries;
  size_t offset;
} Run;

static uint64_t key_of_text(const char *text) {
  uint64_t key = 0;
  for (size_t i = 0; i < KEY_BYTES; i++) {
    key = key << 8 | (guchar)*text;
    text += *text != '\0';
  }
  return key;
}

static int compare_strings(const void *a, const void *b, void *trace) {
  return strcmp(lv_trace_string(trace, (LvId)((const LvSortEntry *)a)->index),
                lv_trace_string(trace, (LvId)((const LvSortEntry *)b)->index));
}

/* Adds to `pending` the parts that the next bytes do not tell apart. */
static void sort_run(const LvTrace *trace, Run run, GArray *pending) {
  if (run.n_entries <= FEW_STRINGS) {
    g_qsort_with_data(run.entries, (int)run.n_entries, sizeof(LvSortEntry), compare_strings,
                      (void *)trace);
    return;
  }
  LvSortEntry *end = run.entries + run.n_entries;
  for (LvSortEntry *entry = run.entries; entry < end; entry++)
    entry->key = key_of_text(lv_trace_string(trace, (LvId)entry->index) + run.offset);
  lv_radix_sort(run.entries, run.n_entries);
  for (LvSortEntry *first = run.entries, *next = first; first < end; first = next) {
    while (next < end && next->key == first->key)
      next++;
    if (next - first > 1 && (first->key & UINT8_MAX) != 0)
      g_array_append_vals(pending, &(Run){first, next - first, run.offset + KEY_BYTES}, 1);
  }
}

static void *rank_names(LvTrace *trace, GCancellable *cancellable, GError **error) {
  uint32_t *ranks = g_new0(uint32_t, trace->n_strings);
  for (LvId id = 0; id < trace->n_values; id++)
    ranks[trace->values[id].name] = 1;
  for (LvId id = 0; id < trace->n_types; id++)
    ranks[trace->types[id].name] = 1;
  g_autofree LvSortEntry *entries = g_new(LvSortEntry, trace->n_strings);
  uint32_t n_entries = 0;
  for (LvId id = 0; id < trace->n_strings; id++)
    if (ranks[id] > 0)
      entries[n_entries++] = (LvSortEntry){0, id};

  g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(Run));
  sort_run(trace, (Run){entries, n_entries, 0}, pending);
  while (pending->len > 0) {
    const Run run = g_array_index(pending, Run, pending->len - 1);
    sort_run(trace, run, g_array_set_size(pending, pending->len - 1));
  }
  for (uint32_t i = 0; i < n_entries; i++)
    ranks[entries[i].index] = i + 1;
  return ranks;
}

/* Nothing here takes scratch space or a cancellable, so neither memo can fail. */
const uint32_t *lv_name_ranks_get(const LvTrace *trace) {
  static const LvMemo memo = {rank_names, g_free};
  return lv_memo_get(&memo, (LvTrace *)trace, NULL, NULL);
}

/* Returns how many different keys there are. */
static uint32_t rank_by_keys(LvSortEntry *entries, uint32_t n_entries, uint32_t *ranks) {
  lv_radix_sort(entries, n_entries);
  uint32_t rank = 0;
  for (uint32_t i = 0; i < n_entries; i++) {
    rank += i > 0 && entries[i].key != entries[i - 1].key;
    ranks[entries[i].index] = rank;
  }
  return rank + 1;
}

/* Ranks the paths by their top state, then by their top 2, 4, 8 and so on. */
static void *rank_paths(LvTrace *trace, GCancellable *cancellable, GError **error) {
  const uint32_t n_paths = trace->n_paths;
  const uint32_t *names = lv_name_ranks_get(trace);
  g_autofree LvSortEntry *entries = g_new0(LvSortEntry, n_paths);
  g_autofree LvId *rests = g_new0(LvId, n_paths); /* what lies below the states ranked so far */
  for (LvId id = 1; id < n_paths; id++) {
    const LvValue *value = lv_path_top(trace, id);
    entries[id] = (LvSortEntry){
        (uint64_t)names[value->name] << 32 | names[trace->types[value->type].name], id};
    rests[id] = trace->paths[id].parent;
  }
  uint32_t *ranks = g_new(uint32_t, n_paths);
  for (uint32_t n_before = 0;;) {
    const uint32_t n_ranks = rank_by_keys(entries, n_paths, ranks);
    if (n_ranks == n_paths || n_ranks == n_before)
      return ranks;
    n_before = n_ranks;
    for (LvId id = n_paths; id-- > 0;) {
      entries[id] = (LvSortEntry){(uint64_t)ranks[id] << 32 | ranks[rests[id]], id};
      rests[id] = rests[rests[id]];
    }
  }
}

const uint32_t *lv_path_ranks_get(const LvTrace *trace) {
  static const LvMemo memo = {rank_paths, g_free};
  return lv_memo_get(&memo, (LvTrace *)trace, NULL, NULL);
}
