#include "analysis/waiting/wait-states.h"

#include "analysis/waiting/awaited.h"
#include "model/headway.h"
#include "model/links.h"
#include "model/memo.h"
#include "model/scratch.h"

#define STOPS_PER_CHECK 65536
#define TIES_AHEAD 24U

static const LvWaitKind kind_of_meeting[LV_N_MEETING_KINDS] = {
    [LV_MEETING_BARRIER] = LV_WAIT_BARRIER,
    [LV_MEETING_ALL_TO_ALL] = LV_WAIT_NXN,
    [LV_MEETING_ONE_TO_ALL] = LV_WAIT_LATE_BROADCAST,
    [LV_MEETING_ALL_TO_ONE] = LV_WAIT_EARLY_REDUCE,
    [LV_MEETING_SCAN] = LV_WAIT_EARLY_SCAN,
    [LV_MEETING_INIT] = LV_WAIT_INIT,
    [LV_MEETING_FINALIZE] = LV_WAIT_FINALIZE,
    [LV_MEETING_OMP_BARRIER] = LV_WAIT_OMP_BARRIER,
};

typedef struct {
  LvSpan sending; /* of the call */
  const LvExchange *exchange;
} Arrival;

typedef struct {
  LvTickSum ticks[LV_N_WAIT_KINDS];
  uint64_t counts[LV_N_WAIT_KINDS];
  uint64_t n_receives_in_no_call;
} Sums;

typedef struct {
  const LvGraph *graph;
  const LvSpan *spans;
  const bool *is_dropped;
  const uint32_t *awaited;
  LvLinks links;
  GCancellable *cancellable;
  LvWait *of_stop;
  Sums *sums;         /* for each worker */
  Arrival **arrivals; /* likewise */
} Search;

/* One thread's stops, from the last to the first. */
typedef struct {
  const Search *search;
  Sums sums;
  /* A stack of the messages received later, the next on top. One may be dropped once a message
   * above it is known to be no newer. */
  Arrival *arrivals;
  size_t n_arrivals;
  LvId barrier_path; /* the last OpenMP barrier that waited */
  uint8_t barrier_flags;
} Walk;

static Arrival arrival_of(const Search *search, const LvExchange *exchange) {
  return (Arrival){search->spans[exchange->starts_send], exchange};
}

static LvTime time_sent(const Search *search, const Arrival *arrival) {
  const LvExchange *exchange = arrival->exchange;
  const LvTime into_call = lv_series_get(&search->links.series, exchange->link, LV_LINK_SEND_TIME) -
                           search->graph->spans[exchange->starts_send].begin;
  return arrival->sending.begin +
         CLAMP(into_call, 0, arrival->sending.end - arrival->sending.begin);
}

/* The links are read only where the calls overlap, which spares most cache misses. */
static inline bool is_older(const Search *search, const Arrival *a, const Arrival *b) {
  if (a->sending.end < b->sending.begin)
    return true;
  return a->sending.begin < b->sending.end && time_sent(search, a) < time_sent(search, b);
}

static uint8_t judge_order(Walk *walk, const LvExchange *exchange) {
  const Arrival arrival = arrival_of(walk->search, exchange);
  while (walk->n_arrivals > 0 &&
         !is_older(walk->search, &walk->arrivals[walk->n_arrivals - 1], &arrival))
    walk->n_arrivals--;
  if (walk->n_arrivals == 0)
    return 0;
  const LvStop *stops = walk->search->graph->stops;
  const LvExchange *older = walk->arrivals[walk->n_arrivals - 1].exchange;
  return stops[older->starts_send].container == stops[exchange->starts_send].container
             ? LV_WAIT_WRONG_ORDER_SAME
             : LV_WAIT_WRONG_ORDER_OTHER;
}

static bool is_dropped(const Search *search, LvTie tie) {
  return search->is_dropped != NULL && search->is_dropped[tie.index];
}

/* No other send waits for its receiver, wherever a replay moves the two. */
static bool completes_handshake(const LvGraph *graph, LvTie tie) {
  return tie.role == LV_TIE_COMPLETES_SEND && graph->is_handshake[tie.index];
}

