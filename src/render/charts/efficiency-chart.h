/* The POP tree, with the useful time of each thread and the balance of the parallel regions; for
 * several traces, the scaling table. */
#pragma once

#include "render/charts/chart.h"

extern const LvChartKind lv_efficiency_chart;
