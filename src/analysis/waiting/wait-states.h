/* How long each stop waited, and for whom. A wait takes up the start of its stop; that of an
 * OpenMP barrier which tasks split may take up several of its pieces. */
#pragma once

#include "analysis/table.h"
#include "analysis/waiting/graph.h"

typedef enum {
  LV_WAIT_NONE,
  LV_WAIT_LATE_SENDER,
  LV_WAIT_LATE_RECEIVER,
  LV_WAIT_BARRIER,
  LV_WAIT_NXN,
  LV_WAIT_LATE_BROADCAST,
  LV_WAIT_EARLY_REDUCE,
  LV_WAIT_EARLY_SCAN,
  LV_WAIT_OMP_BARRIER,
  LV_WAIT_INIT, /* from here on, waits are kept apart: they enter no total, and have no costs */
  LV_WAIT_FINALIZE,
  LV_N_WAIT_KINDS,
} LvWaitKind;

extern const LvTerm lv_wait_terms[LV_N_WAIT_KINDS];

/* What it means, in one translated sentence. */
const char *lv_wait_kind_explain(LvWaitKind kind);

static inline bool lv_wait_kind_counts(LvWaitKind kind) {
  return kind != LV_WAIT_NONE && kind < LV_WAIT_INIT;
}

/* Parts of a kind; a wait has at most one. */
enum {
  /* A late sender, while a message that had been sent earlier was received only later. The first
   * such message came from the same sender, or from another. */
  LV_WAIT_WRONG_ORDER_SAME = 1 << 0,
  LV_WAIT_WRONG_ORDER_OTHER = 1 << 1,
  LV_WAIT_WRONG_ORDER = LV_WAIT_WRONG_ORDER_SAME | LV_WAIT_WRONG_ORDER_OTHER,
  LV_WAIT_IMPLICIT = 1 << 2, /* an OpenMP barrier that ends a construct */
};

typedef struct {
  LvTime ticks;
  uint32_t cause; /* the stop whose beginning it waited for */
  uint8_t kind;   /* an LvWaitKind; with none, the other members are 0 */
  uint8_t flags;  /* subdivisions of a kind, such as wrong order */
} LvWait;

/* Read the members directly. */
typedef struct {
  const LvGraph *graph;
  const LvWait *of_stop;
  LvTickSum ticks[LV_N_WAIT_KINDS];
  uint64_t counts[LV_N_WAIT_KINDS];
  bool is_unknown[LV_N_WAIT_KINDS]; /* the trace cannot support a figure */
  bool is_partial[LV_N_WAIT_KINDS]; /* it supports one for only some of the calls */
  uint64_t n_receives_in_no_call;   /* nothing tells when their waiting began */
  bool lacks_barriers; /* there are teams of threads, but none of their barriers is recorded */
} LvWaitStates;

/* Those of the recorded run; made once for each trace, and valid as long as that. */
const LvWaitStates *lv_wait_states_get(LvTrace *trace, GCancellable *cancellable, GError **error);

/* Those of the same stops at other times. Exchanges whose flag is set are left out; that
 * array may be NULL. */
LvWaitStates *lv_wait_states_new(const LvGraph *graph, const LvSpan *spans,
                                 const bool *is_exchange_dropped, GCancellable *cancellable,
                                 GError **error);
void lv_wait_states_free(LvWaitStates *waits);

/* Says what was inferred, and why a kind is unknown or incomplete. */
void lv_wait_states_add_notes(const LvWaitStates *waits, LvTable *table);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvWaitStates, lv_wait_states_free)
