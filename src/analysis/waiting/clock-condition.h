/* The clock condition: nothing ends before its cause begins. Equal times meet it. */
#pragma once

#include "analysis/waiting/graph.h"
#include "model/time-sum.h"

/* How far within their stops the two records of a message lie. */
typedef struct {
  LvTime lead; /* from the beginning of the stop that starts the send */
  LvTime lag;  /* to the end of the one that completes the receive */
} LvInset;

static inline LvTime lv_inset_length(LvInset inset) {
  return lv_length_add(inset.lead, inset.lag);
}

/* One for each exchange; free it with lv_scratch_free. */
LvInset *lv_insets_new(const LvGraph *graph);

/* The longest lead of the stop's sends, and the longest lag of its receives. */
LvInset lv_insets_of_stop(const LvGraph *graph, const LvInset *insets, uint32_t stop);

/* From the record of the send to that of the receive. `insets` may be NULL. */
static inline LvTime lv_exchange_delay(const LvGraph *graph, const LvSpan *spans,
                                       const LvInset *insets, uint32_t index) {
  const LvExchange *exchange = &graph->exchanges[index];
  const LvTime between =
      spans[exchange->completes_receive].end - spans[exchange->starts_send].begin;
  return insets != NULL ? lv_length_add(between, -lv_inset_length(insets[index])) : between;
}

typedef struct {
  uint64_t n_checked;
  uint64_t count;
  LvTime deepest;
  uint32_t cause; /* the stops of the deepest */
  uint32_t effect;
  double depth; /* of all together */
} LvViolations;

/* Those of the graph's stops at these times. `by_container` is added to; it may be NULL. */
LvViolations lv_violations_count(const LvGraph *graph, const LvSpan *spans, const LvInset *insets,
                                 uint64_t *by_container);
