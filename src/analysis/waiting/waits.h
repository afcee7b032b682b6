/* The table of waits: how many and how long, by kind, container or call path. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/waiting/wait-sums.h"

extern const LvAnalysis lv_waits_analysis;

extern const LvOption lv_waits_by;            /* its choices are the LvWaitGroupings */
extern const LvOption lv_waits_init_finalize; /* a flag */

/* A row for each kind in each group that has waited, whose origin is its longest wait; then one for
 * each kind that is unknown. With `lists_zeros`, the table by kind also has all other kinds. */
LvTable *lv_waits_measure(const LvRequest *request, bool lists_zeros, GError **error);

LvWaitKind lv_waits_kind_of_row(const LvTable *table, size_t row);
