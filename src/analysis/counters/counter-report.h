/* The value of each metric for each state, call path or container, over one run or several. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/counters/counter-join.h"
#include "analysis/counters/counter-places.h"

typedef struct {
  LvCounterKey key;
  LvCounterSubject subject;
  LvTickSum ticks;     /* in which any counter was measured, by the earliest run that has it */
  double disagreement; /* as in counter-join.h */
  LvAnchor compared;   /* the anchor of that */
  uint32_t runs;       /* bit n: run n has it */
  bool is_remainder;   /* it is outside any state, of a type that is no container's main one */
  uint32_t n_pieces;   /* private, as is the next */
  size_t end_piece;
  LvMetricValue values[]; /* one for each metric */
} LvCounterRow;

/* Read the members directly. */
typedef struct {
  LvTrace *trace;    /* the first of `traces` */
  GPtrArray *traces; /* one for each run */
  LvCountersGrouping grouping;
  GPtrArray *counters;   /* the names of those that any run has */
  GPtrArray *metrics;    /* of LvMetric */
  GPtrArray *rows;       /* of LvCounterRow: by run, the longest first; threads in order */
  GPtrArray *impossible; /* the names of counters with readings that were left out; borrowed */
} LvCounterReport;

/* Over the request's trace and its others; `definitions` are as for lv_metrics_list. It fails if it
 * is cancelled, or for more than LV_MAX_JOINED_RUNS. */
LvCounterReport *lv_counter_report_new(const LvRequest *request, LvCountersGrouping grouping,
                                       const char *const *definitions, GError **error);
void lv_counter_report_free(LvCounterReport *report);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvCounterReport, lv_counter_report_free)
