#include "render/state-painter.h"

#include <math.h>

/* Device pixels. Thinner rows blend their colours. */
#define MIN_SPLIT_HEIGHT 4.0

/* Up to this many transitions to a column, a row thinner than a pixel is drawn straight from them.
 */
#define MAX_DIRECT_TRANSITIONS 48

#define PREFETCH_BLOCKS 4

/* Bits of a position that lie within a column. */
#define FRACTION_BITS 48

/* Turns a time within the band into a column and a fraction of one. */
typedef struct {
  LvTime first_tick;
  LvTime last_tick;
  int coarse_shift; /* drops ticks that a position is too short for */
  uint64_t per_tick;
  uint64_t offset;
} Projection;

struct LvStatePainter {
  const LvLayout *layout;
  LvBand *band;
  const LvCells *cells;
  Projection projection;
  LvSweep *sweep;
  LvColor ground;
  LvTint *tints; /* of each shade against the ground */

  /* Folded rows: for each shade, how its share changes from column to column; made on demand. */
  double **changes;
  bool *is_used;
  GArray *used;
  GArray *runs;
  GArray *parts;
};

static Projection project(const LvCells *cells) {
  Projection projection = {.first_tick = lv_cells_tick(cells, 0),
                           .last_tick = lv_cells_tick(cells, cells->n_cells)};
  projection.coarse_shift =
      MAX((int)g_bit_storage(projection.last_tick - projection.first_tick) - 32, 0);
  const double per_unit = ldexp(cells->n_cells, FRACTION_BITS) /
                          (double)(cells->edges[cells->n_cells] - cells->edges[0]);
  /* Positions wrap around on the way, where a tick is wider than the band. */
  projection.per_tick =
      (uint64_t)fmod(ldexp(per_unit, cells->shift + projection.coarse_shift), 0x1p64);
  const int64_t fraction = cells->edges[0] & (((int64_t)1 << cells->shift) - 1);
  projection.offset =
      projection.coarse_shift > 0 ? 0 : (uint64_t)fmod((double)fraction * per_unit, 0x1p64);
  return projection;
}

LvStatePainter *lv_state_painter_new(const LvLayout *layout, LvBand *band, const LvCells *cells,
                                     LvColor ground) {
  const LvPalette *palette = layout->palette;
  LvStatePainter *painter = g_new(LvStatePainter, 1);
  *painter = (LvStatePainter){
      .layout = layout,
      .band = band,
      .cells = cells,
      .projection = project(cells),
      .sweep = lv_sweep_new(palette->shade_of_path, palette->n_shades),
      .ground = ground,
      .tints = g_new0(LvTint, palette->n_shades),
      .changes = g_new0(double *, palette->n_shades),
      .is_used = g_new0(bool, palette->n_shades),
      .used = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
      .runs = g_array_new(FALSE, FALSE, sizeof(LvRun)),
      .parts = g_array_new(FALSE, FALSE, sizeof(LvPart)),
  };
  for (uint32_t shade = 1; shade < palette->n_shades; shade++)
    painter->tints[shade] = lv_tint_of(palette->shades[shade]) - lv_tint_of(ground);
  return painter;
}

void lv_state_painter_free(LvStatePainter *painter) {
  for (uint32_t shade = 0; shade < painter->layout->palette->n_shades; shade++)
    g_free(painter->changes[shade]);
  lv_sweep_free(painter->sweep);
  g_free(painter->tints);
  g_free(painter->changes);
  g_free(painter->is_used);
  g_array_unref(painter->used);
  g_array_unref(painter->runs);
  g_array_unref(painter->parts);
  g_free(painter);
}

static LvStateTrack open_track(const LvStatePainter *painter, const LvRow *row, uint32_t index) {
  const LvLayout *layout = painter->layout;
  LvStateTrack states;
  lv_state_track_init(&states, layout->trace,
                      lv_rows_track(layout->rows, layout->trace, row, index));
  return states;
}

static void add_member(LvStatePainter *painter, LvSwept swept) {
  LvRun before = {0};
  for (uint32_t i = 0; i < swept.n_runs; before = swept.runs[i++]) {
    for (uint32_t part = before.end_part; part < swept.runs[i].end_part; part++) {
      const uint32_t shade = swept.parts[part].key;
      if (G_UNLIKELY(!painter->changes[shade]))
        painter->changes[shade] = g_new0(double, painter->cells->n_cells + 1);
      painter->is_used[shade] = true;
      painter->changes[shade][before.end_cell] += swept.parts[part].share;
      painter->changes[shade][swept.runs[i].end_cell] -= swept.parts[part].share;
    }
  }
}

