/* The tables of an efficiency analysis, with notes on what it assumed. */
#pragma once

#include "analysis/efficiency/efficiency.h"

/* `trace` is the first run's. By metric, the rows are each run's `metrics` in turn. By container
 * they are the first run's threads, the busiest first; by region, its `regions.by_path`. */
LvTable *lv_efficiency_tabulate(const LvEfficiency *efficiency, LvTrace *trace,
                                LvEfficiencyGrouping grouping);

/* Where a run's rows lead: to the range that was measured, if that is not the scope's. */
LvRowOrigin lv_efficiency_origin(const LvEfficiency *efficiency);
