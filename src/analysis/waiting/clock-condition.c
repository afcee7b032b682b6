#include "analysis/waiting/clock-condition.h"

#include "model/links.h"
#include "model/parallel.h"
#include "model/scratch.h"

#define EXCHANGES_PER_TASK 16384

typedef struct {
  const LvGraph *graph;
  LvInset *insets;
} Measuring;

static void measure_insets(size_t task, unsigned worker, void *data) {
  const Measuring *measuring = data;
  const LvGraph *graph = measuring->graph;
  LvLinks links;
  lv_links_init(&links, graph->trace, LV_LINK_MESSAGE);
  const size_t end = MIN((task + 1) * EXCHANGES_PER_TASK, graph->n_exchanges);
  for (size_t i = task * EXCHANGES_PER_TASK; i < end; i++) {
    const LvExchange *exchange = &graph->exchanges[i];
    const LvLink link = lv_links_get(&links, exchange->link);
    const LvSpan send = graph->spans[exchange->starts_send];
    const LvSpan receive = graph->spans[exchange->completes_receive];
    measuring->insets[i] =
        (LvInset){CLAMP(link.send.begun.time, send.begin, send.end) - send.begin,
                  receive.end - CLAMP(link.receive.done.time, receive.begin, receive.end)};
  }
}

LvInset *lv_insets_new(const LvGraph *graph) {
  Measuring measuring = {graph, lv_scratch_new(LvInset, graph->n_exchanges)};
  lv_parallel_for(graph->n_exchanges / EXCHANGES_PER_TASK + 1, measure_insets, &measuring);
  return measuring.insets;
}

LvInset lv_insets_of_stop(const LvGraph *graph, const LvInset *insets, uint32_t stop) {
  LvInset longest = {0};
  for (uint32_t i = graph->stops[stop].first_tie; i < graph->stops[stop + 1].first_tie; i++) {
    const LvTie tie = graph->ties[i];
    if (tie.role == LV_TIE_STARTS_SEND)
      longest.lead = MAX(longest.lead, insets[tie.index].lead);
    else if (tie.role == LV_TIE_COMPLETES_RECEIVE)
      longest.lag = MAX(longest.lag, insets[tie.index].lag);
  }
  return longest;
}

typedef struct {
  const LvGraph *graph;
  const LvSpan *spans;
  uint64_t *by_container;
  LvViolations found;
} Counting;

static inline void check(Counting *counting, uint32_t cause, uint32_t stop, LvTime delay) {
  counting->found.n_checked++;
  if (delay >= 0)
    return;
  counting->found.count++;
  if (-delay > counting->found.deepest) {
    counting->found.deepest = -delay;
    counting->found.cause = cause;
    counting->found.effect = stop;
  }
  counting->found.depth -= (double)delay;
  if (counting->by_container != NULL)
    counting->by_container[counting->graph->stops[stop].container]++;
}

static void check_meeting(Counting *counting, const LvMeeting *meeting) {
  const LvMember *members = counting->graph->members + meeting->first_member;
  LvTime latest = -LV_TIME_LIMIT;
  uint32_t last = LV_NONE;
  uint32_t n_seen = 0;
  for (uint32_t i = 0; i < meeting->n_members; i++) {
    for (; n_seen < (meeting->kind == LV_MEETING_SCAN ? i : meeting->n_members); n_seen++) {
      if (members[n_seen].sends && counting->spans[members[n_seen].stop].begin > latest) {
        last = members[n_seen].stop;
        latest = counting->spans[last].begin;
      }
    }
    if (members[i].receives)
      check(counting, last, members[i].stop, counting->spans[members[i].stop].end - latest);
  }
}

LvViolations lv_violations_count(const LvGraph *graph, const LvSpan *spans, const LvInset *insets,
                                 uint64_t *by_container) {
  Counting counting = {.graph = graph, .spans = spans};
  counting.by_container = by_container;
  for (uint32_t i = 0; i < graph->n_exchanges; i++)
    check(&counting, graph->exchanges[i].starts_send, graph->exchanges[i].completes_receive,
          lv_exchange_delay(graph, spans, insets, i));
  for (uint32_t i = 0; i < graph->n_meetings; i++) {
    if (lv_meeting_binds_clocks(&graph->meetings[i]))
      check_meeting(&counting, &graph->meetings[i]);
  }
  return counting.found;
}