/* The mean of the members' shares. */
static LvSwept sweep_folded(LvStatePainter *painter, const LvRow *row) {
  for (uint32_t i = 0; i < row->n_tracks; i++) {
    const LvStateTrack states = open_track(painter, row, i);
    add_member(painter, lv_sweep_track(painter->sweep, &states, painter->cells));
  }
  g_array_set_size(painter->used, 0);
  for (uint32_t shade = 1; shade < painter->layout->palette->n_shades; shade++) {
    if (painter->is_used[shade])
      g_array_append_val(painter->used, shade);
    painter->is_used[shade] = false;
  }

  g_array_set_size(painter->runs, painter->cells->n_cells);
  g_array_set_size(painter->parts, 0);
  for (uint32_t cell = 0; cell < painter->cells->n_cells; cell++) {
    for (guint i = 0; i < painter->used->len; i++) {
      const uint32_t shade = g_array_index(painter->used, uint32_t, i);
      double *changes = painter->changes[shade];
      const LvPart part = {shade, (float)(changes[cell] / row->n_tracks)};
      if (part.share > 1e-9F)
        g_array_append_val(painter->parts, part);
      changes[cell + 1] =
          cell + 1 < painter->cells->n_cells ? changes[cell + 1] + changes[cell] : 0;
      changes[cell] = 0;
    }
    g_array_index(painter->runs, LvRun, cell) = (LvRun){cell + 1, painter->parts->len};
  }
  return (LvSwept){(LvRun *)painter->runs->data, (LvPart *)painter->parts->data,
                   painter->runs->len};
}

/* Stacks each column's shares upwards from the bottom of the row. */
static void paint_split(const LvStatePainter *painter, LvSwept swept, double top, double bottom) {
  const LvBand band = *painter->band;
  const LvTint *tints = painter->tints;
  const int64_t highest = lv_band_position(&band, top);
  const int64_t lowest = lv_band_position(&band, bottom);
  const double height = (bottom - top) * LV_BAND_ONE;
  LvRun before = {0};
  for (uint32_t i = 0; i < swept.n_runs; before = swept.runs[i++]) {
    const LvRun run = swept.runs[i];
    double edge = bottom * LV_BAND_ONE + 0.5;
    uint32_t position = lowest;
    LvTint below = 0;
    for (uint32_t part = before.end_part; part < run.end_part; part++) {
      const LvTint tint = tints[swept.parts[part].key];
      lv_band_step(&band, before.end_cell, run.end_cell, position, below - tint);
      edge -= swept.parts[part].share * height;
      position = CLAMP((int64_t)edge, highest, lowest);
      below = tint;
    }
    lv_band_step(&band, before.end_cell, run.end_cell, position, below);
  }
}

static void paint_blended(const LvStatePainter *painter, LvSwept swept, uint32_t top,
                          uint32_t bottom) {
  const LvBand band = *painter->band;
  const LvTint ground = lv_tint_of(painter->ground);
  const LvTint whole_values = lv_tint_of(0xffffff);
  const LvTint start = (ground << LV_BAND_SHIFT) + (lv_tint_of(0x010101) << (LV_BAND_SHIFT - 1));
  LvRun before = {0};
  for (uint32_t i = 0; i < swept.n_runs; before = swept.runs[i++]) {
    LvTint mix = start;
    float share = 0;
    uint32_t weight = 0;
    for (uint32_t part = before.end_part; part < swept.runs[i].end_part; part++) {
      share += swept.parts[part].share;
      const uint32_t next_weight = MIN((uint32_t)(share * LV_BAND_ONE + 0.5F), LV_BAND_ONE);
      mix += painter->tints[swept.parts[part].key] * (next_weight - weight);
      weight = next_weight;
    }
    lv_band_fill(&band, before.end_cell, swept.runs[i].end_cell, top, bottom,
                 (mix >> LV_BAND_SHIFT & whole_values) - ground);
  }
}

/* How many of a block's first `n_rows` lie at or before `time`. */
static inline unsigned count_rows_until(const LvColumn *times, unsigned n_rows, LvTime time) {
  unsigned count = 0;
  for (unsigned step = LV_BLOCK_ROWS; step > 0 && n_rows > 0; step /= 2) {
    const unsigned next = MIN(count + step, n_rows);
    count = lv_column_get(times, next - 1) <= time ? next : count;
  }
  return count;
}

