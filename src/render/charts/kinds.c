#include "render/charts/chart.h"

/* clang-format off */
const LvChartKind *const lv_chart_kinds[] = {
    NULL,
};
/* clang-format on */
