#include "counter-track.h"

#include "parallel.h"

#include <math.h>

#include "counter-steps.h"
#include "summaries.h"

/* In blocks that a cell's edge cuts. */
#define PREFETCH_DISTANCE 2

static const LvCounterRange NO_DATA = {INFINITY, -INFINITY, 0, 0};

LvCounterReading lv_counter_natural_reading(const LvType *type) {
  return type->mode == LV_COUNTER_LEVEL || type->mode == LV_COUNTER_LEVEL_BEFORE ? LV_READING_LEVEL
                                                                                 : LV_READING_RATE;
}

void lv_counter_track_init(LvCounterTrack *counter, const LvTrace *trace, const LvTrack *track,
                           LvCounterReading reading) {
  counter->series = lv_track_series(trace, track);
  counter->type = &trace->types[track->type];
  counter->column = LV_COUNTER_FIRST_MEMBER + track->member;
  counter->present_bit = (int64_t)1 << track->member;
  counter->reading = reading;
  counter->ticks_per_second = (double)trace->info.ticks_per_second;
  counter->nodes = (const LvCounterRange *)(trace->store + track->summary);
  const bool is_natural = reading == lv_counter_natural_reading(counter->type);
  lv_pyramid_init(&counter->pyramid, is_natural ? counter->series.n_blocks : 0);
}

bool lv_counter_track_sample(const LvCounterTrack *counter, uint64_t row, LvNumber *sample) {
  sample->integer = lv_series_get(&counter->series, row, counter->column);
  return (lv_series_get(&counter->series, row, LV_COUNTER_PRESENT) & counter->present_bit) != 0;
}

bool lv_counter_track_step(const LvCounterTrack *counter, uint64_t row, double *value) {
  if (row + 1 >= counter->series.n_rows)
    return false;
  LvCounterSteps steps;
  lv_counter_steps_read(&steps, counter, row >> LV_BLOCK_SHIFT);
  *value = steps.values[row % LV_BLOCK_ROWS];
  return !isnan(*value);
}

static void add_part(LvCounterRange *range, double value, LvTime ticks) {
  if (ticks > 0 && !isnan(value))
    lv_counter_range_merge(range, (LvCounterRange){value, value, value * (double)ticks, ticks});
}

/* The first step from `step` on that ends after `time`, or the number of steps. */
static unsigned find_step(const LvCounterSteps *steps, unsigned step, LvTime time) {
  if (steps->times[step + 1] > time)
    return step;
  if (steps->times[steps->n_steps] <= time)
    return steps->n_steps;
  unsigned found = 0;
  for (unsigned stride = LV_BLOCK_ROWS / 2; stride > 0; stride /= 2)
    found += steps->times[found + stride] <= time ? stride : 0;
  return found;
}

/* `cell` is the first that ends after the block's start. */
static void spread_block(const LvCounterTrack *counter, uint64_t block, const LvTime *edges,
                         size_t cell, size_t n_cells, LvCounterRange *cells) {
  LvCounterSteps steps;
  lv_counter_steps_read(&steps, counter, block);
  for (unsigned step = find_step(&steps, 0, edges[cell]); step < steps.n_steps && cell < n_cells;
       cell++) {
    const LvTime end = edges[cell + 1];
    add_part(&cells[cell], steps.values[step],
             MIN(steps.times[step + 1], end) - MAX(steps.times[step], edges[cell]));
    const unsigned last = find_step(&steps, step, end);
    lv_counter_steps_add(&steps, step + 1, last, &cells[cell]);
    if (last > step && last < steps.n_steps)
      add_part(&cells[cell], steps.values[last], end - steps.times[last]);
    step = last;
  }
}

G_ALWAYS_INLINE static inline void prefetch_column(const LvSeries *series, uint64_t block,
                                                   unsigned index) {
  const LvColumn column = lv_series_column(series, block, index);
  for (size_t offset = 0; offset <= LV_BLOCK_ROWS * column.width; offset += LV_CACHE_LINE)
    __builtin_prefetch(column.offsets + offset);
}

/* Runs ahead of a sweep through the blocks that edges cut. Their heads are asked for first, since
 * those say where the columns are. */
typedef struct {
  size_t edge;
  uint64_t blocks[PREFETCH_DISTANCE]; /* the latest first */
} Scout;

static void scout_ahead(Scout *scout, const LvCounterTrack *counter, const LvTime *edges,
                        size_t n_cells) {
  const LvSeries *series = &counter->series;
  const uint64_t next = scout->blocks[0] + 1;
  prefetch_column(series, scout->blocks[PREFETCH_DISTANCE - 1], LV_COUNTER_TIME);
  prefetch_column(series, scout->blocks[PREFETCH_DISTANCE - 1], counter->column);
  memmove(scout->blocks + 1, scout->blocks, sizeof scout->blocks - sizeof scout->blocks[0]);
  while (next < series->n_blocks && scout->edge <= n_cells &&
         edges[scout->edge] <= series->blocks[next].start)
    scout->edge++;
  if (next >= series->n_blocks || scout->edge > n_cells)
    return;
  const uint64_t block = scout->blocks[0] = lv_series_seek_block(series, next, edges[scout->edge]);
  __builtin_prefetch(series->store + series->blocks[block].bytes);
  __builtin_prefetch(series->store + series->blocks[MIN(block + 1, series->n_blocks - 1)].bytes);
  __builtin_prefetch(&counter->nodes[block - block % LV_PYRAMID_FAN]);
  __builtin_prefetch(&counter->nodes[block | (LV_PYRAMID_FAN - 1)]);
}

