/* The table of waits: how many and how long, by kind, container or call path. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/waiting/wait-sums.h"

extern const LvAnalysis lv_waits_analysis;

extern const LvOption lv_waits_by;            /* its choices are the LvWaitGroupings */
extern const LvOption lv_waits_init_finalize; /* a flag */

/* A row for each kind in each group that has waited, whose origin is its longest wait; then one for
 * each kind that is unknown. Only a full table has the columns that hold nothing and, by kind, the
 * kinds that have no wait. */
LvTable *lv_waits_measure(const LvRequest *request, bool is_full, GError **error);

LvWaitKind lv_waits_kind_of_row(const LvTable *table, size_t row);
