/* The run as it would be under a hypothesis. */
#pragma once

#include "analysis/table.h"
#include "analysis/waiting/balance.h"
#include "analysis/waiting/transfers.h"
#include "analysis/waiting/wait-states.h"

/* What became of one container. */
typedef struct {
  bool is_replayed; /* the others only follow, and never decide when the run ends */
  LvTime last;      /* when it had done its work, as recorded */
  LvTime new_last;
} LvLane;

/* Read the members directly. It never changes, and holds no reference to the trace. */
typedef struct {
  LvHypothesis *hypothesis;
  const LvGraph *graph;
  LvBalance **balances; /* by change; NULL for the other kinds */
  LvTransfers *transfers;
  LvSpan *spans; /* of the stops */
  LvLane *lanes; /* by container */
  uint32_t n_cut;
  LvTime end;
} LvPrediction;

/* The arguments are those of lv_hypothesis_new. */
LvPrediction *lv_prediction_new(LvTrace *trace, const LvScope *scope, LvOptionValues options,
                                GCancellable *cancellable, GError **error);
void lv_prediction_free(LvPrediction *prediction);

/* Those that the predicted run's own trace has. */
LvWaitStates *lv_prediction_find_waits(const LvPrediction *prediction, GCancellable *cancellable,
                                       GError **error);

/* Says where the replay had to guess, and which changes had no effect. */
void lv_prediction_add_notes(const LvPrediction *prediction, LvTable *table);

LvTrace *lv_prediction_make_trace(const LvPrediction *prediction, GCancellable *cancellable,
                                  GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvPrediction, lv_prediction_free)
