/* Calls, time and bytes for each kind of collective. Calls and time are those of the states, so
 * they need no records of collectives; bytes come from such records. */
#pragma once

#include "analysis/analysis.h"

LvTable *lv_collective_sums_tabulate(const LvRequest *request, GError **error);
