/* Durations as columns, or as a map with a row for each container. */
#pragma once

#include "render/charts/chart.h"

extern const LvChartKind lv_histogram_chart;
