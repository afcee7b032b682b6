#include "analysis/waiting/replay.h"

#include "model/headway.h"
#include "model/scratch.h"

#define STOPS_PER_CHECK 65536

/* One moment, as recorded and as predicted. */
typedef struct {
  LvTime was;
  LvTime now;
} Moment;

#define LONG_AGO ((Moment){-LV_TIME_LIMIT, -LV_TIME_LIMIT})

/* The latest beginning of the senders among a meeting's first members. */
typedef struct {
  Moment latest;
  uint32_t n_members;
} Arrivals;

typedef struct {
  const LvHypothesis *hypothesis;
  const LvGraph *graph;
  const LvTransfers *transfers;
  LvSpan *spans;
  Arrivals *arrivals; /* by meeting */
  Moment *before;     /* by member of a scan: the arrivals before it */
} Replay;

/* What the ties of one stop come to. */
typedef struct {
  uint32_t stop;
  LvSpan was;
  double factor; /* of its own cost */
  Moment ready;  /* all that it depends on has happened */
} Call;

static inline Moment later(Moment a, Moment b) {
  return (Moment){MAX(a.was, b.was), MAX(a.now, b.now)};
}

static inline LvTime scale(LvTime length, double factor) {
  return factor == 1 ? length : lv_length_of_real((double)length * factor + 0.5);
}

/* The call cannot end until `lag` after `cause`. Where the recorded one did, as with bad clocks, it
 * may again, by as much. */
static inline void depend(Call *call, Moment cause, LvTime lag) {
  lag = MIN(lag, call->was.end - cause.was);
  const LvTime new_lag = lag > 0 ? scale(lag, call->factor) : lag;
  call->ready = later(call->ready, (Moment){cause.was + lag, lv_time_add(cause.now, new_lag)});
}

static inline void await_message(const Replay *replay, Call *call, LvTie tie) {
  const LvTransfers *transfers = replay->transfers;
  const LvTransferEnds ends = lv_transfers_find_ends(transfers, replay->graph, call->stop, tie);
  if (ends.remote == LV_NONE)
    return;
  const Moment ready = {lv_transfer_ends_ready(ends, replay->graph->spans),
                        transfers->is_dropped[tie.index]
                            ? -LV_TIME_LIMIT
                            : lv_transfer_ends_ready(ends, replay->spans)};
  const uint8_t size_class = transfers->of_exchange[tie.index].size_class;
  depend(call, ready, ends.local != LV_NONE ? transfers->flights[size_class] : 0);
}

static inline bool is_removed(const Replay *replay, uint32_t stop) {
  return lv_transfers_removes_stop(replay->transfers, replay->hypothesis, replay->graph, stop);
}

/* Each member is read once, however many wait for it. */
static Moment find_last_arrival(const Replay *replay, LvTie tie) {
  const LvGraph *graph = replay->graph;
  const LvMeeting *meeting = &graph->meetings[tie.index];
  const bool is_scan = meeting->kind == LV_MEETING_SCAN;
  Arrivals *arrivals = &replay->arrivals[tie.index];
  if (arrivals->n_members == 0)
    arrivals->latest = LONG_AGO;
  for (; arrivals->n_members < (is_scan ? tie.member : meeting->n_members); arrivals->n_members++) {
    const uint32_t index = meeting->first_member + arrivals->n_members;
    const uint32_t stop = graph->members[index].stop;
    if (is_scan)
      replay->before[index] = arrivals->latest;
    if (graph->members[index].sends)
      arrivals->latest =
          later(arrivals->latest,
                (Moment){graph->spans[stop].begin,
                         is_removed(replay, stop) ? -LV_TIME_LIMIT : replay->spans[stop].begin});
  }
  return is_scan && tie.member < arrivals->n_members
             ? replay->before[meeting->first_member + tie.member]
             : arrivals->latest;
}

static void await_meeting(const Replay *replay, Call *call, LvTie tie) {
  const LvMeeting *meeting = &replay->graph->meetings[tie.index];
  if (!replay->graph->members[meeting->first_member + tie.member].receives)
    return;
  const Moment last = find_last_arrival(replay, tie);
  if (lv_meeting_binds_clocks(meeting) || call->was.end >= last.was)
    depend(call, last, 0);
}

/* Starting up, making communicators and OpenMP's barriers are no matter of the network. */
static bool uses_network(const LvGraph *graph, const LvStop *stop, LvTie tie) {
  if (tie.role != LV_TIE_MEETS || graph->meetings[tie.index].kind <= LV_MEETING_SCAN)
    return true;
  return graph->meetings[tie.index].kind == LV_MEETING_OTHER &&
         (lv_call_completes_requests(stop->call) ||
          (stop->call >= LV_CALL_BARRIER && stop->call <= LV_CALL_NONBLOCKING_COLLECTIVE));
}

/* Such as a send to MPI_PROC_NULL, or a collective of one rank. Where the trace lacks partners, the
 * call may have waited for one. */
