/* One metric by state, call path or thread, beside a table of all of them. */
#pragma once

#include "render/charts/chart.h"

extern const LvChartKind lv_counters_chart;
extern const LvOption lv_counters_show;
