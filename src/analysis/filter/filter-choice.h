/* Which regions a filter leaves out: those that are named, or else the tiny and very frequent. */
#pragma once

#include "analysis/filter/filter-plan.h"

extern const LvOption *const lv_filter_options[];

/* Sets each region's `is_excluded`, and adds notes on the thresholds and on globs in vain. */
void lv_filter_choose(LvFilterPlan *plan, LvOptionValues options);

/* A row for each candidate. */
LvTable *lv_filter_table(const LvFilterPlan *plan);
