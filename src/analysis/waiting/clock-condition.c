#include "analysis/waiting/clock-condition.h"

#include "model/links.h"
#include "model/parallel.h"
#include "model/scratch.h"

#define EXCHANGES_PER_TASK 16384
#define MEETINGS_PER_TASK 64

typedef struct {
  const LvGraph *graph;
  LvInset *insets;
} Measuring;

static void measure_insets(size_t first, size_t end, unsigned worker, void *data) {
  const Measuring *measuring = data;
  const LvGraph *graph = measuring->graph;
  LvLinks links;
  lv_links_init(&links, graph->trace, LV_LINK_MESSAGE);
  for (size_t i = first; i < end; i++) {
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
  lv_parallel_for_ranges(graph->n_exchanges, EXCHANGES_PER_TASK, measure_insets, &measuring);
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
  const LvInset *insets;
  uint64_t *by_container;
  size_t n_exchange_tasks; /* those of the meetings follow */
  LvViolations *by_task;
  LvViolations found; /* in a task's own copy */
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
    __atomic_fetch_add(&counting->by_container[counting->graph->stops[stop].container], 1,
                       __ATOMIC_RELAXED);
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

static void check_exchanges(Counting *counting, size_t task) {
  const LvGraph *graph = counting->graph;
  const size_t end = MIN((task + 1) * EXCHANGES_PER_TASK, graph->n_exchanges);
  for (size_t i = task * EXCHANGES_PER_TASK; i < end; i++)
    check(counting, graph->exchanges[i].starts_send, graph->exchanges[i].completes_receive,
          lv_exchange_delay(graph, counting->spans, counting->insets, (uint32_t)i));
}

static void check_meetings(Counting *counting, size_t task) {
  const LvGraph *graph = counting->graph;
  const size_t end = MIN((task + 1) * MEETINGS_PER_TASK, graph->n_meetings);
  for (size_t i = task * MEETINGS_PER_TASK; i < end; i++)
    if (lv_meeting_binds_clocks(&graph->meetings[i]))
      check_meeting(counting, &graph->meetings[i]);
}

static void count_task(size_t task, unsigned worker, void *data) {
  Counting counting = *(const Counting *)data;
  if (task < counting.n_exchange_tasks)
    check_exchanges(&counting, task);
  else
    check_meetings(&counting, task - counting.n_exchange_tasks);
  counting.by_task[task] = counting.found;
}

LvViolations lv_violations_count(const LvGraph *graph, const LvSpan *spans, const LvInset *insets,
                                 uint64_t *by_container) {
  Counting counting = {.graph = graph,
                       .spans = spans,
                       .insets = insets,
                       .n_exchange_tasks = graph->n_exchanges / EXCHANGES_PER_TASK + 1};
  counting.by_container = by_container;
  const size_t n_tasks = counting.n_exchange_tasks + graph->n_meetings / MEETINGS_PER_TASK + 1;
  lv_autoscratch LvViolations *by_task = counting.by_task = lv_scratch_new(LvViolations, n_tasks);
  lv_parallel_for(n_tasks, count_task, &counting);
  LvViolations all = {0};
  for (const LvViolations *part = by_task; part < by_task + n_tasks; part++) {
    const LvViolations *worst = part->deepest > all.deepest ? part : &all;
    all = (LvViolations){all.n_checked + part->n_checked,
                         all.count + part->count,
                         worst->deepest,
                         worst->cause,
                         worst->effect,
                         all.depth + part->depth};
  }
  return all;
}
