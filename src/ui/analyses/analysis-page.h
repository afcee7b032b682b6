/* One kind of chart beside its table, with its options. It computes only while it is in sight. */
#pragma once

#include "render/charts/chart.h"
#include "ui/timeline/canvas.h"

#define LV_TYPE_ANALYSIS_PAGE (lv_analysis_page_get_type())
G_DECLARE_FINAL_TYPE(LvAnalysisPage, lv_analysis_page, LV, ANALYSIS_PAGE, GtkBox)

/* Clicks lead to the timeline of `canvas`. */
LvAnalysisPage *lv_analysis_page_new(LvCanvas *canvas, const LvChartKind *kind);

/* The LvTraces that it may offer as further runs. */
void lv_analysis_page_set_others(LvAnalysisPage *self, GPtrArray *others);
