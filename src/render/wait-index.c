#include "render/wait-index.h"

#include "model/memo.h"
#include "model/parallel.h"
#include "model/scratch.h"

#define ENTRIES_PER_GUIDE 4

/* With more waits than this to a cell, looking up the cells' edges is quicker than a walk. */
#define MAX_WALKED 3

/* Look-ups are made in batches, so that their waits for memory overlap. */
#define BATCH 32

/* Making it */

typedef struct {
  const LvWaitStates *waits;
  LvWaitIndex *index;
  uint32_t **places;      /* for each worker and path: its list's place in the container, from 1 */
  LvWaitList **own_lists; /* for each container */
  uint32_t *n_own_lists;
  GCancellable *cancellable;
} Maker;

static bool is_marked(const LvWait *wait) {
  return lv_wait_kind_counts(wait->kind) && wait->ticks > 0;
}

static uint32_t *get_places(const Maker *maker, unsigned worker) {
  if (!maker->places[worker])
    maker->places[worker] = g_new0(uint32_t, maker->waits->graph->trace->n_paths);
  return maker->places[worker];
}

static void count_waits(size_t container, unsigned worker, void *data) {
  const Maker *maker = data;
  const LvGraph *graph = maker->waits->graph;
  if (g_cancellable_is_cancelled(maker->cancellable))
    return;
  uint32_t *places = get_places(maker, worker);
  GArray *lists = g_array_new(FALSE, FALSE, sizeof(LvWaitList));
  for (uint32_t stop = graph->first_stop[container]; stop < graph->first_stop[container + 1];
       stop++) {
    const LvId path = graph->stops[stop].path;
    if (!is_marked(&maker->waits->of_stop[stop]) || path == LV_NONE)
      continue;
    if (places[path] == 0)
      places[path] = g_array_append_vals(lists, &(LvWaitList){.path = path}, 1)->len;
    g_array_index(lists, LvWaitList, places[path] - 1).n_entries++;
  }
  for (guint i = 0; i < lists->len; i++)
    places[g_array_index(lists, LvWaitList, i).path] = 0;
  maker->n_own_lists[container] = lists->len;
  maker->own_lists[container] = (LvWaitList *)g_array_free(lists, FALSE);
}

static uint32_t count_guides(const LvWaitList *list) {
  return list->n_entries / ENTRIES_PER_GUIDE + 2;
}

static void place_lists(const Maker *maker, uint32_t n_containers) {
  LvWaitIndex *index = maker->index;
  uint64_t n_entries = 0;
  uint64_t n_guides = 0;
  for (LvId id = 0; id < n_containers; id++) {
    index->first_list[id + 1] = index->first_list[id] + maker->n_own_lists[id];
    for (uint32_t i = 0; i < maker->n_own_lists[id]; i++) {
      n_entries += maker->own_lists[id][i].n_entries + 1;
      n_guides += count_guides(&maker->own_lists[id][i]);
    }
  }
  LvWaitList *list = index->lists = lv_scratch_new(LvWaitList, index->first_list[n_containers] + 1);
  LvWaitEntry *entries = index->entries = lv_scratch_new(LvWaitEntry, n_entries + 1);
  uint32_t *guide = index->guides = lv_scratch_new(uint32_t, n_guides + 1);
  for (LvId id = 0; id < n_containers; id++) {
    for (uint32_t i = 0; i < maker->n_own_lists[id]; i++, list++) {
      const LvWaitList *counted = &maker->own_lists[id][i];
      *list = (LvWaitList){.path = counted->path, .entries = entries, .guide = guide};
      entries += counted->n_entries + 1;
      guide += count_guides(counted);
    }
    g_free(maker->own_lists[id]);
  }
}

