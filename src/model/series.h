/* A series is the model's one way to keep records: rows of 64-bit columns, in blocks of
 * LV_BLOCK_ROWS. Within a block a column is its least value plus offsets of 0 to 8 bytes, so a
 * constant or unused column costs nothing per row. Column 0 is the time.
 *
 * A block is: the number of columns (1 byte), each one's width (1 byte), each one's least value
 * (8 bytes), then each one's offsets. Columns that a block lacks read as 0. */
#pragma once

#include <string.h>

#include "store.h"

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

#define LV_BLOCK_SHIFT 6
#define LV_BLOCK_ROWS (1U << LV_BLOCK_SHIFT)

typedef struct {
  LvTime start; /* of the block's first row */
  LvRef bytes;
} LvBlock;

/* As the store keeps it. */
typedef struct {
  uint64_t n_rows;
  LvRef blocks;
} LvStoredSeries;

typedef struct {
  const uint8_t *store;
  const LvBlock *blocks;
  uint64_t n_rows;
  uint64_t n_blocks;
} LvSeries;

/* One column of one block. */
typedef struct {
  const uint8_t *offsets;
  uint64_t least;
  uint64_t mask;
  size_t width;
} LvColumn;

static inline uint64_t lv_load_word(const void *bytes) {
  uint64_t word;
  memcpy(&word, bytes, sizeof word);
  return word;
}

/* Keeps the first `n_bytes`, 0 to 8, of a loaded word. */
static inline uint64_t lv_word_mask(size_t n_bytes) {
  return ((uint64_t)1 << (4 * n_bytes) << (4 * n_bytes)) - 1;
}

static inline LvSeries lv_series_open(const uint8_t *store, LvStoredSeries stored) {
  return (LvSeries){store, (const LvBlock *)(store + stored.blocks), stored.n_rows,
                    (stored.n_rows + LV_BLOCK_ROWS - 1) >> LV_BLOCK_SHIFT};
}

static inline unsigned lv_series_block_rows(const LvSeries *series, uint64_t block) {
  return (unsigned)MIN(series->n_rows - (block << LV_BLOCK_SHIFT), LV_BLOCK_ROWS);
}

static inline unsigned lv_series_block_columns(const LvSeries *series, uint64_t block) {
  return series->store[series->blocks[block].bytes];
}

static inline LvColumn lv_series_column(const LvSeries *series, uint64_t block, unsigned column) {
  const uint8_t *bytes = series->store + series->blocks[block].bytes;
  const size_t n_columns = bytes[0];
  if (column >= n_columns)
    return (LvColumn){.offsets = bytes};
  const uint8_t *widths = bytes + 1;
  size_t skipped = 0;
  for (unsigned i = 0; i < column; i++)
    skipped += widths[i];
  return (LvColumn){widths + 9 * n_columns + skipped * lv_series_block_rows(series, block),
                    lv_load_word(widths + n_columns + 8 * (size_t)column),
                    lv_word_mask(widths[column]), widths[column]};
}

/* The blocks of one series lie apart, so the processor cannot guess the next. `block` may be past
 * the end. */
G_ALWAYS_INLINE static inline void lv_series_prefetch(const LvSeries *series, uint64_t block) {
  for (size_t offset = 0; offset < 6 * 64 && block < series->n_blocks; offset += 64)
    __builtin_prefetch(series->store + series->blocks[block].bytes + offset);
}

/* `row` counts within the block. */
static inline int64_t lv_column_get(const LvColumn *column, size_t row) {
  return (int64_t)(column->least +
                   (lv_load_word(column->offsets + row * column->width) & column->mask));
}

/* For single look-ups; loops take a column for each block. */
static inline int64_t lv_series_get(const LvSeries *series, uint64_t row, unsigned column) {
  const LvColumn values = lv_series_column(series, row >> LV_BLOCK_SHIFT, column);
  return lv_column_get(&values, row & (LV_BLOCK_ROWS - 1));
}

/* Reads columns 0 to `n_columns` - 1 of one row. */
void lv_series_get_row(const LvSeries *series, uint64_t row, unsigned n_columns, int64_t *values);

/* A bit for each column that is not constant in the block. */
uint64_t lv_series_varying_columns(const LvSeries *series, uint64_t block);

/* Makes `values`, which hold all columns of a row of the same block, those of `row`. `varying` is
 * what lv_series_varying_columns gave. */
static inline void lv_series_update_row(const LvSeries *series, uint64_t row, uint64_t varying,
                                        int64_t *values) {
  const uint8_t *bytes = series->store + series->blocks[row >> LV_BLOCK_SHIFT].bytes;
  const size_t n_rows = lv_series_block_rows(series, row >> LV_BLOCK_SHIFT);
  const uint8_t *widths = bytes + 1;
  const uint8_t *leasts = widths + bytes[0];
  for (const uint8_t *offsets = leasts + 8 * (size_t)bytes[0]; varying; varying &= varying - 1) {
    const size_t i = (unsigned)__builtin_ctzll(varying);
    const LvColumn column = {offsets, lv_load_word(leasts + 8 * i),
                             UINT64_MAX >> (64 - 8 * widths[i]), widths[i]};
    values[i] = lv_column_get(&column, row & (LV_BLOCK_ROWS - 1));
    offsets += n_rows * widths[i];
  }
}

/* In a series ordered by time: the first row from `first` on whose time is at least `time`, or
 * `n_rows`. It costs the logarithm of the distance from `first`. */
uint64_t lv_series_seek(const LvSeries *series, uint64_t first, LvTime time);

/* Likewise, the last block from `block` on that starts before `time`, or else `block`. */
uint64_t lv_series_seek_block(const LvSeries *series, uint64_t block, LvTime time);