/* The highest level whose node at `block` lies within [from, to], or -1. */
static int fitting_level(const LvCounterTrack *counter, uint64_t block, LvTime from, LvTime to) {
  const LvSeries *series = &counter->series;
  int level = lv_pyramid_fit(&counter->pyramid, block, series->n_blocks - 1);
  if (series->blocks[block].start < from)
    return -1;
  while (level >= 0 && series->blocks[block + lv_pyramid_span(level)].start > to)
    level--;
  return level;
}

void lv_counter_track_sweep(const LvCounterTrack *counter, const LvTime *edges, size_t n_cells,
                            LvCounterRange *cells) {
  const LvSeries *series = &counter->series;
  for (size_t cell = 0; cell < n_cells; cell++)
    cells[cell] = NO_DATA;
  const uint64_t first = lv_series_seek_block(series, 0, edges[0]);
  Scout scout = {.blocks = {first, first}};
  for (int i = 0; i < PREFETCH_DISTANCE && n_cells > 1; i++)
    scout_ahead(&scout, counter, edges, n_cells);
  size_t cell = 0;
  for (uint64_t block = first; block < series->n_blocks;) {
    while (cell < n_cells && edges[cell + 1] <= series->blocks[block].start)
      cell++;
    if (cell == n_cells)
      return;
    const int level = fitting_level(counter, block, edges[cell], edges[cell + 1]);
    if (level >= 0) {
      lv_counter_range_merge(&cells[cell],
                             counter->nodes[lv_pyramid_node(&counter->pyramid, level, block)]);
    } else {
      scout_ahead(&scout, counter, edges, n_cells);
      spread_block(counter, block, edges, cell, n_cells, cells);
    }
    block += lv_pyramid_span(MAX(level, 0));
  }
}

LvCounterRange lv_counter_track_range(const LvCounterTrack *counter, LvTime from, LvTime to) {
  LvCounterRange range;
  lv_counter_track_sweep(counter, (const LvTime[]){from, to}, 1, &range);
  return range;
}

static void fill_summary(const LvCounterTrack *counter, const LvPyramid *pyramid,
                         LvCounterRange *nodes) {
  const uint64_t n_nodes = lv_pyramid_n_nodes(pyramid);
  for (uint64_t block = 0; block < pyramid->n_blocks; block++) {
    LvCounterSteps steps;
    lv_series_prefetch(&counter->series, block + 2);
    lv_counter_steps_read(&steps, counter, block);
    nodes[block] = NO_DATA;
    lv_counter_steps_add(&steps, 0, steps.n_steps, &nodes[block]);
  }
  for (uint64_t node = pyramid->n_blocks; node < n_nodes; node++)
    nodes[node] = NO_DATA;
  for (int level = 1; level < pyramid->n_levels; level++)
    for (uint64_t block = 0; block < pyramid->n_blocks; block += lv_pyramid_span(level - 1))
      lv_counter_range_merge(&nodes[lv_pyramid_node(pyramid, level, block)],
                             nodes[lv_pyramid_node(pyramid, level - 1, block)]);
}

LvCounterRange *lv_counter_track_summarise(const LvCounterTrack *counter) {
  LvPyramid pyramid;
  lv_pyramid_init(&pyramid, counter->series.n_blocks);
  LvCounterRange *nodes = g_new(LvCounterRange, lv_pyramid_n_nodes(&pyramid));
  if (nodes)
    fill_summary(counter, &pyramid, nodes);
  return nodes;
}

void lv_counter_track_use_summary(LvCounterTrack *counter, const LvCounterRange *summary) {
  counter->nodes = summary;
  lv_pyramid_init(&counter->pyramid, counter->series.n_blocks);
}

LvRef lv_counter_summary_build(const LvTrace *trace, const LvTrack *track, LvSlab *slab) {
  LvCounterTrack counter;
  lv_counter_track_init(&counter, trace, track,
                        lv_counter_natural_reading(&trace->types[track->type]));
  const LvPyramid *pyramid = &counter.pyramid;
  const uint64_t n_nodes = lv_pyramid_n_nodes(pyramid);
  if (n_nodes == 0)
    return 0;
  const LvRef ref = lv_slab_alloc(slab, n_nodes * sizeof(LvCounterRange));
  fill_summary(&counter, pyramid, (LvCounterRange *)(slab->base + ref));
  return ref;
}
