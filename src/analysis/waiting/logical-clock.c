#include "analysis/waiting/logical-clock.h"

#include <string.h>

#include "model/headway.h"
#include "model/scratch.h"

#define TICKS_PER_CATCH_UP 100000 /* a clock that jumped ahead loses one tick in so many */
#define RAMP_SLOPE 0.01
#define MAX_FORWARD_PASSES 32
#define STOPS_PER_CANCEL_CHECK 65536

/* The beginning of stop s is the event 2s, and its end 2s + 1. */
typedef uint64_t Event;

typedef struct {
  const LvGraph *graph;
  const LvCausalOrder *order;
  const LvInset *insets;
  const LvSpan *given;
  GCancellable *cancellable;
  LvSpan *spans;
  LvTime *bounds;    /* by member: the latest beginning among the senders up to it */
  uint32_t *n_seen;  /* by meeting: the members that have their bound */
  LvTime *deadlines; /* by stop: the latest at which it may begin */
  bool must_repeat;
} Clock;

static inline LvTime time_of(const LvSpan *spans, Event event) {
  return event % 2 == 0 ? spans[event / 2].begin : spans[event / 2].end;
}

static inline void set_time(LvSpan *spans, Event event, LvTime time) {
  *(event % 2 == 0 ? &spans[event / 2].begin : &spans[event / 2].end) = time;
}

static uint32_t row_of(const LvGraph *graph, Event event) {
  const LvStop *stop = &graph->stops[event / 2];
  return event % 2 == 0 ? stop->begin_row : stop->end_row;
}

/* Whether a trace cannot tell it from the event before it, so that both must move as one. */
static bool is_glued(const LvGraph *graph, Event event) {
  return event > 0 && time_of(graph->spans, event) == time_of(graph->spans, event - 1) &&
         row_of(graph, event) == row_of(graph, event - 1) &&
         graph->stops[event / 2].container == graph->stops[(event - 1) / 2].container;
}

static bool sends(const LvGraph *graph, uint32_t stop) {
  for (uint32_t i = graph->stops[stop].first_tie; i < graph->stops[stop + 1].first_tie; i++) {
    const LvTie tie = graph->ties[i];
    if (tie.role == LV_TIE_STARTS_SEND ||
        (tie.role == LV_TIE_MEETS &&
         graph->members[graph->meetings[tie.index].first_member + tie.member].sends))
      return true;
  }
  return false;
}

/* Where the event falls if the interval before it keeps its length, but for the catching up. */
static inline LvTime follow(const Clock *clock, Event event) {
  const LvTime from = time_of(clock->given, event - 1);
  const LvTime to = time_of(clock->given, event);
  const LvTime caught_up = to / TICKS_PER_CATCH_UP - from / TICKS_PER_CATCH_UP;
  return MAX(time_of(clock->spans, event),
             lv_time_add(time_of(clock->spans, event - 1), to - from - caught_up));
}

static LvTime latest_sender(Clock *clock, LvTie tie) {
  const LvMeeting *meeting = &clock->graph->meetings[tie.index];
  const LvMember *members = clock->graph->members + meeting->first_member;
  const uint32_t n_causes = meeting->kind == LV_MEETING_SCAN ? tie.member : meeting->n_members;
  if (!lv_meeting_binds_clocks(meeting) || !members[tie.member].receives || n_causes == 0)
    return -LV_TIME_LIMIT;
  LvTime *bounds = clock->bounds + meeting->first_member;
  for (uint32_t *i = &clock->n_seen[tie.index]; *i < n_causes; ++*i) {
    const LvTime before = *i > 0 ? bounds[*i - 1] : -LV_TIME_LIMIT;
    bounds[*i] = members[*i].sends ? MAX(before, clock->spans[members[*i].stop].begin) : before;
  }
  return bounds[n_causes - 1];
}