static void remember_arrivals(Walk *walk, const LvStop *stop) {
  const Search *search = walk->search;
  for (uint32_t i = stop[1].first_tie; i-- > stop->first_tie;) {
    const LvTie tie = search->graph->ties[i];
    if (tie.role != LV_TIE_COMPLETES_RECEIVE || is_dropped(search, tie))
      continue;
    const Arrival arrival = arrival_of(search, &search->graph->exchanges[tie.index]);
    while (walk->n_arrivals > 0 &&
           walk->arrivals[walk->n_arrivals - 1].sending.begin >= arrival.sending.end)
      walk->n_arrivals--;
    walk->arrivals[walk->n_arrivals++] = arrival;
  }
}

static uint8_t judge_barrier(Walk *walk, LvId path) {
  if (path != walk->barrier_path) {
    const LvTrace *trace = walk->search->graph->trace;
    const char *name = lv_path_name(trace, path);
    const bool is_implicit = strstr(name, "implicit barrier") || strstr(name, "ibarrier");
    walk->barrier_path = path;
    walk->barrier_flags = is_implicit ? LV_WAIT_IMPLICIT : 0;
  }
  return walk->barrier_flags;
}

static void charge(Walk *walk, uint32_t stop, LvWait wait) {
  walk->search->of_stop[stop] = wait;
  walk->sums.ticks[wait.kind] += wait.ticks;
  walk->sums.counts[wait.kind]++;
}

/* The tasks between a barrier's pieces are no wait. What is left fills the pieces from the first.
 */
static void charge_barrier(Walk *walk, uint32_t last, uint32_t cause) {
  const LvGraph *graph = walk->search->graph;
  const LvSpan *spans = walk->search->spans;
  const uint32_t first = lv_graph_first_piece(graph, last);
  const LvId path = graph->stops[last].path;
  LvTime left = MIN(spans[cause].begin, spans[last].end) - spans[last].end;
  for (uint32_t i = first; i <= last; i++)
    if (graph->stops[i].path == path)
      left += spans[i].end - spans[i].begin;
  for (uint32_t i = first; i <= last && left > 0; i++) {
    const LvTime ticks = MIN(left, spans[i].end - spans[i].begin);
    if (graph->stops[i].path != path || ticks == 0)
      continue;
    charge(walk, i, (LvWait){ticks, cause, LV_WAIT_OMP_BARRIER, judge_barrier(walk, path)});
    left -= ticks;
  }
}

/* An OpenMP barrier's wait is charged here, since it may take up several stops. */
static LvWait wait_in_meeting(Walk *walk, uint32_t stop, LvTie tie) {
  const Search *search = walk->search;
  const LvMeeting *meeting = &search->graph->meetings[tie.index];
  const LvWaitKind kind = kind_of_meeting[meeting->kind];
  const uint32_t cause = search->awaited[meeting->first_member + tie.member];
  if (kind == LV_WAIT_NONE || cause == LV_NONE)
    return (LvWait){0};
  if (kind == LV_WAIT_OMP_BARRIER) {
    charge_barrier(walk, stop, cause);
    return (LvWait){0};
  }
  const LvSpan span = search->spans[stop];
  return (LvWait){MIN(search->spans[cause].begin, span.end) - span.begin, cause, (uint8_t)kind, 0};
}

