/* The messages: a sender × receiver matrix, a histogram of sizes, or collectives by kind. */
#pragma once

#include "render/charts/chart.h"

extern const LvChartKind lv_matrix_chart;
