/* Shows an LvChart, which a worker draws. What the pointer rests on is outlined and has a tooltip.
 *
 * Signals:
 *   chosen(const LvChartHit *)   a click on a spot, or a drag across several
 *   opened(const LvChartHit *)   the second click of a double click, on a spot that has an option
 *   busy-changed() */
#pragma once

#include <gtk/gtk.h>

#include "render/charts/chart.h"

#define LV_TYPE_CHART_AREA (lv_chart_area_get_type())
G_DECLARE_FINAL_TYPE(LvChartArea, lv_chart_area, LV, CHART_AREA, GtkDrawingArea)

/* Keeps a reference. The last picture stays until the new one is ready. NULL empties the area. */
void lv_chart_area_set_chart(LvChartArea *self, LvChart *chart);

/* Nothing is drawn before. `palette` is of the chart's trace. */
void lv_chart_area_set_colors(LvChartArea *self, LvPalette *palette, LvTheme theme);

bool lv_chart_area_is_busy(LvChartArea *self);

/* Waits for that to end, as lv_errand_await does. */
void lv_chart_area_await(LvChartArea *self, int64_t deadline);
