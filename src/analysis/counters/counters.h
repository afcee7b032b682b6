/* Counts and the metrics derived from them, for each state, call path or container. */
#pragma once

#include "analysis/counters/counter-report.h"

extern const LvAnalysis lv_counters_analysis;

extern const LvOption lv_counters_by;
extern const LvOption lv_counters_metric;
extern const LvOption lv_counters_advice;

/* By the request's values of those options. */
LvCounterReport *lv_counters_report(const LvRequest *request, GError **error);

/* With the report's rows, in order. A column for each metric follows `time`. If runs were merged or
 * anything is estimated, the columns from `basis` on tell where the metric `shown` comes from. */
LvTable *lv_counters_tabulate_wide(const LvCounterReport *report, guint shown,
                                   LvOptionValues options);
