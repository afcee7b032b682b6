/* Runs each thread until it needs a stop that has not begun, and wakes it when that one does. */
#include "analysis/waiting/causal-order.h"

#include "model/headway.h"
#include "model/memo.h"
#include "model/scratch.h"

#define STOPS_PER_CANCEL_CHECK 65536

typedef enum {
  AHEAD,
  BLOCKED, /* has begun, and its thread sleeps in it */
  BEGUN,
} Progress;

typedef struct {
  uint32_t stop;
  uint32_t tie;     /* the first of the stop's that may be unmet */
  uint32_t place;   /* on the trail, plus 1 */
  uint32_t seen_at; /* its stop when it was put there */
} Thread;

typedef struct {
  const LvGraph *graph;
  bool takes_all;
  uint32_t *order;
  uint32_t n_ordered;
  bool *is_cut;
  uint32_t n_cut;
  uint8_t *progress;   /* for each stop */
  uint32_t *n_present; /* for each meeting: all members before this have begun or send nothing */
  Thread *threads;
  LvId *ready; /* a stack */
  uint32_t n_ready;
  LvId *trail; /* sleeping threads, each of which waits for the next */
  uint32_t trail_length;
} Sorter;

static inline void wake(Sorter *sorter, uint32_t stop) {
  if (sorter->progress[stop] != BLOCKED)
    return;
  sorter->progress[stop] = BEGUN;
  sorter->ready[sorter->n_ready++] = sorter->graph->stops[stop].container;
}

static void arrive(Sorter *sorter, uint32_t index) {
  const LvMeeting *meeting = &sorter->graph->meetings[index];
  const LvMember *members = sorter->graph->members + meeting->first_member;
  const uint32_t before = sorter->n_present[index];
  uint32_t now = before;
  while (now < meeting->n_members &&
         (!members[now].sends || sorter->progress[members[now].stop] != AHEAD))
    now++;
  sorter->n_present[index] = now;
  const bool is_scan = meeting->kind == LV_MEETING_SCAN;
  if (now > before && (is_scan || now == meeting->n_members))
    for (uint32_t i = MIN(now + 1, meeting->n_members); i-- > (is_scan ? before : 0);)
      wake(sorter, members[i].stop);
}

static inline void begin(Sorter *sorter, uint32_t stop) {
  const LvGraph *graph = sorter->graph;
  sorter->progress[stop] = BEGUN;
  for (uint32_t i = graph->stops[stop].first_tie, end = graph->stops[stop + 1].first_tie; i < end;
       i++) {
    const LvTie tie = graph->ties[i];
    if (tie.role == LV_TIE_STARTS_SEND)
      wake(sorter, graph->exchanges[tie.index].completes_receive);
    else if (tie.role == LV_TIE_MEETS)
      arrive(sorter, tie.index);
    else if (tie.role == LV_TIE_POSTS_RECEIVE && sorter->takes_all &&
             graph->is_handshake[tie.index])
      wake(sorter, graph->exchanges[tie.index].completes_send);
  }
}

/* A stop that has yet to begin before the tie is met, or LV_NONE. */
static inline uint32_t find_missing(const Sorter *sorter, LvTie tie) {
  const LvGraph *graph = sorter->graph;
  uint32_t needed = LV_NONE;
  if (tie.role == LV_TIE_COMPLETES_RECEIVE) {
    needed = graph->exchanges[tie.index].starts_send;
  } else if (tie.role == LV_TIE_COMPLETES_SEND) {
    if (sorter->takes_all && graph->is_handshake[tie.index])
      needed = graph->exchanges[tie.index].posts_receive;
  } else if (tie.role == LV_TIE_MEETS) {
    const LvMeeting *meeting = &graph->meetings[tie.index];
    const LvMember *members = graph->members + meeting->first_member;
    const uint32_t n_needed = meeting->kind == LV_MEETING_SCAN ? tie.member : meeting->n_members;
    if (members[tie.member].receives && sorter->n_present[tie.index] < n_needed &&
        (sorter->takes_all || lv_meeting_binds_clocks(meeting)))
      needed = members[sorter->n_present[tie.index]].stop;
  }
  return needed != LV_NONE && sorter->progress[needed] == AHEAD ? needed : LV_NONE;
}

static void run_thread(Sorter *sorter, LvId container) {
  const LvGraph *graph = sorter->graph;
  Thread *thread = &sorter->threads[container];
  const uint32_t end = graph->first_stop[container + 1];
  uint32_t tie = thread->tie;
  for (uint32_t stop = thread->stop; stop < end; stop++) {
    if (sorter->progress[stop] == AHEAD)
      begin(sorter, stop);
    for (const uint32_t last = graph->stops[stop + 1].first_tie; tie < last; tie++) {
      if (find_missing(sorter, graph->ties[tie]) != LV_NONE) {
        sorter->progress[stop] = BLOCKED;
        thread->stop = stop;
        thread->tie = tie;
        return;
      }
    }
    sorter->order[sorter->n_ordered++] = stop;
  }
  thread->stop = end;
}

static void shorten_trail(Sorter *sorter) {
  sorter->threads[sorter->trail[--sorter->trail_length]].place = 0;
}

