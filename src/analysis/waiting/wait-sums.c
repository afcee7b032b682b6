#include "analysis/waiting/wait-sums.h"

#include "analysis/namesakes.h"
#include "analysis/numbering.h"
#include "analysis/radix-sort.h"
#include "model/headway.h"

typedef struct {
  GArray *list;         /* of LvWaitSum */
  LvNumbering *numbers; /* by kind and group */
} Sums;

typedef struct {
  const LvWaitStates *waits;
  const LvScope *scope;
  LvWaitGrouping grouping;
  const LvId *namesakes;
  Sums *sums; /* for each worker */
} Tally;

static LvWaitSum *find_sum(const Sums *sums, LvWaitKind kind, LvId group) {
  const uint32_t number = lv_numbering_pair(sums->numbers, kind, group);
  if (number == sums->list->len)
    g_array_append_vals(sums->list, &((LvWaitSum){.kind = kind, .group = group}), 1);
  return &g_array_index(sums->list, LvWaitSum, number);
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
    LvWaitSum *sum = find_sum(&tally->sums[worker], wait->kind, group);
    sum->count++;
    sum->ticks += ticks;
    sum->wrong_order += wait->flags & LV_WAIT_WRONG_ORDER ? ticks : 0;
    sum->same_sender += wait->flags & LV_WAIT_WRONG_ORDER_SAME ? ticks : 0;
    sum->implicit += wait->flags & LV_WAIT_IMPLICIT ? ticks : 0;
    offer_longest(graph, sum, ticks, stop);
  }
}

static void merge_sums(const LvGraph *graph, const Sums *all, const GArray *parts) {
  for (guint i = 0; i < parts->len; i++) {
    const LvWaitSum *part = &g_array_index(parts, LvWaitSum, i);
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

static uint64_t key_of_sum(const void *sum, void *data) {
  return lv_sort_key_of_ticks(((const LvWaitSum *)sum)->ticks);
}

GArray *lv_wait_sums_list(const LvWaitStates *waits, const LvScope *scope, LvWaitGrouping grouping,
                          GCancellable *cancellable) {
  const LvTrace *trace = waits->graph->trace;
  const unsigned n_workers = lv_parallel_n_workers();
  g_autofree LvId *namesakes = grouping == LV_WAITS_BY_PATH ? lv_namesakes_by_path(trace) : NULL;
  g_autofree Sums *sums = g_new(Sums, n_workers);
  for (unsigned i = 0; i < n_workers; i++)
    sums[i] = (Sums){g_array_new(FALSE, FALSE, sizeof(LvWaitSum)), lv_numbering_new()};
  Tally tally = {waits, scope, grouping, namesakes, sums};
  lv_phase_for(cancellable, 0.2, trace->n_containers, tally_container, &tally);

  for (unsigned i = 1; i < n_workers; i++) {
    merge_sums(waits->graph, &sums[0], sums[i].list);
    g_array_unref(sums[i].list);
  }
  GArray *list = sums[0].list;
  for (unsigned i = 0; i < n_workers; i++)
    lv_numbering_free(sums[i].numbers);
  lv_sort_by_key(list->data, list->len, sizeof(LvWaitSum), key_of_sum, compare_sums, &tally);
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

uint32_t lv_wait_of_origin(const LvWaitStates *waits, LvRowOrigin origin) {
  const LvGraph *graph = waits->graph;
  if (origin.container == LV_NONE || origin.peer == LV_NONE)
    return LV_NONE;
  for (uint32_t stop = graph->first_stop[origin.container];
       stop < graph->first_stop[origin.container + 1]; stop++) {
    if (graph->spans[stop].begin < origin.from || waits->of_stop[stop].kind == LV_WAIT_NONE ||
        waits->of_stop[stop].ticks == 0)
      continue;
    const LvRowOrigin own = lv_wait_origin(waits, stop);
    if (own.from == origin.from && own.to == origin.to)
      return stop;
  }
  return LV_NONE;
}
