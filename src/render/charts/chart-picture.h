/* A chart as a figure. */
#pragma once

#include "render/charts/chart.h"
#include "render/figures/figure.h"

/* Computes the chart for the figure's size. `view` gives the colours of states. */
LvPicture *lv_chart_picture_new(const LvChartKind *kind, const LvRequest *request,
                                const LvView *view, const LvFigureSettings *settings,
                                GError **error);

/* Valid as long as the picture, which must be one of these. */
const LvChart *lv_chart_picture_get_chart(const LvPicture *picture);

/* As --view and saved views name a picture. NULL is the timeline. */
const char *lv_picture_name(const LvChartKind *chart);

/* The timeline's, and then those of lv_chart_kinds. */
GStrv lv_picture_dup_names(void);
