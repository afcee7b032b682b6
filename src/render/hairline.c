#include "render/hairline.h"

#include <math.h>

#include "model/vectorised.h"

#define FRACTION_BITS 16
#define PREFETCH_BLOCKS 3

/* A block's transitions, unpacked so that the arithmetic runs on vectors. */
typedef struct {
  uint32_t positions[LV_BLOCK_ROWS];
  uint32_t paths[LV_BLOCK_ROWS];
} Batch;

LvHairlinePen lv_hairline_pen(const LvCells *cells, const uint32_t *shade_of_path,
                              const LvTint *tints) {
  const double per_unit = ldexp(cells->n_cells, FRACTION_BITS) /
                          (double)(cells->edges[cells->n_cells] - cells->edges[0]);
  const int64_t fraction = cells->edges[0] & (((int64_t)1 << cells->shift) - 1);
  return (LvHairlinePen){shade_of_path,
                         tints,
                         lv_cells_tick(cells, 0),
                         lv_cells_tick(cells, cells->n_cells),
                         ldexp(per_unit, cells->shift),
                         (double)fraction * per_unit};
}

/* GCC drops calls to a function that only prefetches, unless it is inlined first. */
G_ALWAYS_INLINE static inline void prefetch_if_needed(const LvHairlinePen *pen,
                                                      const LvSeries *series, uint64_t block) {
  if (block < series->n_blocks && series->blocks[block].start <= pen->last_tick)
    lv_series_prefetch(series, block);
}

