#include "render/charts/call-tree-chart.h"
#include "render/charts/counters-chart.h"
#include "render/charts/profile-chart.h"

/* clang-format off */
const LvChartKind *const lv_chart_kinds[] = {
    &lv_profile_chart,
    &lv_calltree_chart,
    &lv_counters_chart,
#include "render/charts/matrix.h"

/* clang-format off */
const LvChartKind *const lv_chart_kinds[] = {
    &lv_matrix_chart,
    NULL,
};
/* clang-format on */
