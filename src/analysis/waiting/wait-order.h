/* The waits alone, each after those that may have held up its cause. Unlike the causal order this
 * follows only the dependencies that made a call wait, so it is quicker to make, and has cycles
 * only where clocks disagree. One is cut at the wait that closes it. */
#pragma once

#include "analysis/waiting/wait-states.h"

/* The stops whose waits count, as scratch for the caller to free; only some if cancelled. */
uint32_t *lv_wait_order_new(const LvWaitStates *waits, GCancellable *cancellable, size_t *n_stops);
