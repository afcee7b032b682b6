/* What bars and columns have in common: where each segment lies along the axis of amounts. */
#pragma once

#include "render/charts/plot-keys.h"
#include "render/charts/plot-scale.h"

typedef struct {
  double low; /* both are NaN for no data */
  double high;
  uint32_t slot; /* its place among those that lie side by side */
} LvPlotSpan;

typedef struct {
  LvPlotSpan *spans; /* of the first segments */
  uint32_t n_spans;
  uint32_t n_slots;
  LvPlotKey *keys; /* as the sheet shows them */
  LvKeyUse *uses;  /* for each key */
  LvPlotScale scale;
} LvPlotPile;

/* The most segments that an item has side by side; at least 1. */
uint32_t lv_stacks_count_slots(const LvStacks *stacks);

/* Of the first `n_items`. */
LvPlotPile lv_stacks_pile(const LvStacks *stacks, uint32_t n_items, const LvChartSheet *sheet);
void lv_plot_pile_clear(LvPlotPile *pile);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LvPlotPile, lv_plot_pile_clear)
