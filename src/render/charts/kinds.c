#include "render/charts/profile-chart.h"

/* clang-format off */
const LvChartKind *const lv_chart_kinds[] = {
    &lv_profile_chart,
    NULL,
};
/* clang-format on */
