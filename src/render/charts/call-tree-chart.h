/* The call tree as a flame graph: each call path is a box as wide as its inclusive time, under that
 * of its caller. A double click makes a box the root, and one on the root leads out again. */
#pragma once

#include "render/charts/chart.h"

extern const LvChartKind lv_calltree_chart;
