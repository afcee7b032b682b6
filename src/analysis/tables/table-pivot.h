/* Scripts want a row for each figure, but people compare runs along a line. */
#pragma once

#include "analysis/table.h"

/* For a table of `trace, metric, value` that lists the same metrics for each of several traces in
 * turn: one with a row for each metric and a column for each trace. NULL for any other table. */
LvTable *lv_table_pivot_traces(const LvTable *table);
