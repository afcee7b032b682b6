/* The option values that a view keeps for each kind of chart. A set never changes, so views share
 * it. NULL is the empty set. */
#pragma once

#include "analysis/option.h"

typedef GHashTable LvChartOptions;

LvChartOptions *lv_chart_options_ref(LvChartOptions *options);
void lv_chart_options_unref(LvChartOptions *options);
bool lv_chart_options_equal(LvChartOptions *a, LvChartOptions *b);

/* Never NULL; valid as long as the set. */
LvOptionValues lv_chart_options_get(LvChartOptions *options, const char *chart);

/* Replaces the set by one in which `chart` has a copy of `values`. */
void lv_chart_options_put(LvChartOptions **options, const char *chart, LvOptionValues values);
