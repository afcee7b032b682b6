/* A bar for each row of the causes of waiting, and of the critical path. */
#pragma once

#include "render/charts/chart.h"

extern const LvChartKind lv_causes_chart;
extern const LvChartKind lv_critical_path_chart;
