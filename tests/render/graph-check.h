/* What holds for every dependency graph, checked by brute force. */
#pragma once

#include "analysis/waiting/causal-order.h"

static void check_stops(const LvGraph *graph) {
  for (LvId id = 0; id < graph->trace->n_containers; id++) {
    for (uint32_t stop = graph->first_stop[id]; stop < graph->first_stop[id + 1]; stop++) {
      const LvSpan span = graph->spans[stop];
      g_assert_cmpuint(graph->stops[stop].container, ==, id);
      g_assert_cmpint(span.begin, <=, span.end);
      g_assert_true(stop == graph->first_stop[id] || graph->spans[stop - 1].end <= span.begin);
      const uint32_t found = lv_graph_seek(graph, id, span.end);
      g_assert_cmpint(graph->spans[found].end, ==, span.end);
      g_assert_true(found == graph->first_stop[id] || graph->spans[found - 1].end < span.end);
    }
  }
}

static uint32_t stop_of_tie(const LvGraph *graph, LvTie tie) {
  if (tie.role == LV_TIE_MEETS)
    return graph->members[graph->meetings[tie.index].first_member + tie.member].stop;
  const LvExchange *exchange = &graph->exchanges[tie.index];
  return (uint32_t[]){exchange->starts_send, exchange->completes_send, exchange->posts_receive,
                      exchange->completes_receive}[tie.role];
}

static void check_ties(const LvGraph *graph) {
  uint64_t n_ties = 0;
  for (uint32_t i = 0; i < graph->n_exchanges; i++) {
    const LvExchange *exchange = &graph->exchanges[i];
    n_ties += 2 + (exchange->completes_send != LV_NONE) + (exchange->posts_receive != LV_NONE);
    g_assert_cmpuint(exchange->starts_send, <=, exchange->completes_send);
    g_assert_true(exchange->posts_receive == LV_NONE ||
                  exchange->posts_receive <= exchange->completes_receive);
  }
  for (uint32_t i = 0; i < graph->n_meetings; i++) {
    g_assert_cmpuint(graph->meetings[i].n_members, >=, 2);
    n_ties += graph->meetings[i].n_members;
  }
  g_assert_cmpuint(graph->stops[graph->n_stops].first_tie, ==, n_ties);
  for (uint32_t stop = 0; stop < graph->n_stops; stop++)
    for (uint32_t i = graph->stops[stop].first_tie; i < graph->stops[stop + 1].first_tie; i++)
      g_assert_cmpuint(stop_of_tie(graph, graph->ties[i]), ==, stop);
}

typedef struct {
  const LvGraph *graph;
  const LvCausalOrder *order;
  const uint32_t *places; /* from 1 */
} Placing;

static void check_dependency(const Placing *placing, uint32_t stop, uint32_t needed) {
  const LvGraph *graph = placing->graph;
  if (!placing->order->is_cut[stop] && needed > graph->first_stop[graph->stops[needed].container])
    g_assert_cmpuint(placing->places[needed - 1], <, placing->places[stop]);
}

static void check_meeting_order(const Placing *placing, const LvMeeting *meeting) {
  const LvMember *members = placing->graph->members + meeting->first_member;
  for (uint32_t i = 0; i < meeting->n_members; i++)
    for (uint32_t k = 0; k < (meeting->kind == LV_MEETING_SCAN ? i : meeting->n_members); k++)
      if (members[i].receives && members[k].sends)
        check_dependency(placing, members[i].stop, members[k].stop);
}

static uint32_t check_order(LvTrace *trace, const LvGraph *graph, LvOrderBasis basis) {
  const LvCausalOrder *order = lv_causal_order_get(trace, basis, NULL, NULL);
  g_autofree uint32_t *places = g_new0(uint32_t, graph->n_stops + 1);
  for (uint32_t i = 0; i < graph->n_stops; i++) {
    const uint32_t stop = order->stops[i];
    g_assert_cmpuint(places[stop], ==, 0);
    g_assert_true(stop == graph->first_stop[graph->stops[stop].container] || places[stop - 1] > 0);
    places[stop] = i + 1;
  }
  const Placing placing = {graph, order, places};
  for (uint32_t i = 0; i < graph->n_exchanges; i++) {
    const LvExchange *exchange = &graph->exchanges[i];
    check_dependency(&placing, exchange->completes_receive, exchange->starts_send);
    if (basis == LV_ORDER_BY_ALL && graph->is_handshake[exchange - graph->exchanges])
      check_dependency(&placing, exchange->completes_send, exchange->posts_receive);
  }
  for (const LvMeeting *meeting = graph->meetings; meeting < graph->meetings + graph->n_meetings;
       meeting++)
    if (basis == LV_ORDER_BY_ALL || meeting->kind < LV_MEETING_INIT ||
        meeting->kind > LV_MEETING_OTHER)
      check_meeting_order(&placing, meeting);
  return order->n_cut;
}

/* Returns how many stops the larger of the two orders cuts. */
static uint32_t check_graph(LvTrace *trace) {
  const LvGraph *graph = lv_graph_get(trace, NULL, NULL);
  check_stops(graph);
  check_ties(graph);
  const uint32_t n_cut = check_order(trace, graph, LV_ORDER_BY_DATA);
  const uint32_t n_cut_by_all = check_order(trace, graph, LV_ORDER_BY_ALL);
  return MAX(n_cut, n_cut_by_all);
}

static uint32_t count_meetings(const LvGraph *graph, LvMeetingKind kind) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < graph->n_meetings; i++)
    count += graph->meetings[i].kind == kind;
  return count;
}
