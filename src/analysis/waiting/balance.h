/* Shares the work of one change evenly among the threads that have any. */
#pragma once

#include "analysis/waiting/covered-time.h"
#include "analysis/waiting/graph.h"

/* What is made even. */
typedef enum {
  LV_BALANCE_VISITS, /* the k-th visits, where all threads have equally many */
  LV_BALANCE_PHASES, /* the totals between two synchronisations that all the threads pass */
  LV_BALANCE_TOTALS, /* where there is none */
} LvBalanceUnit;

/* Read the first two members directly. */
typedef struct {
  LvBalanceUnit unit;
  uint32_t n_threads;

  /*< private >*/
  const LvGraph *graph;
  const LvUseful *useful;
  uint64_t *first_amount; /* by container */
  LvTime *amounts;        /* of each thread in each visit or phase */
  double *means;
  LvTime *delays;   /* by container: how late it joins the run, which the first mean includes */
  LvTime *lags;     /* as `amounts`: the like for phases that a fork begins. May be NULL */
  uint8_t *borders; /* by stop: whether and how it ends a phase */
  uint32_t n_opening_visits; /* they count as one, the first */
  bool has_forks;
} LvBalance;

/* How far a walk along one container has come. Begins as zeroes. */
typedef struct {
  uint32_t n_stops;
  uint32_t phase;
  bool is_in_team;
} LvBalancePlace;

/* Incomplete if cancelled. */
LvBalance *lv_balance_new(const LvHypothesis *hypothesis, const LvChange *change,
                          const LvGraph *graph, GCancellable *cancellable);
void lv_balance_free(LvBalance *balance);

/* What the current stretch is to be multiplied by. It is cut where its phase ends. */
double lv_balance_factor(const LvBalance *balance, LvId container, LvCoveredTime *covered,
                         LvBalancePlace *place);