static const Thread *trail_end(const Sorter *sorter) {
  return &sorter->threads[sorter->trail[sorter->trail_length - 1]];
}

/* All threads sleep, so following who waits for whom from `start` leads into a cycle. It is cut
 * at the stop that ended first, which can least have waited for the others. What is left of the
 * trail serves the next search. */
static void cut_cycle(Sorter *sorter, LvId start) {
  const LvGraph *graph = sorter->graph;
  while (sorter->trail_length > 0 && trail_end(sorter)->seen_at != trail_end(sorter)->stop)
    shorten_trail(sorter);
  LvId next = start;
  if (sorter->trail_length > 0) {
    next = sorter->trail[sorter->trail_length - 1];
    shorten_trail(sorter);
  }
  while (sorter->threads[next].place == 0) {
    Thread *thread = &sorter->threads[next];
    sorter->trail[sorter->trail_length++] = next;
    thread->place = sorter->trail_length;
    thread->seen_at = thread->stop;
    next = graph->stops[find_missing(sorter, graph->ties[thread->tie])].container;
  }
  uint32_t cut = sorter->threads[next].stop;
  for (const uint32_t first = sorter->threads[next].place; sorter->trail_length >= first;
       shorten_trail(sorter))
    if (graph->spans[trail_end(sorter)->stop].end < graph->spans[cut].end)
      cut = trail_end(sorter)->stop;
  sorter->is_cut[cut] = true;
  sorter->n_cut++;
  sorter->threads[graph->stops[cut].container].tie = graph->stops[cut + 1].first_tie;
  wake(sorter, cut);
}

static void sort(Sorter *sorter, GCancellable *cancellable) {
  const LvGraph *graph = sorter->graph;
  const LvTrace *trace = graph->trace;
  for (uint32_t position = trace->n_containers; position-- > 0;) {
    const LvId id = trace->preorder[position];
    const uint32_t first = graph->first_stop[id];
    sorter->threads[id] = (Thread){.stop = first, .tie = graph->stops[first].first_tie};
    sorter->ready[sorter->n_ready++] = id;
  }
  const LvId *unfinished = trace->preorder;
  lv_phase_begin(cancellable, 0.15, graph->n_stops);
  for (uint64_t next_check = 0; sorter->n_ordered < graph->n_stops;) {
    if (sorter->n_ordered >= next_check) {
      if (!lv_phase_advance(cancellable, STOPS_PER_CANCEL_CHECK))
        return;
      next_check = (uint64_t)sorter->n_ordered + STOPS_PER_CANCEL_CHECK;
    }
    if (sorter->n_ready == 0) {
      while (sorter->threads[*unfinished].stop == graph->first_stop[*unfinished + 1])
        unfinished++;
      cut_cycle(sorter, *unfinished);
    }
    run_thread(sorter, sorter->ready[--sorter->n_ready]);
  }
}

static void free_order(void *data) {
  LvCausalOrder *order = data;
  lv_scratch_free(order->stops);
  lv_scratch_free(order->is_cut);
  g_free(order);
}

static LvCausalOrder *make_order(LvTrace *trace, LvOrderBasis basis, GCancellable *cancellable,
                                 GError **error) {
  const LvGraph *graph = lv_graph_get(trace, cancellable, error);
  if (!graph)
    return NULL;
  lv_autoscratch uint8_t *progress = lv_scratch_new(uint8_t, graph->n_stops);
  lv_autoscratch uint32_t *n_present = lv_scratch_new(uint32_t, graph->n_meetings);
  g_autofree Thread *threads = g_new0(Thread, trace->n_containers);
  g_autofree LvId *ready = g_new0(LvId, trace->n_containers);
  g_autofree LvId *trail = g_new0(LvId, trace->n_containers);
  Sorter sorter = {.graph = graph,
                   .takes_all = basis == LV_ORDER_BY_ALL,
                   .order = lv_scratch_new(uint32_t, graph->n_stops),
                   .is_cut = lv_scratch_new(bool, graph->n_stops),
                   .progress = progress,
                   .n_present = n_present,
                   .threads = threads,
                   .ready = ready,
                   .trail = trail};
  sort(&sorter, cancellable);
  LvCausalOrder *order = g_new(LvCausalOrder, 1);
  *order = (LvCausalOrder){sorter.order, sorter.is_cut, sorter.n_cut};
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    g_clear_pointer(&order, free_order);
  return order;
}

static void *make_by_data(LvTrace *trace, GCancellable *cancellable, GError **error) {
  return make_order(trace, LV_ORDER_BY_DATA, cancellable, error);
}

static void *make_by_all(LvTrace *trace, GCancellable *cancellable, GError **error) {
  return make_order(trace, LV_ORDER_BY_ALL, cancellable, error);
}

const LvCausalOrder *lv_causal_order_get(LvTrace *trace, LvOrderBasis basis,
                                         GCancellable *cancellable, GError **error) {
  static const LvMemo memos[] = {
      [LV_ORDER_BY_DATA] = {make_by_data, free_order},
      [LV_ORDER_BY_ALL] = {make_by_all, free_order},
  };
  return lv_memo_get(&memos[basis], trace, cancellable, error);
}
