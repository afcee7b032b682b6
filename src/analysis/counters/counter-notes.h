/* What the reader of a report must know: what lacks, what is estimated, and where runs differ. */
#pragma once

#include "analysis/counters/counter-report.h"

void lv_counter_report_note(const LvCounterReport *report, LvTable *table);

/* Whether any value of the metric is an estimate. */
bool lv_counter_report_estimates(const LvCounterReport *report, guint metric);