static LvTime earliest_end(Clock *clock, uint32_t stop) {
  const LvGraph *graph = clock->graph;
  LvTime earliest = -LV_TIME_LIMIT;
  for (uint32_t i = graph->stops[stop].first_tie; i < graph->stops[stop + 1].first_tie; i++) {
    const LvTie tie = graph->ties[i];
    LvTime bound = earliest;
    if (tie.role == LV_TIE_MEETS)
      bound = latest_sender(clock, tie);
    else if (tie.role == LV_TIE_COMPLETES_RECEIVE)
      bound = lv_time_add(clock->spans[graph->exchanges[tie.index].starts_send].begin,
                          lv_inset_length(clock->insets[tie.index]));
    earliest = MAX(earliest, bound);
  }
  return earliest;
}

/* A send that is dragged along may have been received already, which takes another pass. */
static void drag_glued(Clock *clock, Event event) {
  const LvTime time = time_of(clock->spans, event);
  for (; is_glued(clock->graph, event) && time_of(clock->spans, event - 1) < time; event--) {
    set_time(clock->spans, event - 1, time);
    clock->must_repeat |= event % 2 == 1 && sends(clock->graph, (uint32_t)(event / 2));
  }
}

/* A call that waits gives up what its thread is ahead by, as far as its waiting goes. Otherwise
 * each jump would stay, and those of threads that wait for each other would pile up. */
static void end_stop(Clock *clock, uint32_t stop) {
  const LvGraph *graph = clock->graph;
  const Event event = 2 * (Event)stop + 1;
  const LvInset inset = lv_insets_of_stop(graph, clock->insets, stop);
  const LvTime rigid =
      MIN(lv_inset_length(inset), graph->spans[stop].end - graph->spans[stop].begin);
  const LvSpan span = clock->spans[stop];
  const LvTime caused = clock->order->is_cut[stop] ? span.begin : earliest_end(clock, stop);
  const LvTime waiting = MAX(caused - span.begin, 0);
  const LvTime own = MAX(MAX(span.end, lv_time_add(span.begin, rigid)),
                         lv_time_add(follow(clock, event), -waiting));
  clock->spans[stop].end = MAX(own, caused);
  if (caused > own)
    drag_glued(clock, event);
  if (stop + 1 < graph->first_stop[graph->stops[stop].container + 1])
    clock->spans[stop + 1].begin = follow(clock, event + 1);
}

static void pass_forward(Clock *clock) {
  memset(clock->n_seen, 0, clock->graph->n_meetings * sizeof *clock->n_seen);
  clock->must_repeat = false;
  lv_phase_begin(clock->cancellable, 0.08, clock->graph->n_stops);
  for (uint32_t i = 0; i < clock->graph->n_stops; i++) {
    if (i % STOPS_PER_CANCEL_CHECK == 0 &&
        !lv_phase_advance(clock->cancellable, STOPS_PER_CANCEL_CHECK))
      return;
    end_stop(clock, clock->order->stops[i]);
  }
}

static void set_meeting_deadlines(Clock *clock, const LvMeeting *meeting) {
  const LvMember *members = clock->graph->members + meeting->first_member;
  LvTime earliest = LV_TIME_LIMIT;
  uint32_t seen_from = meeting->n_members;
  for (uint32_t i = meeting->n_members; i-- > 0;) {
    for (; seen_from > (meeting->kind == LV_MEETING_SCAN ? i + 1 : 0); seen_from--) {
      if (members[seen_from - 1].receives)
        earliest = MIN(earliest, clock->spans[members[seen_from - 1].stop].end);
    }
    if (members[i].sends)
      clock->deadlines[members[i].stop] = MIN(clock->deadlines[members[i].stop], earliest);
  }
}

/* The backward pass only ever delays, so these hold however the receivers move in it. */
static void set_deadlines(Clock *clock) {
  const LvGraph *graph = clock->graph;
  for (uint32_t i = 0; i < graph->n_stops; i++)
    clock->deadlines[i] = LV_TIME_LIMIT;
  for (uint32_t i = 0; i < graph->n_exchanges; i++) {
    const uint32_t send = graph->exchanges[i].starts_send;
    const LvTime deadline = lv_time_add(clock->spans[send].begin,
                                        lv_exchange_delay(graph, clock->spans, clock->insets, i));
    clock->deadlines[send] = MIN(clock->deadlines[send], deadline);
  }
  for (uint32_t i = 0; i < graph->n_meetings; i++) {
    if (lv_meeting_binds_clocks(&graph->meetings[i]))
      set_meeting_deadlines(clock, &graph->meetings[i]);
  }
}