/* Adds the transitions in `first_block` and after it to the band's open line, of which the row
 * covers `weight`. */
static void paint_across(const LvStatePainter *painter, const LvSeries *series,
                         uint64_t first_block, uint64_t weight) {
  const Projection projection = painter->projection;
  const uint32_t *shade_of_path = painter->layout->palette->shade_of_path;
  const LvTint *tints = painter->tints;
  LvTint *across = painter->band->across;
  LvTint current = 0;
  for (uint64_t block = first_block; block < series->n_blocks; block++) {
    lv_series_prefetch(series, block + PREFETCH_BLOCKS);
    const LvColumn times = lv_series_column(series, block, LV_STATE_TIME);
    const LvColumn codes = lv_series_column(series, block, LV_STATE_CODE);
    unsigned end = lv_series_block_rows(series, block);
    const bool is_last = lv_column_get(&times, end - 1) > projection.last_tick;
    if (is_last)
      end = count_rows_until(&times, end, projection.last_tick);
    unsigned row = 0;
    if (block == first_block) {
      row = count_rows_until(&times, end, projection.first_tick);
      current = row > 0 ? tints[shade_of_path[lv_code_path(lv_column_get(&codes, row - 1))]] : 0;
      across[0] += current * weight;
    }
    for (; row < end; row++) {
      const uint64_t ticks = lv_column_get(&times, row) - projection.first_tick;
      const uint64_t position =
          (ticks >> projection.coarse_shift) * projection.per_tick - projection.offset;
      const LvTint tint = tints[shade_of_path[lv_code_path(lv_column_get(&codes, row))]];
      const uint16_t fraction = position >> (FRACTION_BITS - 16);
      const LvTint late = (tint - current) * ((fraction * weight + 0x8000) >> 16);
      across[position >> FRACTION_BITS] += (tint - current) * weight - late;
      across[(position >> FRACTION_BITS) + 1] += late;
      current = tint;
    }
    if (is_last)
      return;
  }
}

static void paint_hairline(LvStatePainter *painter, const LvStateTrack *states, uint32_t top,
                           uint32_t bottom) {
  const LvCells *cells = painter->cells;
  const LvSeries *series = &states->series;
  const uint64_t first = lv_sweep_find_block(series, 0, lv_cells_tick(cells, 0));
  const uint64_t limit = first + 1 + cells->n_cells * MAX_DIRECT_TRANSITIONS / LV_BLOCK_ROWS;
  if (limit < series->n_blocks &&
      series->blocks[limit].start < lv_cells_tick(cells, cells->n_cells)) {
    lv_band_advance(painter->band, top >> LV_BAND_SHIFT);
    paint_blended(painter, lv_sweep_track(painter->sweep, states, cells), top, bottom);
    return;
  }
  while (top < bottom) {
    const uint32_t end = MIN(bottom, (top | (LV_BAND_ONE - 1)) + 1);
    lv_band_advance(painter->band, top >> LV_BAND_SHIFT);
    painter->band->has_across = true;
    paint_across(painter, series, first, end - top);
    top = end;
  }
}

void lv_state_painter_paint(LvStatePainter *painter, const LvRow *row, double top, double bottom) {
  const LvBand *band = painter->band;
  const double height = bottom - top;
  /* Members of a row that blends anyway are hairlines side by side. */
  if (height < MIN_SPLIT_HEIGHT && height / row->n_tracks < 1) {
    for (uint32_t i = 0; i < row->n_tracks; i++) {
      const LvStateTrack states = open_track(painter, row, i);
      paint_hairline(painter, &states, lv_band_position(band, top + height * i / row->n_tracks),
                     lv_band_position(band, top + height * (i + 1) / row->n_tracks));
    }
    return;
  }

  LvSwept swept;
  if (row->n_tracks > 1) {
    swept = sweep_folded(painter, row);
  } else {
    const LvStateTrack states = open_track(painter, row, 0);
    swept = lv_sweep_track(painter->sweep, &states, painter->cells);
  }
  if (height >= MIN_SPLIT_HEIGHT)
    paint_split(painter, swept, top, bottom);
  else
    paint_blended(painter, swept, lv_band_position(band, top), lv_band_position(band, bottom));
}
