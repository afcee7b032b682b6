/* How much waiting the work of each thread in each call path is to blame for. */
#pragma once

#include "analysis/scope.h"
#include "analysis/waiting/wait-states.h"

typedef struct {
  LvId container;
  LvId path;            /* as in team-paths.h; LV_EMPTY_PATH is between calls */
  LvTickSum short_term; /* the waits for this thread itself */
  LvTickSum long_term;  /* those that they went on to cause */
} LvDelayCost;

/* Read the members directly. The costs and `unattributed` add up to `waiting` exactly. */
typedef struct {
  const LvDelayCost *costs; /* none is 0; in the order of lv_delay_costs_sort */
  size_t n_costs;
  LvTickSum unattributed;
  LvTickSum unattributed_long_term; /* the part of it that other waits caused */
  LvTickSum waiting;
} LvDelayCosts;

/* Those of the whole run; made once for each trace, and valid as long as that. */
const LvDelayCosts *lv_delay_costs_get(LvTrace *trace, GCancellable *cancellable, GError **error);

/* The causes, wherever they lie, of the waiting within the scope's range and containers. */
LvDelayCosts *lv_delay_costs_new(LvTrace *trace, const LvScope *scope, GCancellable *cancellable,
                                 GError **error);
void lv_delay_costs_free(LvDelayCosts *costs);

static inline LvTickSum lv_delay_cost_total(const LvDelayCost *cost) {
  return cost->short_term + cost->long_term;
}

/* Of LvDelayCost: the largest first, then by container and names. */
void lv_delay_costs_sort(GArray *costs, LvTrace *trace);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvDelayCosts, lv_delay_costs_free)
