/* The number of rows in each state over time, stacked. */
#pragma once

#include "render/charts/chart.h"

extern const LvChartKind lv_activity_chart;
