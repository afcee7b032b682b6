/* What changed from the first run to each of the others. */
#pragma once

#include "analysis/analysis.h"

/* The choices of lv_compare_by. */
typedef enum {
  LV_COMPARE_BY_STATE,
  LV_COMPARE_BY_CONTAINER,
  LV_COMPARE_BY_PATH,
  LV_COMPARE_BY_WAITS,
  LV_COMPARE_BY_COUNTERS,
  LV_COMPARE_BY_IO,
  LV_COMPARE_BY_EFFICIENCY,
} LvCompareGrouping;

extern const LvOption lv_compare_by;

/* The table of lv_table_join. It needs at least one other run. */
LvTable *lv_compare_tabulate(const LvRequest *request, GError **error);

/* That table, with the verdicts as its last notes. */
extern const LvAnalysis lv_compare_analysis;

/* For each run after the first, a printable sentence with both durations and the gain. */
GStrv lv_compare_dup_verdicts(const LvRequest *request);
