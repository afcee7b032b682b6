/* What a replay has to know of each message: whether it is still sent, who waits for it, and how
 * long it is under way. */
#pragma once

#include "analysis/waiting/graph.h"
#include "analysis/waiting/hypothesis.h"

#define LV_N_SIZE_CLASSES 256

typedef struct {
  uint8_t size_class;
  bool is_handshake;
} LvTransfer;

/* Read the members directly. */
typedef struct {
  LvTransfer *of_exchange;
  bool *is_dropped; /* by exchange */
  bool *is_removed; /* by call path: within a state that is removed */
  uint64_t n_dropped;
  /* From when both sides are ready until it has arrived, where the trace shows that; or else 0. So
   * much of a transfer can hide behind work. */
  LvTime flights[LV_N_SIZE_CLASSES];
} LvTransfers;

/* Incomplete if cancelled. */
LvTransfers *lv_transfers_new(const LvHypothesis *hypothesis, const LvGraph *graph,
                              GCancellable *cancellable);
void lv_transfers_free(LvTransfers *transfers);

static inline bool lv_transfers_removes_stop(const LvTransfers *transfers,
                                             const LvHypothesis *hypothesis, const LvGraph *graph,
                                             uint32_t stop) {
  const LvStop *call = &graph->stops[stop];
  return call->path != LV_NONE && transfers->is_removed[call->path] &&
         lv_hypothesis_reaches(hypothesis, call->container, graph->spans[stop].begin,
                               graph->spans[stop].end);
}

/* The two stops that must have begun before the transfer that a tie waits for can. */
typedef struct {
  uint32_t remote; /* LV_NONE if it waits for none */
  uint32_t local;  /* LV_NONE if unknown */
} LvTransferEnds;

static inline LvTransferEnds lv_transfers_find_ends(const LvTransfers *transfers,
                                                    const LvGraph *graph, uint32_t stop,
                                                    LvTie tie) {
  LvTransferEnds ends = {LV_NONE, LV_NONE};
  if (tie.role == LV_TIE_COMPLETES_RECEIVE)
    ends = (LvTransferEnds){graph->exchanges[tie.index].starts_send,
                            graph->exchanges[tie.index].posts_receive};
  else if (tie.role == LV_TIE_COMPLETES_SEND && transfers->of_exchange[tie.index].is_handshake)
    ends = (LvTransferEnds){graph->exchanges[tie.index].posts_receive,
                            graph->exchanges[tie.index].starts_send};
  /* The causal order vouches for no other thread of the same process. */
  if (ends.local > stop || ends.local < graph->first_stop[graph->stops[stop].container])
    ends.local = LV_NONE;
  return ends;
}

static inline LvTime lv_transfer_ends_ready(LvTransferEnds ends, const LvSpan *spans) {
  return ends.local == LV_NONE ? spans[ends.remote].begin
                               : MAX(spans[ends.remote].begin, spans[ends.local].begin);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvTransfers, lv_transfers_free)
