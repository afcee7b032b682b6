/* One metric's value from counts that several runs, or several sets of one run, have measured.
 *
 * Counters that were measured together come first, from the earliest run that has them. Counts of
 * another run or set are scaled, for each thread and call path, by an anchor that both measured. */
#pragma once

#include "analysis/counters/counts.h"
#include "analysis/counters/metrics.h"

#define LV_MAX_JOINED_RUNS 32

/* The best comes first. The two counters lie at these places in every LvCountPiece. */
typedef enum {
  LV_ANCHOR_INSTRUCTIONS,
  LV_ANCHOR_CYCLES,
  LV_ANCHOR_TIME,
  LV_ANCHOR_NONE,
} LvAnchor;

/* The names of the anchors that are counters. */
extern const char *const lv_anchor_counters[LV_ANCHOR_TIME];

typedef struct {
  long double amount; /* NaN is no data */
  LvTickSum ticks;    /* that it covers, as the first trace counts them */
  uint32_t runs;      /* bit n: run n gave counts */
  LvAnchor anchor;    /* the worst that counts were scaled by */
  bool is_estimate;   /* its counters were not measured together */
} LvMetricValue;

typedef struct {
  uint64_t place; /* its thread and call path, the same in all runs */
  LvCounterSet measured;
  const long double *amounts;
  LvTime ticks; /* as the first trace counts them */
  uint8_t run;
  bool spins; /* in a runtime, where waiting executes instructions */
} LvCountPiece;

/* Sorted by place and then by run, unless all have one run and one set. */
typedef struct {
  const LvCountPiece *first;
  const LvCountPiece *end;
} LvCountPieces;

/* Where a metric's counters lie among the amounts. */
typedef struct {
  LvCounterSet needed;
  uint8_t places[LV_FORMULA_MAX_NAMES];
} LvMetricLookup;

LvMetricValue lv_pieces_evaluate(LvCountPieces pieces, const LvMetric *metric,
                                 const LvMetricLookup *lookup, int64_t ticks_per_second);

/* How far the anchor of the run that differs most lies from that of the earliest, as a share of the
 * latter, over the places that both have and that do not spin. NaN without any. */
double lv_pieces_disagreement(LvCountPieces pieces, LvAnchor *anchor);

/* The time of the earliest run. */
LvTickSum lv_pieces_ticks(LvCountPieces pieces);
