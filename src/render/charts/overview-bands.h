/* The overview's vertical axis. A band is rows that no block parts. Its height grows with its rows,
 * from a least height that lets one row among thousands be seen and named. */
#pragma once

#include "analysis/overview/row-roster.h"
#include "render/charts/sheet.h"

typedef struct {
  uint32_t node;
  char *label;
} LvRowBand;

/* Read the members directly. */
typedef struct {
  const LvRowTree *tree; /* borrowed */
  GArray *bands;         /* from the top down */
} LvBands;

LvBands lv_bands_make(const LvAggregation *aggregation, const GArray *aggregates,
                      LvRowRoster *roster);
void lv_bands_clear(LvBands *bands);

/* What the labels need at the left of `area`. */
double lv_bands_room(const LvBands *bands, const LvChartSheet *sheet, LvRect area, cairo_t *cr);

/* Labels the bands that are tall enough, and returns, by leaf and one more, the y at which a band
 * begins there. The caller frees it. */
double *lv_bands_draw(const LvBands *bands, const LvChartSheet *sheet, LvRect plot, double room,
                      cairo_t *cr);

/* As in "63 rows". */
char *lv_bands_dup_count(uint32_t n_rows);