/* The most by which the event, and those glued before it, may be delayed. */
static LvTime leeway(const Clock *clock, Event event) {
  const LvTime time = time_of(clock->spans, event);
  LvTime deadline = LV_TIME_LIMIT;
  do {
    if (event % 2 == 0)
      deadline = MIN(deadline, clock->deadlines[event / 2]);
  } while (is_glued(clock->graph, event--));
  return MAX(deadline - time, 0);
}

/* A send at `low` falls short of the ramp by `deficit`, so the ramp steepens from there to `high`.
 */
static void steepen(Clock *clock, Event low, Event high, LvTime deficit) {
  const LvTime top = time_of(clock->given, high);
  const double length = (double)(top - time_of(clock->given, low));
  for (Event event = low + 1; event < high && length > 0; event++) {
    const double share = (double)(top - time_of(clock->given, event)) / length;
    const LvTime lowered = MIN(lv_length_of_real((double)deficit * share), deficit);
    set_time(clock->spans, event, time_of(clock->spans, event) - lowered);
  }
}

static void pass_backward(size_t container, unsigned worker, void *data) {
  Clock *clock = data;
  const Event first = 2 * (Event)clock->graph->first_stop[container];
  const Event end = 2 * (Event)clock->graph->first_stop[container + 1];
  if (first == end || g_cancellable_is_cancelled(clock->cancellable))
    return;
  Event top = end - 1;                       /* of the ramp */
  LvTime later = time_of(clock->spans, top); /* the next event, as the forward pass left it */
  double height = 0;
  for (Event event = end - 1; event-- > first;) {
    const LvTime time = time_of(clock->spans, event);
    const LvTime length = time_of(clock->given, event + 1) - time_of(clock->given, event);
    if (later - time > length) {
      height += (double)(later - time - length);
      top = event + 1;
    }
    later = time;
    height = MAX(height - RAMP_SLOPE * (double)length, 0);
    if (height < 1)
      continue;
    if (length == 0 && is_glued(clock->graph, event + 1)) {
      set_time(clock->spans, event, time_of(clock->spans, event + 1));
      continue;
    }
    const LvTime room = time_of(clock->spans, event + 1) - time;
    const LvTime wanted = MIN(lv_length_of_real(height), room);
    const LvTime allowed = leeway(clock, event);
    set_time(clock->spans, event, time + MIN(wanted, allowed));
    if (allowed < wanted) {
      steepen(clock, event, top, wanted - allowed);
      height = (double)allowed;
      top = event;
    }
  }
}

LvSpan *lv_logical_clock_run(const LvGraph *graph, const LvCausalOrder *order,
                             const LvInset *insets, const LvSpan *given,
                             GCancellable *cancellable) {
  lv_autoscratch LvSpan *spans = lv_scratch_new(LvSpan, graph->n_stops);
  lv_autoscratch LvTime *bounds = lv_scratch_new(LvTime, graph->n_members);
  lv_autoscratch uint32_t *n_seen = lv_scratch_new(uint32_t, graph->n_meetings);
  lv_autoscratch LvTime *deadlines = lv_scratch_new(LvTime, graph->n_stops);
  memcpy(spans, given, graph->n_stops * sizeof *spans);
  Clock clock = {graph, order, insets, given, cancellable, spans, bounds, n_seen, deadlines, true};
  for (int pass = 0; pass < MAX_FORWARD_PASSES && clock.must_repeat; pass++)
    pass_forward(&clock);
  set_deadlines(&clock);
  lv_phase_for(cancellable, 0.04, graph->trace->n_containers, pass_backward, &clock);
  return g_cancellable_is_cancelled(cancellable) ? NULL : g_steal_pointer(&spans);
}
