/* Gives each stop its new times, in causal order. A call keeps the part of its length that was not
 * spent waiting, and waits for whatever now comes last of all that it depends on. */
#pragma once

#include "analysis/waiting/causal-order.h"
#include "analysis/waiting/transfers.h"
#include "model/time-sum.h"

/* Each of `spans` comes as two lengths, which the changes to states have made: `begin` is the time
 * since the stop before it or the trace's start, and `end` the stop's own length. They leave as
 * times, of at most LV_TIME_LIMIT. Incomplete if cancelled. */
void lv_replay(const LvHypothesis *hypothesis, const LvGraph *graph, const LvCausalOrder *order,
               const LvTransfers *transfers, LvSpan *spans, GCancellable *cancellable);
