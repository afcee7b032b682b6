/* The stops of a graph in an order in which each can be given its end: it comes after the stop
 * before it on its thread, and after the stops before all those on whose beginning it depends. */
#pragma once

#include "analysis/waiting/graph.h"

typedef enum {
  LV_ORDER_BY_DATA, /* receives and meetings, but for those kinds that go by the times recorded */
  LV_ORDER_BY_ALL,  /* also those, and the handshakes */
} LvOrderBasis;

/* Read the members directly. */
typedef struct {
  const uint32_t *stops; /* all of them */
  /* Wrong matching can make a cycle, which is cut at one stop. That stop then comes too early, and
   * whoever follows the order ignores its dependencies. */
  const bool *is_cut; /* for each stop */
  uint32_t n_cut;
} LvCausalOrder;

/* Made once for each trace and basis, in linear time. */
const LvCausalOrder *lv_causal_order_get(LvTrace *trace, LvOrderBasis basis,
                                         GCancellable *cancellable, GError **error);
