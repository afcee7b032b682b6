/* The value of each metric for each state, call path or container. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/metrics.h"

typedef enum {
  LV_COUNTERS_BY_STATE,
  LV_COUNTERS_BY_CONTAINER, /* and state */
  LV_COUNTERS_BY_PATH,
  LV_COUNTERS_BY_THREAD, /* a container over all its states */
} LvCountersGrouping;

typedef struct {
  long double amount; /* NaN is no data */
  LvTickSum ticks;    /* in which all of the metric's counters were measured */
} LvMetricValue;

typedef struct {
  LvId container;        /* or LV_NONE */
  LvId type;             /* a string */
  LvId path;             /* stands for its namesakes; LV_EMPTY_PATH outside any state */
  LvTickSum ticks;       /* in which any counter was measured */
  LvMetricValue *values; /* one for each metric */
} LvCounterRow;

/* Read the members directly. */
typedef struct {
  LvTrace *trace; /* borrowed */
  LvCountersGrouping grouping;
  GPtrArray *metrics;    /* of LvMetric */
  GPtrArray *rows;       /* of LvCounterRow: the longest first, but threads in the trace's order */
  GPtrArray *impossible; /* the names of counters with readings that were left out; borrowed */
} LvCounterReport;

/* Takes `metrics`. It fails only if it is cancelled. */
LvCounterReport *lv_counter_report_new(const LvRequest *request, LvCountersGrouping grouping,
                                       GPtrArray *metrics, GError **error);
void lv_counter_report_free(LvCounterReport *report);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvCounterReport, lv_counter_report_free)
