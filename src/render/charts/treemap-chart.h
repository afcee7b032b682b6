/* The container tree as nested boxes whose areas are their values, each split by state. */
#pragma once

#include "render/charts/chart.h"

extern const LvChartKind lv_treemap_chart;
