#include "series.h"

void lv_series_get_row(const LvSeries *series, uint64_t row, unsigned n_columns, int64_t *values) {
  const uint64_t block = row >> LV_BLOCK_SHIFT;
  const uint8_t *bytes = series->store + series->blocks[block].bytes;
  const size_t n_stored = bytes[0];
  const size_t n_rows = lv_series_block_rows(series, block);
  const uint8_t *widths = bytes + 1;
  const uint8_t *offsets = widths + 9 * n_stored;
  size_t i = 0;
  for (; i < MIN(n_columns, n_stored); i++) {
    const uint64_t least = lv_load_word(widths + n_stored + 8 * i);
    if (widths[i] == 0) {
      values[i] = (int64_t)least;
      continue;
    }
    const LvColumn column = {offsets, least, UINT64_MAX >> (64 - 8 * widths[i]), widths[i]};
    values[i] = lv_column_get(&column, row & (LV_BLOCK_ROWS - 1));
    offsets += n_rows * widths[i];
  }
  for (; i < n_columns; i++)
    values[i] = 0;
}

uint64_t lv_series_varying_columns(const LvSeries *series, uint64_t block) {
  const uint8_t *bytes = series->store + series->blocks[block].bytes;
  uint64_t varying = 0;
  for (size_t i = 0; i < bytes[0]; i++)
    varying |= (uint64_t)(bytes[1 + i] != 0) << i;
  return varying;
}

uint64_t lv_series_seek_block(const LvSeries *series, uint64_t block, LvTime time) {
  uint64_t step = 1;
  while (block + step < series->n_blocks && series->blocks[block + step].start < time) {
    block += step;
    step *= 2;
  }
  for (step /= 2; step > 0; step /= 2)
    if (block + step < series->n_blocks && series->blocks[block + step].start < time)
      block += step;
  return block;
}

uint64_t lv_series_seek(const LvSeries *series, uint64_t first, LvTime time) {
  if (first >= series->n_rows)
    return series->n_rows;
  const uint64_t block = lv_series_seek_block(series, first >> LV_BLOCK_SHIFT, time);
  const LvColumn times = lv_series_column(series, block, 0);
  unsigned low = 0;
  for (unsigned high = lv_series_block_rows(series, block); low < high;) {
    const unsigned middle = (low + high) / 2;
    if (lv_column_get(&times, middle) < time)
      low = middle + 1;
    else
      high = middle;
  }
  return MAX(first, (block << LV_BLOCK_SHIFT) + low);
}
