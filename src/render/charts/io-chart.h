/* Bars of I/O time stacked by operation, beside the number of ranks in I/O over time. */
#pragma once

#include "render/charts/chart.h"

extern const LvChartKind lv_io_chart;
