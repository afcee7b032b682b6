/* Why one call waited: the waits that led to it, back to the work that caused them. */
#pragma once

#include "analysis/waiting/critical-path.h"

typedef struct {
  GArray *stops;  /* uint32_t: the wait asked about, then each earlier one that held up its cause */
  LvStretch work; /* where the delay arose: on the thread that the last of them waited for */
  LvId path;      /* the call path that took most longer there than on the waiting thread */
  LvTime excess;  /* by how much; 0, and `path` LV_NONE, if none did */
} LvWaitChain;

/* `stop` must have a wait, and `waits` be those of lv_wait_states_get. Follows the larger of direct
 * and indirect waiting at each step. The first use on a trace makes its lv_sync_points_get, in
 * linear time. A `path` of LV_EMPTY_PATH is the time between calls. */
LvWaitChain *lv_wait_chain_new(const LvWaitStates *waits, uint32_t stop);
void lv_wait_chain_free(LvWaitChain *chain);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvWaitChain, lv_wait_chain_free)
