#include "render/counter-painter.h"

#include <math.h>

#define MIN_GRAPH_HEIGHT 5.0
#define FILL_STRENGTH 0.4
#define MIN_INTENSITY 0.12
#define MARK_THICKNESSES 3

typedef struct {
  LvBand *band;
  const LvGauge *gauge;
  LvColor ground;
  LvColor color;
  LvTint fill;
  LvTint outline;
  LvTint warning;
  double top;
  double bottom;
  double thickness;
} Graph;

const LvGauge *lv_counter_row_gauge(const LvLayout *layout, const LvRow *row) {
  return lv_gauges_get(layout->survey->gauges, layout->view,
                       lv_rows_track(layout->rows, layout->trace, row, 0)->type);
}

static LvCounterTrack open_counter(const LvLayout *layout, const LvRow *row, uint32_t index) {
  return lv_gauge_open(lv_counter_row_gauge(layout, row), layout->trace,
                       lv_rows_track(layout->rows, layout->trace, row, index));
}

static inline void join(LvCounterRange *sum, LvCounterRange range) {
  if (range.covered == 0)
    return;
  if (sum->covered > 0) {
    range.least = MIN(range.least, sum->least);
    range.most = MAX(range.most, sum->most);
    range.integral += sum->integral;
    if (__builtin_add_overflow(range.covered, sum->covered, &range.covered))
      range.covered = INT64_MAX;
  }
  *sum = range;
}

LvCounterRange lv_counter_row_range(const LvLayout *layout, const LvRow *row, LvTime from,
                                    LvTime to) {
  LvCounterRange sum = {0};
  for (uint32_t i = 0; i < row->n_tracks; i++) {
    const LvCounterTrack counter = open_counter(layout, row, i);
    join(&sum, lv_counter_track_range(&counter, from, to));
  }
  return sum;
}

/* The upper edge of the outline at a value. */
static double line_of(const Graph *graph, double value) {
  const double travel = graph->bottom - graph->top - graph->thickness;
  return graph->top + (int)((1 - lv_gauge_share(graph->gauge, value)) * travel * 4 + 0.5) / 4.0;
}

static void paint_shade(const Graph *graph, uint32_t first, uint32_t end, double most,
                        bool is_clipped) {
  const double intensity = MIN_INTENSITY + (1 - MIN_INTENSITY) * lv_gauge_share(graph->gauge, most);
  const LvTint tint = is_clipped
                          ? graph->warning
                          : lv_tint_of(lv_color_mix(graph->ground, graph->color, intensity)) -
                                lv_tint_of(graph->ground);
  lv_band_fill(graph->band, first, end, lv_band_position(graph->band, graph->top),
               lv_band_position(graph->band, graph->bottom), tint);
}

static void paint_columns(const Graph *graph, uint32_t first, uint32_t end, double least,
                          double most) {
  const LvBand *band = graph->band;
  const bool is_over = most > graph->gauge->most;
  const bool is_under = least < graph->gauge->least;
  if (graph->bottom - graph->top < MIN_GRAPH_HEIGHT) {
    paint_shade(graph, first, end, most, is_over || is_under);
    return;
  }
  const double mark = MIN(MARK_THICKNESSES * graph->thickness, (graph->bottom - graph->top) / 3);
  const double ceiling = is_over ? graph->top + mark : graph->top;
  const double base = is_under ? graph->bottom - mark : graph->bottom;
  const uint32_t upper = lv_band_position(band, CLAMP(line_of(graph, most), ceiling, base));
  const uint32_t lower =
      lv_band_position(band, CLAMP(line_of(graph, least) + graph->thickness, ceiling, base));
  const uint32_t bottom = lv_band_position(band, base);
  lv_band_step(band, first, end, upper, graph->outline);
  lv_band_step(band, first, end, lower, graph->fill - graph->outline);
  lv_band_step(band, first, end, bottom, -graph->fill);
  if (is_over)
    lv_band_fill(band, first, end, lv_band_position(band, graph->top), upper, graph->warning);
  if (is_under)
    lv_band_fill(band, first, end, bottom, lv_band_position(band, graph->bottom), graph->warning);
}

void lv_counter_row_sweep(const LvLayout *layout, const LvRow *row, const LvCells *cells,
                          LvCounterRange *sums) {
  const uint32_t n_ranges = LV_COUNTER_N_RANGES(cells);
  g_autofree LvTime *edges = g_new(LvTime, n_ranges + 1);
  for (uint32_t edge = 0; edge <= cells->n_cells; edge++)
    edges[edge + 1] = lv_cells_tick(cells, edge);
  edges[0] = edges[1] - 1;
  edges[n_ranges] = edges[n_ranges - 1] + 1;

  g_autofree LvCounterRange *ranges = g_new(LvCounterRange, n_ranges);
  for (uint32_t i = 0; i < row->n_tracks; i++) {
    const LvCounterTrack counter = open_counter(layout, row, i);
    lv_counter_track_sweep(&counter, edges, n_ranges, ranges);
    for (uint32_t range = 0; range < n_ranges; range++)
      join(&sums[range], ranges[range]);
  }
  /* A column shorter than a tick has the value of that tick, which the next range holds. */
  for (uint32_t range = n_ranges - 1; range-- > 0;)
    if (edges[range] == edges[range + 1])
      sums[range] = sums[range + 1];
}

void lv_counter_row_paint(const LvLayout *layout, const LvRow *row, LvBand *band,
                          const LvCells *cells, LvColor ground, double top, double bottom) {
  const LvId type = lv_rows_track(layout->rows, layout->trace, row, 0)->type;
  const LvColor color = layout->palette->type_colors[type];
  const Graph graph = {
      .band = band,
      .gauge = lv_counter_row_gauge(layout, row),
      .ground = ground,
      .color = color,
      .fill = lv_tint_of(lv_color_mix(ground, color, FILL_STRENGTH)) - lv_tint_of(ground),
      .outline = lv_tint_of(lv_color_mix(color, layout->inks->text, 0.3)) - lv_tint_of(ground),
      .warning = lv_tint_of(layout->inks->warning) - lv_tint_of(ground),
      .top = top,
      .bottom = bottom,
      .thickness = fmin(fmax(1, round(layout->scale)), (bottom - top) / 2),
  };

  if (row->n_tracks == 1 && bottom - top < MIN_GRAPH_HEIGHT) {
    const LvTime from = lv_cells_tick(cells, 0);
    const LvTime to = MAX(lv_cells_tick(cells, cells->n_cells), from + 1);
    const LvCounterRange whole = lv_counter_row_range(layout, row, from, to);
    if (whole.covered == to - from && whole.least == whole.most) {
      paint_columns(&graph, 0, cells->n_cells, whole.least, whole.most);
      return;
    }
  }

  g_autofree LvCounterRange *ranges = g_new0(LvCounterRange, LV_COUNTER_N_RANGES(cells));
  lv_counter_row_sweep(layout, row, cells, ranges);
  for (uint32_t cell = 0; cell < cells->n_cells; cell++) {
    LvCounterRange range = ranges[cell + 1];
    if (range.covered == 0)
      continue;
    /* A step that falls exactly between two columns still gets its riser. */
    if (ranges[cell].covered > 0 && bottom - top >= MIN_GRAPH_HEIGHT) {
      range.least = MIN(range.least, MAX(ranges[cell].most, graph.gauge->least));
      range.most = MAX(range.most, MIN(ranges[cell].least, graph.gauge->most));
    }
    paint_columns(&graph, cell, cell + 1, range.least, range.most);
  }
}
