/* The measured duration and waits beside the predicted ones, and the saving in words. */
#pragma once

#include "render/charts/chart.h"

extern const LvChartKind lv_what_if_chart;
