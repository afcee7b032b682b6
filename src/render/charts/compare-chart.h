/* What changed between runs: as bars either side of zero, or as a bar for each run. */
#pragma once

#include "render/charts/chart.h"

extern const LvChartKind lv_compare_chart;
