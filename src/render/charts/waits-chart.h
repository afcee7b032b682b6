/* The time spent waiting by kind, container or call path, stacked by kind. */
#pragma once

#include "render/charts/chart.h"

extern const LvChartKind lv_waits_chart;
