#include "render/counter-painter.h"

#include <math.h>

#define MIN_GRAPH_HEIGHT 5.0
#define FILL_STRENGTH 0.4
#define MIN_INTENSITY 0.12

typedef struct {
  LvBand *band;
  LvCounterScale scale;
  LvColor ground;
  LvColor color;
  LvTint fill;
  LvTint outline;
  double top;
  double bottom;
  double thickness;
} Graph;

static LvCounterTrack open_counter(const LvLayout *layout, const LvRow *row, uint32_t index) {
  const LvTrack *track = lv_rows_track(layout->rows, layout->trace, row, index);
  LvCounterTrack counter;
  lv_counter_track_init(&counter, layout->trace, track,
                        lv_counter_natural_reading(&layout->trace->types[track->type]));
  return counter;
}

static void join(LvCounterRange *sum, LvCounterRange range) {
  if (range.covered == 0)
    return;
  if (sum->covered > 0) {
    range.least = fmin(range.least, sum->least);
    range.most = fmax(range.most, sum->most);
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

/* From 0 to 1; fmax turns what is not a number into 0. */
static double level_of(const Graph *graph, double value) {
  return fmin(fmax((value - graph->scale.least) / (graph->scale.most - graph->scale.least), 0), 1);
}

/* The upper edge of the outline at a value. */
static double line_of(const Graph *graph, double value) {
  const double travel = graph->bottom - graph->top - graph->thickness;
  return graph->top + round((1 - level_of(graph, value)) * travel * 4) / 4;
}

static void paint_columns(const Graph *graph, uint32_t first, uint32_t end, double least,
                          double most) {
  const LvBand *band = graph->band;
  const uint32_t bottom = lv_band_position(band, graph->bottom);
  if (graph->bottom - graph->top < MIN_GRAPH_HEIGHT) {
    const double intensity = MIN_INTENSITY + (1 - MIN_INTENSITY) * level_of(graph, most);
    const LvColor color = lv_color_mix(graph->ground, graph->color, intensity);
    lv_band_fill(band, first, end, lv_band_position(band, graph->top), bottom,
                 lv_tint_of(color) - lv_tint_of(graph->ground));
    return;
  }
  const uint32_t under =
      MIN(lv_band_position(band, line_of(graph, least) + graph->thickness), bottom);
  lv_band_fill(band, first, end, lv_band_position(band, line_of(graph, most)), under,
               graph->outline);
  lv_band_fill(band, first, end, under, bottom, graph->fill);
}

/* Entry 0 is the tick before the first column, which the outline starts from. */
static LvCounterRange *sweep_row(const LvLayout *layout, const LvRow *row, const LvCells *cells) {
  const uint32_t n_ranges = cells->n_cells + 2;
  g_autofree LvTime *edges = g_new(LvTime, n_ranges + 1);
  for (uint32_t edge = 0; edge <= cells->n_cells; edge++)
    edges[edge + 1] = lv_cells_tick(cells, edge);
  edges[0] = edges[1] - 1;
  edges[n_ranges] = edges[n_ranges - 1] + 1;

  LvCounterRange *sums = g_new0(LvCounterRange, n_ranges);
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
  return sums;
}

void lv_counter_row_paint(const LvLayout *layout, const LvRow *row, LvBand *band,
                          const LvCells *cells, LvColor ground, double top, double bottom) {
  const LvId type = lv_rows_track(layout->rows, layout->trace, row, 0)->type;
  const LvColor color = layout->palette->type_colors[type];
  const Graph graph = {
      .band = band,
      .scale = layout->survey->scales[type],
      .ground = ground,
      .color = color,
      .fill = lv_tint_of(lv_color_mix(ground, color, FILL_STRENGTH)) - lv_tint_of(ground),
      .outline = lv_tint_of(lv_color_mix(color, layout->inks->text, 0.3)) - lv_tint_of(ground),
      .top = top,
      .bottom = bottom,
      .thickness = fmin(fmax(1, round(layout->scale)), (bottom - top) / 2),
  };

  const LvTime from = lv_cells_tick(cells, 0);
  const LvTime to = MAX(lv_cells_tick(cells, cells->n_cells), from + 1);
  const LvCounterRange whole = lv_counter_row_range(layout, row, from, to);
  if (row->n_tracks == 1 && whole.covered == to - from && whole.least == whole.most &&
      bottom - top < MIN_GRAPH_HEIGHT) {
    paint_columns(&graph, 0, cells->n_cells, whole.least, whole.most);
    return;
  }

  g_autofree LvCounterRange *ranges = sweep_row(layout, row, cells);
  for (uint32_t cell = 0; cell < cells->n_cells; cell++) {
    LvCounterRange range = ranges[cell + 1];
    if (range.covered == 0)
      continue;
    /* A step that falls exactly between two columns still gets its riser. */
    if (ranges[cell].covered > 0 && bottom - top >= MIN_GRAPH_HEIGHT) {
      range.least = fmin(range.least, ranges[cell].most);
      range.most = fmax(range.most, ranges[cell].least);
    }
    paint_columns(&graph, cell, cell + 1, range.least, range.most);
  }
}
