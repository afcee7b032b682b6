#include "analysis/waiting/wait-sums.h"

#include "analysis/namesakes.h"
#include "model/headway.h"

typedef struct {
  const LvWaitStates *waits;
  const LvScope *scope;
  LvWaitGrouping grouping;
  const LvId *namesakes;
  GHashTable **sums; /* a set for each worker */
} Tally;

static guint hash_sum(const void *data) {
  const LvWaitSum *sum = data;
  return sum->group * LV_N_WAIT_KINDS + sum->kind;
}

static gboolean is_same_row(const void *first, const void *second) {
  const LvWaitSum *a = first;
  const LvWaitSum *b = second;
  return a->kind == b->kind && a->group == b->group;
}

static LvWaitSum *find_sum(GHashTable *sums, LvWaitKind kind, LvId group) {
  const LvWaitSum empty = {.kind = kind, .group = group};
  LvWaitSum *sum = g_hash_table_lookup(sums, &empty);
  if (sum == NULL) {
    sum = g_memdup2(&empty, sizeof empty);
    g_hash_table_add(sums, sum);
  }
  return sum;
}

static uint32_t position_of(const LvGraph *graph, uint32_t stop) {
  return graph->trace->containers[graph->stops[stop].container].position;
}

/* Of equal waits, the first of the uppermost container stays. */
static void offer_longest(const LvGraph *graph, LvWaitSum *sum, LvTime ticks, uint32_t stop) {
  if (ticks > sum->longest ||
      (ticks == sum->longest && position_of(graph, stop) < position_of(graph, sum->longest_stop))) {
    sum->longest = ticks;
    sum->longest_stop = stop;
  }
}

static void tally_container(size_t item, unsigned worker, void *data) {
  const Tally *tally = data;
  const LvGraph *graph = tally->waits->graph;
  const LvScope *scope = tally->scope;
  const LvId container = (LvId)item;
  if (!lv_scope_has_container(scope, container))
    return;
  LvWaitSum *recent[LV_N_WAIT_KINDS] = {NULL};
  LvId group = tally->grouping == LV_WAITS_BY_CONTAINER ? container : 0;
  for (uint32_t stop = lv_graph_seek(graph, container, scope->from);
       stop < graph->first_stop[container + 1] && graph->spans[stop].begin < scope->to; stop++) {
    const LvWait *wait = &tally->waits->of_stop[stop];
    const LvTime begin = graph->spans[stop].begin;
    const LvTime ticks = MIN(begin + wait->ticks, scope->to) - MAX(begin, scope->from);
    if (ticks <= 0)
      continue;
    if (tally->grouping == LV_WAITS_BY_PATH)
      group = tally->namesakes[graph->stops[stop].path];
    if (recent[wait->kind] == NULL || recent[wait->kind]->group != group)
      recent[wait->kind] = find_sum(tally->sums[worker], wait->kind, group);
    LvWaitSum *sum = recent[wait->kind];
    sum->count++;
    sum->ticks += ticks;
    sum->wrong_order += wait->flags & LV_WAIT_WRONG_ORDER ? ticks : 0;
    sum->same_sender += wait->flags & LV_WAIT_WRONG_ORDER_SAME ? ticks : 0;
    sum->implicit += wait->flags & LV_WAIT_IMPLICIT ? ticks : 0;
    offer_longest(graph, sum, ticks, stop);
  }
}

static void merge_sums(const LvGraph *graph, GHashTable *all, GHashTable *parts) {
  GHashTableIter iter;
  g_hash_table_iter_init(&iter, parts);
  for (void *key = NULL; g_hash_table_iter_next(&iter, &key, NULL);) {
    const LvWaitSum *part = key;
    LvWaitSum *sum = find_sum(all, part->kind, part->group);
    sum->count += part->count;
    sum->ticks += part->ticks;
    sum->wrong_order += part->wrong_order;
    sum->same_sender += part->same_sender;
    sum->implicit += part->implicit;
    offer_longest(graph, sum, part->longest, part->longest_stop);
  }
}

static int compare_sums(const void *first, const void *second, void *data) {
  const Tally *tally = data;
  const LvTrace *trace = tally->waits->graph->trace;
  const LvWaitSum *a = first;
  const LvWaitSum *b = second;
  if (a->ticks != b->ticks)
    return LV_COMPARE(b->ticks, a->ticks);
  if (a->kind != b->kind)
    return LV_COMPARE(a->kind, b->kind);
  if (tally->grouping == LV_WAITS_BY_PATH)
    return lv_namesakes_compare(trace, a->group, b->group);
  return LV_COMPARE(trace->containers[a->group].position, trace->containers[b->group].position);
}

GArray *lv_wait_sums_list(const LvWaitStates *waits, const LvScope *scope, LvWaitGrouping grouping,
                          GCancellable *cancellable) {
  const LvTrace *trace = waits->graph->trace;
  const unsigned n_workers = lv_parallel_n_workers();
  g_autofree LvId *namesakes = grouping == LV_WAITS_BY_PATH ? lv_namesakes_by_path(trace) : NULL;
  g_autofree GHashTable **sums = g_new(GHashTable *, n_workers);
  for (unsigned i = 0; i < n_workers; i++)
    sums[i] = g_hash_table_new_full(hash_sum, is_same_row, g_free, NULL);
  Tally tally = {waits, scope, grouping, namesakes, sums};
  lv_phase_for(cancellable, 0.2, trace->n_containers, tally_container, &tally);

  g_autoptr(GHashTable) all = sums[0];
  for (unsigned i = 1; i < n_workers; i++) {
    merge_sums(waits->graph, all, sums[i]);
    g_hash_table_unref(sums[i]);
  }
  GArray *list = g_array_sized_new(FALSE, FALSE, sizeof(LvWaitSum), g_hash_table_size(all));
  GHashTableIter iter;
  g_hash_table_iter_init(&iter, all);
  for (void *sum = NULL; g_hash_table_iter_next(&iter, &sum, NULL);)
    g_array_append_vals(list, sum, 1);
  g_array_sort_with_data(list, compare_sums, &tally);
  return list;
}

LvRowOrigin lv_wait_origin(const LvWaitStates *waits, uint32_t stop) {
  const LvGraph *graph = waits->graph;
  const LvTraceInfo *info = &graph->trace->info;
  const LvWait *wait = &waits->of_stop[stop];
  const LvTime begin = graph->spans[stop].begin;
  const LvTime end = begin + wait->ticks;
  LvRowOrigin origin = LV_NO_ORIGIN;
  origin.container = graph->stops[stop].container;
  origin.path = graph->stops[stop].path;
  origin.peer = graph->stops[wait->cause].container;
  origin.from = begin - MIN(wait->ticks, begin - info->start);
  origin.to = end + MIN(wait->ticks, info->end - end);
  return origin;
}
