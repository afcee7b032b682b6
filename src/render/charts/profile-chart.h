/* The profile as bars, or as a heat map with a row for each container. */
#pragma once

#include "render/charts/chart.h"

extern const LvChartKind lv_profile_chart;
