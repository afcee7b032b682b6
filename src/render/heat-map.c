#include "render/heat-map.h"

#include <math.h>

#include "render/counter-metric.h"
#include "render/counter-painter.h"

#define N_COLORS 256

/* Logical pixels: a row this high shows the peak above the mean. */
#define MIN_SPLIT_HEIGHT 6.0
#define PEAK_SHARE 0.25

typedef struct {
  const LvLayout *layout;
  LvBand *band;
  const LvCells *cells;
  LvTint tints[N_COLORS]; /* against the lane's colour */
  const LvGauge *gauge;
  LvCounterRange *ranges; /* of the rows gathered for the lines `top` to `bottom` - 1 */
  LvMetricSweep *sweep;   /* with the next two, in place of `ranges` for a metric */
  double *sums;
  double *values;
  double top;
  double bottom;
} Map;

LvColor lv_heat_color(double share) {
  /* Viridis, without its darkest end, which a dark theme's empty rows would resemble. */
  static const LvColor stops[] = {0x472d7b, 0x3b528b, 0x2c728e, 0x21918c,
                                  0x28ae80, 0x5ec962, 0xaddc30, 0xfde725};
  const size_t n_spans = G_N_ELEMENTS(stops) - 1;
  const size_t span = MIN((size_t)(share * (double)n_spans), n_spans - 1);
  return lv_color_mix(stops[span], stops[span + 1], share * (double)n_spans - (double)span);
}

static LvTint tint_of(const Map *map, double value) {
  const double rounding = (map->gauge->most - map->gauge->least) * 1e-9;
  if (value > map->gauge->most + rounding || value < map->gauge->least - rounding)
    return lv_tint_of(map->layout->inks->warning) - lv_tint_of(map->layout->inks->lane);
  return map->tints[(int)(lv_gauge_share(map->gauge, value) * (N_COLORS - 1) + 0.5)];
}

static size_t count_sums(const Map *map) {
  return (map->cells->n_cells + 1) * lv_metric_cell_size(map->gauge->metric);
}

static void gather(Map *map, const LvRow *row) {
  map->gauge = lv_counter_row_gauge(map->layout, row);
  if (!map->gauge->metric) {
    lv_counter_row_sweep(map->layout, row, map->cells, map->ranges);
    return;
  }
  if (!map->sweep) {
    map->sweep = lv_gauge_new_sweep(map->gauge, map->layout->trace);
    map->sums = g_new0(double, count_sums(map));
    map->values = g_new(double, map->cells->n_cells);
  }
  lv_metric_row_sweep(map->sweep, map->layout, row, map->cells, map->sums);
}

static void paint_metric(const Map *map, uint32_t top, uint32_t bottom) {
  lv_metric_evaluate_cells(map->gauge->metric, map->cells, map->sums, map->values);
  for (uint32_t cell = 0; cell < map->cells->n_cells; cell++)
    if (!isnan(map->values[cell]))
      lv_band_fill(map->band, cell, cell + 1, top, bottom, tint_of(map, map->values[cell]));
  memset(map->sums, 0, count_sums(map) * sizeof *map->sums);
}

static void paint_gathered(Map *map) {
  LvBand *band = map->band;
  const double height = map->bottom - map->top;
  const bool is_split = height >= MIN_SPLIT_HEIGHT * map->layout->scale;
  const uint32_t top = lv_band_position(band, map->top);
  const uint32_t bottom = lv_band_position(band, map->bottom);
  const uint32_t split = lv_band_position(band, map->top + round(height * PEAK_SHARE));
  lv_band_advance(band, top >> LV_BAND_SHIFT);
  lv_band_fill(band, 0, band->width, top, bottom,
               lv_tint_of(map->layout->inks->lane) - band->background);
  if (map->gauge && map->sweep) {
    paint_metric(map, top, bottom);
    map->gauge = NULL;
  }
  for (uint32_t cell = 0; map->gauge && cell < map->cells->n_cells; cell++) {
    const LvCounterRange *range = &map->ranges[cell + 1];
    if (range->covered == 0)
      continue;
    const double peak = -range->least > range->most ? range->least : range->most;
    lv_band_fill(band, cell, cell + 1, top, is_split ? split : bottom, tint_of(map, peak));
    if (is_split) {
      const double mean = range->integral / (double)range->covered;
      lv_band_fill(band, cell, cell + 1, split, bottom,
                   tint_of(map, CLAMP(mean, range->least, range->most)));
    }
  }
  if (map->gauge)
    memset(map->ranges, 0, LV_COUNTER_N_RANGES(map->cells) * sizeof(LvCounterRange));
  map->gauge = NULL;
}

/* Rows take whole lines, and share them where they must: a blend would be a colour of no value. */
void lv_heat_map_paint(const LvLayout *layout, LvBand *band, const LvCells *cells,
                       GCancellable *cancellable) {
  g_autofree LvCounterRange *ranges = g_new0(LvCounterRange, LV_COUNTER_N_RANGES(cells));
  Map map = {.layout = layout, .band = band, .cells = cells, .ranges = ranges};
  for (int i = 0; i < N_COLORS; i++)
    map.tints[i] = lv_tint_of(lv_heat_color(i / (N_COLORS - 1.0))) - lv_tint_of(layout->inks->lane);

  for (uint32_t i = lv_layout_first_row(layout);
       i < layout->end_row && !g_cancellable_is_cancelled(cancellable);
       i = lv_layout_next_row(layout, i)) {
    const LvRow *row = &layout->rows->rows[i];
    const double exact_top = lv_layout_row_top(layout, i);
    const double top = fmax(floor(exact_top + 1e-6), lv_layout_row_ceiling(layout, i));
    const double bottom = floor(exact_top + lv_layout_row_lines(layout, i) + 1e-6);
    if (bottom < top)
      continue;
    if (top >= map.bottom) {
      paint_gathered(&map);
      map.top = top;
    }
    map.bottom = fmax(bottom, top + 1);
    if (row->kind == LV_ROW_COUNTER)
      gather(&map, row);
  }
  paint_gathered(&map);
  g_clear_pointer(&map.sweep, lv_metric_sweep_free);
  g_free(map.sums);
  g_free(map.values);
}
