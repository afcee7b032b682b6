/* The figures that efficiency-chart.c computes and explains, and efficiency-panels.c draws. */
#pragma once

#include "analysis/efficiency/efficiency-curve.h"
#include "analysis/efficiency/efficiency-tables.h"
#include "render/charts/chart.h"
#include "render/charts/plots.h"

typedef enum {
  PLOT_METRICS = LV_EFFICIENCY_BY_METRIC,
  PLOT_THREADS = LV_EFFICIENCY_BY_CONTAINER,
  PLOT_REGIONS = LV_EFFICIENCY_BY_REGION,
  PLOT_SCALING, /* and the next */
} Plot;

typedef enum {
  SHOW_ALL,
  SHOW_TABLE,
  SHOW_PLOTS,
  SHOW_SPEEDUP,
  SHOW_EFFICIENCY,
} Shown;

typedef struct {
  LvChart base;
  LvEfficiency *efficiency;
  Plot plot; /* the metrics have the others beside them */
  LvTable *region_table;
  GArray *metrics; /* of LvFactor */
  GArray *regions;
  GStrv column_titles;
  LvPlotSegment *segments; /* one for each thread */
  uint32_t busiest;
  GArray *curve; /* of LvScalingPoint */
  Shown shown;
} Chart;

/* An LvPlotLabelFunc, whose `data` is an LvUseful. */
char *lv_efficiency_dup_thread_label(uint32_t index, const void *data);

void lv_efficiency_chart_draw(const LvChart *base, const LvChartSheet *sheet, cairo_t *cr);
