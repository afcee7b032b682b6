/* Whom each member of a collective has to wait for. */
#pragma once

#include "analysis/waiting/graph.h"

/* A scratch array beside `graph->members`: of the stops on which the member depends, the one that
 * begins last; or LV_NONE. Among equals it is that of the lowest rank; of an OpenMP barrier, it is
 * the first piece. Incomplete if cancelled. */
uint32_t *lv_awaited_find(const LvGraph *graph, const LvSpan *spans, GCancellable *cancellable);
