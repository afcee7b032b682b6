/* The overview's blocks, each in the colour of its longest state: the paler, the less its share. */
#pragma once

#include "render/charts/chart.h"

extern const LvChartKind lv_overview_chart;