/* The longest of its waits; but one for a sender goes before any for a receiver. */
static LvWait wait_of_call(Walk *walk, uint32_t index) {
  const Search *search = walk->search;
  const LvGraph *graph = search->graph;
  const LvStop *stop = &graph->stops[index];
  const LvSpan span = search->spans[index];
  const LvExchange *last_sent = NULL;
  LvTime last_sending = span.begin;
  LvWait for_receiver = {0};
  LvWait for_members = {0};
  for (uint32_t i = stop->first_tie; i < stop[1].first_tie; i++) {
    const LvTie tie = graph->ties[i];
    if (tie.role == LV_TIE_MEETS) {
      const LvWait wait = wait_in_meeting(walk, index, tie);
      if (wait.ticks > for_members.ticks)
        for_members = wait;
    } else if (tie.role == LV_TIE_COMPLETES_RECEIVE && !is_dropped(search, tie)) {
      const LvExchange *exchange = &graph->exchanges[tie.index];
      if (search->spans[exchange->starts_send].begin > last_sending) {
        last_sending = search->spans[exchange->starts_send].begin;
        last_sent = exchange;
      }
    } else if (completes_handshake(graph, tie) && !is_dropped(search, tie)) {
      const uint32_t post = graph->exchanges[tie.index].posts_receive;
      const LvTime posted = search->spans[post].begin;
      const LvTime ticks = MIN(posted, span.end) - span.begin;
      if (lv_send_lasts_until(graph, span, posted) && ticks > for_receiver.ticks)
        for_receiver = (LvWait){ticks, post, LV_WAIT_LATE_RECEIVER, 0};
    }
  }
  if (stop->only_tests)
    return (LvWait){0};
  const LvTime for_sender = MIN(last_sending, span.end) - span.begin;
  if (last_sent != NULL && for_sender > for_members.ticks)
    return (LvWait){for_sender, last_sent->starts_send, LV_WAIT_LATE_SENDER,
                    judge_order(walk, last_sent)};
  return for_sender == 0 && for_receiver.ticks > for_members.ticks ? for_receiver : for_members;
}

static void count_receives_in_no_call(Walk *walk, const LvStop *point) {
  for (uint32_t i = point->first_tie; i < point[1].first_tie; i++)
    walk->sums.n_receives_in_no_call +=
        walk->search->graph->ties[i].role == LV_TIE_COMPLETES_RECEIVE;
}

/* A thread's exchanges, and its partners' spans, lie all over memory. Each thing is fetched further
 * ahead than the one that it leads to. */
static inline void prefetch_before(const Search *search, const LvStop *stop) {
  const LvGraph *graph = search->graph;
  for (uint32_t i = MAX(stop->first_tie, 3 * TIES_AHEAD); i < stop[1].first_tie; i++) {
    const LvTie farthest = graph->ties[i - 3 * TIES_AHEAD];
    if (farthest.role == LV_TIE_COMPLETES_SEND)
      __builtin_prefetch(&graph->is_handshake[farthest.index]);
    const LvTie far = graph->ties[i - 2 * TIES_AHEAD];
    if (far.role == LV_TIE_COMPLETES_RECEIVE || completes_handshake(graph, far))
      __builtin_prefetch(&graph->exchanges[far.index]);
    const LvTie near = graph->ties[i - TIES_AHEAD];
    if (near.role == LV_TIE_COMPLETES_RECEIVE)
      __builtin_prefetch(&search->spans[graph->exchanges[near.index].starts_send]);
    else if (completes_handshake(graph, near))
      __builtin_prefetch(&search->spans[graph->exchanges[near.index].posts_receive]);
  }
}

static void search_container(size_t container, unsigned worker, void *data) {
  const Search *search = data;
  const LvGraph *graph = search->graph;
  const uint32_t first = graph->first_stop[container];
  const uint32_t end = graph->first_stop[container + 1];
  if (first == end)
    return;
  Walk walk = {search, search->sums[worker], search->arrivals[worker], 0, LV_NONE, 0};
  for (uint32_t i = end; i-- > first;) {
    if ((end - i) % STOPS_PER_CHECK == 1 && g_cancellable_is_cancelled(search->cancellable))
      return;
    const LvStop *stop = &graph->stops[i];
    prefetch_before(search, stop);
    if (stop->is_point) {
      count_receives_in_no_call(&walk, stop);
    } else {
      const LvWait wait = wait_of_call(&walk, i);
      if (wait.ticks > 0)
        charge(&walk, i, wait);
    }
    remember_arrivals(&walk, stop);
  }
  search->sums[worker] = walk.sums;
}

static uint32_t most_ties_of_a_container(const LvGraph *graph) {
  uint32_t most = 0;
  for (LvId i = 0; i < graph->trace->n_containers; i++)
    most = MAX(most, graph->stops[graph->first_stop[i + 1]].first_tie -
                         graph->stops[graph->first_stop[i]].first_tie);
  return most;
}

static bool has_teams_without_barriers(const LvGraph *graph) {
  bool has_teams = false;
  for (uint32_t i = 0; i < graph->n_meetings; i++) {
    if (graph->meetings[i].kind == LV_MEETING_OMP_BARRIER)
      return false;
    has_teams |= graph->meetings[i].kind == LV_MEETING_JOIN;
  }
  return has_teams && graph->gaps[LV_GAP_TEAMS] == 0;
}

