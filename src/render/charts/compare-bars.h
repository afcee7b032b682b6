/* Which rows of a comparison's table become bars, and what they are called. */
#pragma once

#include "analysis/compare.h"
#include "render/charts/plots.h"

/* Read the members directly. */
typedef struct {
  const LvTable *table;
  LvCompareGrouping grouping;
  /* An item has a bar for each run, whose key is the run. Otherwise it has one bar for its change,
   * whose key is 0 for less time and 1 for more. */
  bool is_paired;
  bool tells_types; /* the labels do, since there are several */
  LvCellKind unit;
  GArray *segments;     /* of LvPlotSegment */
  GArray *segment_rows; /* of uint32_t: the table's row for each segment, */
  GArray *item_rows;    /* and for each item */
} LvCompareBars;

/* Leaves out the rows with nothing to draw. `runs` are as lv_run_names_dup gives them. Of counters
 * it takes only `metric`, and of efficiencies only the ratios. The table must outlive it. */
LvCompareBars lv_compare_bars_new(const LvTable *table, LvCompareGrouping grouping, GStrv runs,
                                  const char *metric);
void lv_compare_bars_clear(LvCompareBars *bars);

/* An LvPlotLabelFunc, whose `data` is the bars. */
char *lv_compare_bars_dup_label(uint32_t item, const void *data);

/* The metrics in a comparison of counters; those that two runs have come first. */
GStrv lv_compare_bars_list_metrics(const LvTable *table);