void lv_hairline_prefetch(const LvHairlinePen *pen, const LvSeries *series) {
  const uint64_t first = lv_sweep_find_block(series, 0, pen->first_tick);
  for (uint64_t block = first; block < first + PREFETCH_BLOCKS; block++)
    prefetch_if_needed(pen, series, block);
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

G_ALWAYS_INLINE static inline void widen(uint32_t *restrict out, const uint8_t *restrict bytes,
                                         size_t width) {
  for (size_t row = 0; row < LV_BLOCK_ROWS; row++) {
    uint32_t value = 0;
    for (size_t byte = 0; byte < width; byte++)
      value |= (uint32_t)bytes[row * width + byte] << 8 * byte;
    out[row] = value;
  }
}

/* The offsets of a full block's column. False if they are not 1 to 4 bytes wide. */
G_ALWAYS_INLINE static inline bool unpack(uint32_t *out, const LvColumn *column) {
  if (column->width == 1)
    widen(out, column->offsets, 1);
  else if (column->width == 2)
    widen(out, column->offsets, 2);
  else if (column->width == 3)
    widen(out, column->offsets, 3);
  else if (column->width == 4)
    memcpy(out, column->offsets, LV_BLOCK_ROWS * sizeof *out);
  return column->width >= 1 && column->width <= 4;
}

static inline double position_of(const LvHairlinePen *pen, LvTime time) {
  return (double)(time - pen->first_tick) * pen->per_tick - pen->offset;
}

/* For a full block within the band. False if its columns are too wide for this. */
G_ALWAYS_INLINE static inline bool read_block(Batch *batch, const LvHairlinePen *pen,
                                              const LvColumn *times, const LvColumn *codes) {
  if (!unpack(batch->positions, times) || !unpack(batch->paths, codes) ||
      batch->positions[LV_BLOCK_ROWS - 1] > INT32_MAX || codes->least > INT32_MAX ||
      codes->width == 4)
    return false;
  const uint32_t start = (uint32_t)position_of(pen, (LvTime)times->least);
  const float per_tick = (float)pen->per_tick;
  const uint32_t least_code = codes->least;
  for (size_t row = 0; row < LV_BLOCK_ROWS; row++) {
    batch->positions[row] = start + (int32_t)((float)(int32_t)batch->positions[row] * per_tick);
    batch->paths[row] = lv_code_path(least_code + batch->paths[row]);
  }
  return true;
}

static inline void read_rows(Batch *batch, const LvHairlinePen *pen, const LvColumn *times,
                             const LvColumn *codes, unsigned first, unsigned end) {
  for (unsigned row = first; row < end; row++) {
    batch->positions[row - first] = (uint32_t)position_of(pen, lv_column_get(times, row));
    batch->paths[row - first] = lv_code_path(lv_column_get(codes, row));
  }
}

/* Returns the tint after the last. Sums for each column are made first, so that no addition to
 * `across` waits for the one before. */
G_ALWAYS_INLINE static inline LvTint add_steps(const LvHairlinePen *pen, LvAcross *restrict across,
                                               const Batch *batch, size_t count, uint32_t weight,
                                               LvTint current) {
  uint32_t columns[LV_BLOCK_ROWS + 1];
  uint32_t late_weights[LV_BLOCK_ROWS];
  for (size_t i = 0; i < count; i++) {
    columns[i] = batch->positions[i] >> FRACTION_BITS;
    late_weights[i] = ((batch->positions[i] & 0xffff) * weight + 0x8000) >> FRACTION_BITS;
  }
  columns[count] = UINT32_MAX;

  /* After the last transition in each column. */
  LvTint end_tints[LV_BLOCK_ROWS];
  LvTint end_lates[LV_BLOCK_ROWS];
  uint32_t end_columns[LV_BLOCK_ROWS];
  size_t n_ends = 0;
  LvTint before = current;
  LvTint late = 0;
  const uint32_t *shade_of_path = pen->shade_of_path;
  const LvTint *tints = pen->tints;
#pragma GCC unroll 4
  for (size_t i = 0; i < count; i++) {
    const LvTint tint = tints[shade_of_path[batch->paths[i]]];
    late += (tint - current) * late_weights[i];
    current = tint;
    end_tints[n_ends] = tint;
    end_lates[n_ends] = late;
    end_columns[n_ends] = columns[i];
    n_ends += columns[i] < columns[i + 1];
  }

  late = 0;
  for (size_t i = 0; i < n_ends; i++) {
    across[end_columns[i]].whole += (end_tints[i] - before) * weight;
    across[end_columns[i]].late += end_lates[i] - late;
    before = end_tints[i];
    late = end_lates[i];
  }
  return current;
}

LV_VECTORISED static void paint(const LvHairlinePen *pen, LvAcross *across, const LvSeries *series,
                                uint64_t first_block, uint32_t weight) {
  LvTint current = 0;
  for (uint64_t block = first_block;
       block < series->n_blocks && series->blocks[block].start <= pen->last_tick; block++) {
    prefetch_if_needed(pen, series, block + PREFETCH_BLOCKS);
    const LvColumn times = lv_series_column(series, block, LV_STATE_TIME);
    const LvColumn codes = lv_series_column(series, block, LV_STATE_CODE);
    unsigned end = lv_series_block_rows(series, block);
    if (lv_column_get(&times, end - 1) > pen->last_tick)
      end = count_rows_until(&times, end, pen->last_tick);
    const unsigned first =
        block == first_block ? count_rows_until(&times, end, pen->first_tick) : 0;
    if (first > 0) {
      current = pen->tints[pen->shade_of_path[lv_code_path(lv_column_get(&codes, first - 1))]];
      across[0].whole += current * weight;
    }
    Batch batch;
    if (end - first == LV_BLOCK_ROWS && read_block(&batch, pen, &times, &codes)) {
      current = add_steps(pen, across, &batch, LV_BLOCK_ROWS, weight, current);
    } else {
      read_rows(&batch, pen, &times, &codes, first, end);
      current = add_steps(pen, across, &batch, end - first, weight, current);
    }
  }
}

void lv_hairline_paint(const LvHairlinePen *pen, LvBand *band, const LvSeries *series,
                       uint64_t first_block, uint32_t weight) {
  band->has_across = true;
  paint(pen, band->across, series, first_block, weight);
}
