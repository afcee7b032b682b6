/* The scope as a few blocks of rows and time that behave alike, each with its longest state. */
#pragma once

#include "analysis/overview/row-roster.h"

/* A row for each of the `aggregates`, in their order. */
LvTable *lv_overview_tabulate(const LvAggregation *aggregation, const GArray *aggregates,
                              LvRowRoster *roster);

extern const LvOption lv_overview_detail;
extern const LvAnalysis lv_overview_analysis;
