#include "series-writer.h"

#include "vectorised.h"

/* Staging starts small, so that 100,000 nearly empty tracks stay cheap. */
#define FIRST_CAPACITY 4
#define GROUP_ROWS 4
G_STATIC_ASSERT(FIRST_CAPACITY % GROUP_ROWS == 0);

typedef int64_t Lanes __attribute__((vector_size(GROUP_ROWS * sizeof(int64_t))));

static uint8_t width_of(uint64_t span) {
  return span == 0 ? 0 : (uint8_t)((71 - __builtin_clzll(span)) / 8);
}

/* Takes GROUP_ROWS rows as one wide row, whose columns are whole vectors. Lane n of the results
 * belongs to column n % `n_columns`. */
LV_VECTORISED static void find_extremes(const int64_t *staged, size_t n_groups, size_t n_columns,
                                        int64_t *lows, int64_t *highs) {
  const size_t n_lanes = GROUP_ROWS * n_columns;
  for (size_t first = 0; first < n_lanes; first += GROUP_ROWS) {
    Lanes low;
    memcpy(&low, staged + first, sizeof low);
    Lanes high = low;
#pragma GCC unroll 3
    for (size_t group = 1; group < n_groups; group++) {
      Lanes values;
      memcpy(&values, staged + group * n_lanes + first, sizeof values);
      const Lanes is_lower = values < low;
      const Lanes is_higher = values > high;
      low = (values & is_lower) | (low & ~is_lower);
      high = (values & is_higher) | (high & ~is_higher);
    }
    memcpy(lows + first, &low, sizeof low);
    memcpy(highs + first, &high, sizeof high);
  }
}

static LvBlock pack_block(const LvSeriesWriter *writer, LvSlab *slab) {
  const size_t n_rows = writer->n_staged;
  const size_t stride = writer->n_columns;
  for (size_t row = n_rows; row % GROUP_ROWS != 0; row++)
    memcpy(writer->staged + row * stride, writer->staged, stride * sizeof *writer->staged);
  int64_t least[GROUP_ROWS * LV_MAX_COLUMNS];
  int64_t most[GROUP_ROWS * LV_MAX_COLUMNS];
  find_extremes(writer->staged, (n_rows + GROUP_ROWS - 1) / GROUP_ROWS, stride, least, most);

  uint8_t widths[LV_MAX_COLUMNS];
  size_t n_columns = 0; /* without the zeros at the end */
  size_t size = 1;
  for (size_t column = 0; column < stride; column++) {
    for (size_t row = 1; row < GROUP_ROWS; row++) {
      /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): all lanes are set */
      least[column] = MIN(least[column], least[row * stride + column]);
      most[column] = MAX(most[column], most[row * stride + column]);
    }
    widths[column] = width_of((uint64_t)most[column] - (uint64_t)least[column]);
    size += n_rows * widths[column];
    n_columns = (least[column] | most[column]) != 0 ? column + 1 : n_columns;
  }
  size += 9 * n_columns;

  const LvRef ref = lv_slab_alloc(slab, size);
  uint8_t *out = slab->base + ref;
  *out++ = (uint8_t)n_columns;
  out = mempcpy(out, widths, n_columns);
  out = mempcpy(out, least, n_columns * sizeof least[0]);
  for (size_t column = 0; column < n_columns; column++) {
    const int64_t *values = writer->staged + column;
    const size_t width = widths[column];
    const uint64_t low = (uint64_t)least[column];
    if (width == 0)
      continue;
#pragma GCC unroll 8
    for (size_t row = 0; row < n_rows; row++, out += width) {
      const uint64_t offset = (uint64_t)values[row * stride] - low;
      memcpy(out, &offset, sizeof offset);
    }
  }
  return (LvBlock){writer->staged[0], ref};
}

static void add_blocks(LvSeriesWriter *writer, const LvBlock *blocks, uint64_t n_blocks) {
  memcpy(lv_scratch_list_add(&writer->blocks, LvBlock, n_blocks), blocks,
         n_blocks * sizeof *blocks);
}

static void flush(LvSeriesWriter *writer, LvSlab *slab) {
  const LvBlock block = pack_block(writer, slab);
  add_blocks(writer, &block, 1);
  writer->n_staged = 0;
}

static void restage(LvSeriesWriter *writer, unsigned capacity, unsigned n_columns) {
  const size_t size = sizeof(int64_t) * capacity * n_columns;
  int64_t *staged = writer->pool ? lv_pool_take(writer->pool, size) : g_malloc0(size);
  for (size_t row = 0; row < writer->n_staged; row++)
    memcpy(staged + row * n_columns, writer->staged + row * writer->n_columns,
           writer->n_columns * sizeof *staged);
  if (writer->pool)
    lv_pool_give_back(writer->pool, writer->staged,
                      sizeof(int64_t) * writer->capacity * writer->n_columns);
  else
    g_free(writer->staged);
  writer->staged = staged;
  writer->capacity = (uint16_t)capacity;
  writer->n_columns = n_columns;
}