static void finish_list(LvWaitList *list) {
  const LvWaitEntry *last = &list->entries[list->n_entries - 1];
  list->entries[list->n_entries].begin = INT64_MAX;
  list->begin = list->entries[0].begin;
  list->end = last->begin + lv_wait_entry_ticks(last);
  const uint64_t length = list->end - list->begin;
  while ((length >> list->shift) + 2 > count_guides(list))
    list->shift++;
  const uint32_t n_steps = (uint32_t)(length >> list->shift) + 1;
  for (uint32_t step = 0, entry = 0; step < n_steps; step++) {
    while (list->entries[entry + 1].begin <= list->begin + (LvTime)((uint64_t)step << list->shift))
      entry++;
    list->guide[step] = entry;
  }
  list->guide[n_steps] = list->n_entries - 1;
}

static void fill_lists(size_t container, unsigned worker, void *data) {
  const Maker *maker = data;
  const LvGraph *graph = maker->waits->graph;
  const uint32_t n_lists = maker->n_own_lists[container];
  if (n_lists == 0 || g_cancellable_is_cancelled(maker->cancellable))
    return;
  LvWaitList *lists = maker->index->lists + maker->index->first_list[container];
  uint32_t *places = get_places(maker, worker);
  for (uint32_t i = 0; i < n_lists; i++)
    places[lists[i].path] = i + 1;
  for (uint32_t stop = graph->first_stop[container]; stop < graph->first_stop[container + 1];
       stop++) {
    const LvWait *wait = &maker->waits->of_stop[stop];
    if (!is_marked(wait) || graph->stops[stop].path == LV_NONE)
      continue;
    LvWaitList *list = &lists[places[graph->stops[stop].path] - 1];
    LvWaitEntry *entry = &list->entries[list->n_entries++];
    entry->begin = graph->spans[stop].begin;
    entry[1].sum_before = entry->sum_before + wait->ticks;
  }
  for (uint32_t i = 0; i < n_lists; i++)
    finish_list(&lists[i]);
}

static void free_index(void *data) {
  LvWaitIndex *index = data;
  lv_scratch_free(index->lists);
  lv_scratch_free(index->entries);
  lv_scratch_free(index->guides);
  g_free(index->first_list);
  g_free(index);
}

static void *make_index(LvTrace *trace, GCancellable *cancellable, GError **error) {
  const LvWaitStates *waits = lv_wait_states_get(trace, cancellable, error);
  if (!waits)
    return NULL;
  g_autofree uint32_t **places = g_new0(uint32_t *, lv_parallel_n_workers());
  g_autofree LvWaitList **own_lists = g_new0(LvWaitList *, trace->n_containers);
  g_autofree uint32_t *n_own_lists = g_new0(uint32_t, trace->n_containers);
  LvWaitIndex *index = g_new0(LvWaitIndex, 1);
  index->first_list = g_new0(uint32_t, trace->n_containers + 1);
  Maker maker = {waits, index, places, own_lists, n_own_lists, cancellable};
  lv_parallel_for(trace->n_containers, count_waits, &maker);
  place_lists(&maker, trace->n_containers);
  lv_parallel_for(trace->n_containers, fill_lists, &maker);
  for (unsigned worker = 0; worker < lv_parallel_n_workers(); worker++)
    g_free(places[worker]);
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    g_clear_pointer(&index, free_index);
  return index;
}

const LvWaitIndex *lv_wait_index_get(LvTrace *trace, GCancellable *cancellable, GError **error) {
  static const LvMemo memo = {make_index, free_index};
  return lv_memo_get(&memo, trace, cancellable, error);
}

/* Reading it */

static inline const uint32_t *find_guide(const LvWaitList *list, LvTime time) {
  return list->guide + ((CLAMP(time, list->begin, list->end) - list->begin) >> list->shift);
}

static inline uint32_t search(const LvWaitList *list, const uint32_t *guide, LvTime time) {
  uint32_t low = guide[0];
  for (uint32_t n = guide[1] - low + 1; n > 1; n -= n / 2)
    low += list->entries[low + n / 2].begin <= time ? n / 2 : 0;
  return low;
}