static bool is_known_to_be_alone(const LvGraph *graph, LvCallKind kind) {
  if (kind >= LV_CALL_SEND && kind <= LV_CALL_TEST)
    return graph->gaps[LV_GAP_RECEIVES] == 0;
  return kind >= LV_CALL_BARRIER && kind <= LV_CALL_NONBLOCKING_COLLECTIVE &&
         graph->gaps[LV_GAP_COMMUNICATORS] == 0;
}

/* Whether the call takes no time but that of waiting. */
static inline bool is_free(const Replay *replay, const Call *call) {
  const LvGraph *graph = replay->graph;
  const LvStop *stop = &graph->stops[call->stop];
  const bool is_ideal =
      replay->hypothesis->is_network_ideal &&
      lv_hypothesis_reaches(replay->hypothesis, stop->container, call->was.begin, call->was.end);
  if (!is_ideal && replay->transfers->n_dropped == 0)
    return false;
  for (uint32_t i = stop->first_tie; i < stop[1].first_tie; i++) {
    const LvTie tie = graph->ties[i];
    if (is_ideal ? !uses_network(graph, stop, tie)
                 : tie.role == LV_TIE_MEETS || !replay->transfers->is_dropped[tie.index])
      return false;
  }
  return stop->first_tie < stop[1].first_tie ||
         (is_ideal && is_known_to_be_alone(graph, stop->call));
}

/* A thread is idle before its start in a team, as its master is before the join. */
static bool ends_idling(const LvGraph *graph, const LvStop *stop) {
  for (uint32_t i = stop->first_tie; i < stop[1].first_tie; i++) {
    const LvTie tie = graph->ties[i];
    if (tie.role != LV_TIE_MEETS)
      continue;
    const LvMeeting *meeting = &graph->meetings[tie.index];
    if ((meeting->kind == LV_MEETING_FORK || meeting->kind == LV_MEETING_JOIN) &&
        graph->members[meeting->first_member + tie.member].receives)
      return true;
  }
  return false;
}

static inline Call begin_call(const Replay *replay, uint32_t index, bool is_cut) {
  const LvGraph *graph = replay->graph;
  const LvStop *stop = &graph->stops[index];
  Call call = {.stop = index, .was = graph->spans[index], .factor = 1};
  LvTime length = replay->spans[index].end;
  call.ready = (Moment){call.was.begin, replay->spans[index].begin};
  if (stop->is_point && !is_cut && ends_idling(graph, stop)) {
    const LvTime start = graph->trace->info.start;
    call.ready = index > graph->first_stop[stop->container]
                     ? (Moment){graph->spans[index - 1].end, replay->spans[index - 1].end}
                     : (Moment){start, start};
    length = replay->spans[index].begin - call.ready.now;
  }
  if (is_free(replay, &call))
    call.factor = 0;
  else if (length != call.was.end - call.ready.was && call.was.end > call.ready.was)
    call.factor = (double)length / (double)(call.was.end - call.ready.was);
  return call;
}

/* Its beginning is known; this settles its end, and so the beginning of the next. */
static inline void replay_stop(const Replay *replay, uint32_t index, bool is_cut) {
  const LvGraph *graph = replay->graph;
  const LvStop *stop = &graph->stops[index];
  Call call = begin_call(replay, index, is_cut);
  const bool is_alone = is_cut || is_removed(replay, index);
  for (uint32_t i = stop->first_tie; i < stop[1].first_tie && !is_alone; i++) {
    if (graph->ties[i].role == LV_TIE_MEETS)
      await_meeting(replay, &call, graph->ties[i]);
    else
      await_message(replay, &call, graph->ties[i]);
  }
  LvSpan *span = &replay->spans[index];
  span->end = lv_time_add(call.ready.now, scale(call.was.end - call.ready.was, call.factor));
  if (stop->is_point)
    span->begin = span->end;
  if (index + 1 < graph->first_stop[stop->container + 1])
    span[1].begin = lv_time_add(span->end, span[1].begin);
}

void lv_replay(const LvHypothesis *hypothesis, const LvGraph *graph, const LvCausalOrder *order,
               const LvTransfers *transfers, LvSpan *spans, GCancellable *cancellable) {
  lv_autoscratch Arrivals *arrivals = lv_scratch_new(Arrivals, graph->n_meetings);
  lv_autoscratch Moment *before = lv_scratch_new(Moment, graph->n_members);
  const Replay replay = {hypothesis, graph, transfers, spans, arrivals, before};
  for (LvId container = 0; container < graph->trace->n_containers; container++) {
    const uint32_t first = graph->first_stop[container];
    if (first < graph->first_stop[container + 1])
      spans[first].begin = lv_time_add(graph->trace->info.start, spans[first].begin);
  }
  lv_phase_begin(cancellable, 0.6, graph->n_stops);
  for (uint32_t i = 0; i < graph->n_stops; i++) {
    if (i % STOPS_PER_CHECK == 0 && !lv_phase_advance(cancellable, STOPS_PER_CHECK))
      return;
    const uint32_t stop = order->stops[i];
    replay_stop(&replay, stop, order->n_cut > 0 && order->is_cut[stop]);
  }
}
