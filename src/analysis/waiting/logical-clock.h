/* The controlled logical clock: it delays whatever ends before its cause, and spreads each such
 * jump over the time around it, so that intervals keep nearly their length. */
#pragma once

#include "analysis/waiting/causal-order.h"
#include "analysis/waiting/clock-condition.h"

/* Times for the graph's stops, none earlier than in `given`, that meet the clock condition but
 * where the order is cut. Free them with lv_scratch_free. NULL if it is cancelled. */
LvSpan *lv_logical_clock_run(const LvGraph *graph, const LvCausalOrder *order,
                             const LvInset *insets, const LvSpan *given, GCancellable *cancellable);
