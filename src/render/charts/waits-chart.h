/* The time spent waiting by kind, container or call path, stacked by kind. */
#pragma once

#include "render/charts/chart.h"
#include "render/pick.h"

extern const LvChartKind lv_waits_chart;

/* The call whose wait a row or spot of the chart leads to; or nothing. */
LvPick lv_waits_chart_pick(const LvChart *chart, LvRowOrigin origin);