uint32_t lv_wait_list_find(const LvWaitList *list, LvTime time) {
  return search(list, find_guide(list, time), time);
}

/* The cells in ticks after `origin`, which a double holds exactly enough. */
typedef struct {
  LvTime origin;
  double left;
  double ticks_per_unit;
  double cells_per_tick;
} Scale;

static inline void add_edge(double *changes, double position, double weight) {
  const int32_t cell = (int32_t)position;
  const double late = (position - cell) * weight;
  changes[cell] += weight - late;
  changes[cell + 1] += late;
}

static void walk(const LvWaitEntry *entry, const LvWaitEntry *last, Scale scale, double n_cells,
                 double weight, double *changes) {
  for (; entry <= last; entry++) {
    const double from = ((double)(entry->begin - scale.origin) - scale.left) * scale.cells_per_tick;
    const double to = from + (double)lv_wait_entry_ticks(entry) * scale.cells_per_tick;
    add_edge(changes, CLAMP(from, 0, n_cells), weight);
    add_edge(changes, CLAMP(to, 0, n_cells), -weight);
  }
}

static void look_up(const LvWaitList *list, LvTime base, const LvCells *cells, Scale scale,
                    double weight, double *changes) {
  double sum = 0;
  double share = 0;
  for (uint32_t first = 0; first <= cells->n_cells; first += BATCH) {
    const uint32_t n_edges = MIN(BATCH, cells->n_cells + 1 - first);
    const uint32_t *guides[BATCH];
    for (uint32_t i = 0; i < n_edges; i++) {
      guides[i] = find_guide(list, lv_cells_tick(cells, first + i));
      __builtin_prefetch(guides[i]);
    }
    for (uint32_t i = 0; i < n_edges; i++) {
      __builtin_prefetch(&list->entries[guides[i][0]]);
      __builtin_prefetch(&list->entries[(guides[i][0] + guides[i][1]) / 2 + 1]);
      __builtin_prefetch(&list->entries[guides[i][1] + 1]);
    }
    for (uint32_t i = 0, edge = first; i < n_edges; i++, edge++) {
      const LvWaitEntry *entry =
          &list->entries[search(list, guides[i], lv_cells_tick(cells, edge))];
      const double into =
          (double)cells->edges[edge] * scale.ticks_per_unit - (double)(entry->begin - scale.origin);
      const double next_sum =
          (double)(entry->sum_before - base) + CLAMP(into, 0, (double)lv_wait_entry_ticks(entry));
      if (edge > 0) {
        const double next_share = (next_sum - sum) * scale.cells_per_tick * weight;
        changes[edge - 1] += next_share - share;
        share = next_share;
      }
      sum = next_sum;
    }
  }
}

bool lv_wait_list_spread(const LvWaitList *list, const LvCells *cells, double weight,
                         double *changes) {
  const LvTime from = lv_cells_tick(cells, 0);
  const LvTime to = lv_cells_tick(cells, cells->n_cells);
  if (list->end <= from || list->begin > to)
    return false;
  Scale scale = {.origin = cells->origin, .ticks_per_unit = 1 / (double)(1ULL << cells->shift)};
  scale.left = (double)cells->edges[0] * scale.ticks_per_unit;
  scale.cells_per_tick = cells->n_cells / scale.ticks_per_unit /
                         (double)(cells->edges[cells->n_cells] - cells->edges[0]);
  const LvWaitEntry *first = &list->entries[lv_wait_list_find(list, from)];
  const LvWaitEntry *last = &list->entries[lv_wait_list_find(list, to)];
  if (last - first <= MAX_WALKED * (int64_t)cells->n_cells)
    walk(first, last, scale, cells->n_cells, weight, changes);
  else
    look_up(list, first->sum_before, cells, scale, weight, changes);
  return true;
}