static void add_up(LvWaitStates *waits, const Sums *sums, unsigned n_workers) {
  const LvGraph *graph = waits->graph;
  for (unsigned worker = 0; worker < n_workers; worker++) {
    waits->n_receives_in_no_call += sums[worker].n_receives_in_no_call;
    for (unsigned kind = 0; kind < LV_N_WAIT_KINDS; kind++) {
      waits->ticks[kind] += sums[worker].ticks[kind];
      waits->counts[kind] += sums[worker].counts[kind];
    }
  }
  waits->lacks_barriers = has_teams_without_barriers(graph);
  bool has_gap[LV_N_WAIT_KINDS] = {[LV_WAIT_OMP_BARRIER] = waits->lacks_barriers};
  has_gap[LV_WAIT_LATE_SENDER] = graph->gaps[LV_GAP_RECEIVES] + waits->n_receives_in_no_call > 0;
  has_gap[LV_WAIT_LATE_RECEIVER] = has_gap[LV_WAIT_LATE_SENDER] || graph->gaps[LV_GAP_POSTS] > 0;
  for (unsigned meeting = 0; meeting < LV_N_MEETING_KINDS; meeting++)
    has_gap[kind_of_meeting[meeting]] |= (graph->meetings_in_doubt >> meeting & 1) != 0;
  /* Finding no wait among some of the calls says nothing about the others. */
  for (unsigned kind = LV_WAIT_NONE + 1; kind < LV_N_WAIT_KINDS; kind++) {
    waits->is_unknown[kind] = has_gap[kind] && waits->counts[kind] == 0;
    waits->is_partial[kind] = has_gap[kind] && waits->counts[kind] > 0;
  }
}

LvWaitStates *lv_wait_states_new(const LvGraph *graph, const LvSpan *spans,
                                 const bool *is_exchange_dropped, GCancellable *cancellable,
                                 GError **error) {
  lv_autoscratch const uint32_t *awaited = lv_awaited_find(graph, spans, cancellable);
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;

  const unsigned n_workers = lv_parallel_n_workers();
  g_autofree Sums *sums = g_new0(Sums, n_workers);
  g_autofree Arrival **arrivals = g_new(Arrival *, n_workers);
  const uint32_t most_arrivals = most_ties_of_a_container(graph);
  for (unsigned i = 0; i < n_workers; i++)
    arrivals[i] = lv_scratch_new(Arrival, most_arrivals);
  Search search = {.graph = graph,
                   .spans = spans,
                   .is_dropped = is_exchange_dropped,
                   .awaited = awaited,
                   .cancellable = cancellable,
                   .of_stop = lv_scratch_new(LvWait, graph->n_stops),
                   .sums = sums,
                   .arrivals = arrivals};
  lv_links_init(&search.links, graph->trace, LV_LINK_MESSAGE);
  lv_phase_for(cancellable, 0.15, graph->trace->n_containers, search_container, &search);
  for (unsigned i = 0; i < n_workers; i++)
    lv_scratch_free(arrivals[i]);

  g_autoptr(LvWaitStates) waits = g_new0(LvWaitStates, 1);
  waits->graph = graph;
  waits->of_stop = search.of_stop;
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;
  add_up(waits, sums, n_workers);
  return g_steal_pointer(&waits);
}

void lv_wait_states_free(LvWaitStates *waits) {
  if (waits == NULL)
    return;
  lv_scratch_free(waits->of_stop);
  g_free(waits);
}

static void *make_recorded(LvTrace *trace, GCancellable *cancellable, GError **error) {
  const LvGraph *graph = lv_graph_get(trace, cancellable, error);
  return graph == NULL ? NULL : lv_wait_states_new(graph, graph->spans, NULL, cancellable, error);
}

const LvWaitStates *lv_wait_states_get(LvTrace *trace, GCancellable *cancellable, GError **error) {
  static const LvMemo memo = {make_recorded, (GDestroyNotify)lv_wait_states_free};
  return lv_memo_get(&memo, trace, cancellable, error);
}
