#include "render/charts/activity-chart.h"
#include "render/charts/call-tree-chart.h"
#include "render/charts/cause-charts.h"
#include "render/charts/compare-chart.h"
#include "render/charts/counters-chart.h"
#include "render/charts/efficiency-chart.h"
#include "render/charts/histogram-chart.h"
#include "render/charts/io-chart.h"
#include "render/charts/matrix.h"
#include "render/charts/overview-chart.h"
#include "render/charts/profile-chart.h"
#include "render/charts/treemap-chart.h"
#include "render/charts/waits-chart.h"
#include "render/charts/what-if-chart.h"

/* clang-format off */
const LvChartKind *const lv_chart_kinds[] = {
    &lv_profile_chart,
    &lv_calltree_chart,
    &lv_activity_chart,
    &lv_matrix_chart,
    &lv_histogram_chart,
    &lv_treemap_chart,
    &lv_overview_chart,
    &lv_counters_chart,
    &lv_io_chart,
    &lv_efficiency_chart,
    &lv_waits_chart,
    &lv_causes_chart,
    &lv_critical_path_chart,
    &lv_compare_chart,
    &lv_what_if_chart,
    NULL,
};
/* clang-format on */