void lv_series_writer_make_room(LvSeriesWriter *writer, LvSlab *slab, unsigned n_columns) {
  if (writer->n_staged == LV_BLOCK_ROWS)
    flush(writer, slab);
  unsigned capacity = writer->capacity;
  if (writer->n_staged == capacity)
    capacity = MAX(FIRST_CAPACITY, 4 * capacity);
  if (capacity != writer->capacity || n_columns > writer->n_columns)
    restage(writer, capacity, MAX(n_columns, writer->n_columns));
}

void lv_series_writer_add(LvSeriesWriter *writer, LvSlab *slab, const int64_t *values,
                          unsigned n_columns) {
  while (n_columns > MAX(writer->n_columns, 1) && values[n_columns - 1] == 0)
    n_columns--;
  /* Word by word: a wider load would stall on the stores that have just made `values`. */
  volatile int64_t *row = lv_series_writer_append(writer, slab, n_columns);
  for (unsigned i = 0; i < n_columns; i++)
    row[i] = values[i];
}

void lv_series_writer_prefetch_rows(const LvSeriesWriter *writer) {
  for (size_t i = 0; i < (size_t)writer->n_staged * writer->n_columns; i += 64 / sizeof(int64_t))
    __builtin_prefetch(writer->staged + i);
}

void lv_series_writer_absorb(LvSeriesWriter *writer, LvSlab *slab, LvSeriesWriter *other) {
  if (other->blocks.items)
    add_blocks(writer, other->blocks.items, other->blocks.n_items);
  for (size_t row = 0; row < other->n_staged; row++)
    lv_series_writer_add(writer, slab, other->staged + row * other->n_columns, other->n_columns);
  lv_series_writer_clear(other);
}

LvStoredSeries lv_series_writer_finish(LvSeriesWriter *writer, LvSlab *slab) {
  if (writer->n_staged == 0)
    return (LvStoredSeries){0};
  const uint64_t n_full = writer->blocks.n_items;
  const LvBlock last = pack_block(writer, slab);
  const LvStoredSeries stored = {n_full * LV_BLOCK_ROWS + writer->n_staged,
                                 lv_slab_alloc(slab, (n_full + 1) * sizeof(LvBlock))};
  LvBlock *blocks = (LvBlock *)(slab->base + stored.blocks);
  if (n_full > 0)
    memcpy(blocks, writer->blocks.items, n_full * sizeof(LvBlock));
  blocks[n_full] = last;
  lv_series_writer_clear(writer);
  return stored;
}

void lv_series_writer_clear(LvSeriesWriter *writer) {
  if (!writer->pool)
    g_free(writer->staged);
  lv_scratch_list_clear(&writer->blocks);
  *writer = (LvSeriesWriter){.pool = writer->pool};
}

LvStoredSeries lv_series_allocate(LvSlab *slab, uint64_t n_rows, LvBlock **blocks) {
  const uint64_t n_blocks = (n_rows + LV_BLOCK_ROWS - 1) >> LV_BLOCK_SHIFT;
  const LvRef ref = n_rows > 0 ? lv_slab_alloc(slab, n_blocks * sizeof(LvBlock)) : 0;
  *blocks = (LvBlock *)(slab->base + ref);
  return (LvStoredSeries){n_rows, ref};
}

LvBlock lv_series_copy_block(const LvSeries *series, uint64_t block, const LvTime *times,
                             LvSlab *slab) {
  const uint8_t *old = series->store + series->blocks[block].bytes;
  const size_t n_rows = lv_series_block_rows(series, block);
  const size_t n_columns = MAX(old[0], 1);
  const size_t head_size = 1 + 9 * n_columns;
  const uint8_t width = width_of((uint64_t)times[n_rows - 1] - (uint64_t)times[0]);
  size_t rest_size = 0;
  for (size_t column = 1; column < n_columns; column++)
    rest_size += n_rows * old[1 + column];

  const LvRef ref = lv_slab_alloc(slab, head_size + n_rows * width + rest_size);
  uint8_t *out = memcpy(slab->base + ref, old, 1 + 9 * (size_t)old[0]);
  out[0] = (uint8_t)n_columns;
  out[1] = width;
  memcpy(out + 1 + n_columns, times, sizeof *times);
  out += head_size;
  for (size_t row = 0; row < n_rows; row++, out += width) {
    const uint64_t offset = (uint64_t)times[row] - (uint64_t)times[0];
    memcpy(out, &offset, sizeof offset);
  }
  if (rest_size > 0)
    memcpy(out, old + head_size + n_rows * old[1], rest_size);
  return (LvBlock){times[0], ref};
}
