#include "counter-track.h"

#include <math.h>

#include "summaries.h"

/* The steps that begin in one block. Step n runs from `times[n]` to `times[n + 1]`. */
typedef struct {
  unsigned n_steps;
  LvTime times[LV_BLOCK_ROWS + 1];
  double values[LV_BLOCK_ROWS]; /* NaN where there is no data */
} Steps;

typedef struct {
  LvTime time;
  LvNumber number;
  bool is_present;
} Sample;

static const LvCounterRange NO_DATA = {INFINITY, -INFINITY, 0, 0};

LvReading lv_counter_natural_reading(const LvType *type) {
  return type->mode == LV_COUNTER_LEVEL || type->mode == LV_COUNTER_LEVEL_BEFORE ? LV_READING_LEVEL
                                                                                 : LV_READING_RATE;
}

void lv_counter_track_init(LvCounterTrack *counter, const LvTrace *trace, const LvTrack *track,
                           LvReading reading) {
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

G_ALWAYS_INLINE static inline Sample sample_at(const LvCounterTrack *counter, uint64_t row) {
  const LvSeries *series = &counter->series;
  return (Sample){lv_series_get(series, row, LV_COUNTER_TIME),
                  {.integer = lv_series_get(series, row, counter->column)},
                  (lv_series_get(series, row, LV_COUNTER_PRESENT) & counter->present_bit) != 0};
}

bool lv_counter_track_sample(const LvCounterTrack *counter, uint64_t row, LvNumber *sample) {
  const Sample found = sample_at(counter, row);
  *sample = found.number;
  return found.is_present;
}

G_ALWAYS_INLINE static inline double step_value(const LvCounterTrack *counter, Sample before,
                                                Sample after) {
  const LvType *type = counter->type;
  const bool is_amount = type->mode == LV_COUNTER_DELTA || type->mode == LV_COUNTER_DELTA_AFTER;
  double value = NAN;
  if (counter->reading == LV_READING_LEVEL || is_amount) {
    const bool ends_at_sample =
        type->mode == LV_COUNTER_DELTA || type->mode == LV_COUNTER_LEVEL_BEFORE;
    const Sample own = ends_at_sample ? after : before;
    if (own.is_present)
      value = lv_number_to_double(own.number, type->number);
  } else if (before.is_present && after.is_present) {
    /* Totals pass 2^53, so integers are subtracted as such. */
    value = type->number == LV_NUMBER_DOUBLE
                ? after.number.real - before.number.real
                : (double)(int64_t)(after.number.natural - before.number.natural);
  }
  value *= type->scale;
  if (counter->reading == LV_READING_RATE)
    value *= counter->ticks_per_second / (double)(after.time - before.time);
  return isfinite(value) ? value : NAN;
}

bool lv_counter_track_step(const LvCounterTrack *counter, uint64_t row, double *value) {
  if (row + 1 >= counter->series.n_rows)
    return false;
  *value = step_value(counter, sample_at(counter, row), sample_at(counter, row + 1));
  return !isnan(*value);
}

G_ALWAYS_INLINE static inline void read_any_steps(const LvCounterTrack *counter, uint64_t block,
                                                  Steps *restrict steps) {
  const LvSeries *series = &counter->series;
  const LvColumn times = lv_series_column(series, block, LV_COUNTER_TIME);
  const LvColumn present = lv_series_column(series, block, LV_COUNTER_PRESENT);
  const LvColumn numbers = lv_series_column(series, block, counter->column);
  const unsigned n_rows = lv_series_block_rows(series, block);
  Sample before = {0};
  for (unsigned row = 0; row < n_rows; row++) {
    const Sample after = {lv_column_get(&times, row),
                          {.integer = lv_column_get(&numbers, row)},
                          (lv_column_get(&present, row) & counter->present_bit) != 0};
    steps->times[row] = after.time;
    if (row > 0)
      steps->values[row - 1] = step_value(counter, before, after);
    before = after;
  }
  steps->n_steps = MAX(n_rows, 1) - 1;
  if (block + 1 < series->n_blocks) {
    const Sample after = sample_at(counter, (block + 1) << LV_BLOCK_SHIFT);
    steps->values[steps->n_steps++] = step_value(counter, before, after);
    steps->times[steps->n_steps] = after.time;
  }
}

/* Hardware counters have most of all samples, so they get a loop in which nothing is left to ask.
 */
static void read_steps(const LvCounterTrack *counter, uint64_t block, Steps *steps) {
  const LvType *type = counter->type;
  if (type->mode != LV_COUNTER_DELTA || type->number != LV_NUMBER_UNSIGNED || type->scale != 1 ||
      counter->reading != LV_READING_RATE) {
    read_any_steps(counter, block, steps);
    return;
  }
  static const LvType hardware = {
      .mode = LV_COUNTER_DELTA, .number = LV_NUMBER_UNSIGNED, .scale = 1};
  const LvCounterTrack known = {.series = counter->series,
                                .type = &hardware,
                                .column = counter->column,
                                .present_bit = counter->present_bit,
                                .reading = LV_READING_RATE,
                                .ticks_per_second = counter->ticks_per_second};
  read_any_steps(&known, block, steps);
}

static void merge_range(LvCounterRange *range, LvCounterRange other) {
  range->least = MIN(range->least, other.least);
  range->most = MAX(range->most, other.most);
  range->integral += other.integral;
  range->covered += other.covered;
}

static void add_step(LvCounterRange *range, double value, LvTime ticks) {
  if (ticks > 0 && !isnan(value))
    merge_range(range, (LvCounterRange){value, value, value * (double)ticks, ticks});
}

/* `cell` is the first that ends after the block's start. */
static void spread_block(const LvCounterTrack *counter, uint64_t block, const LvTime *edges,
                         size_t cell, size_t n_cells, LvCounterRange *cells) {
  Steps steps;
  read_steps(counter, block, &steps);
  lv_series_prefetch(&counter->series, block + 1);
  for (unsigned step = 0; step < steps.n_steps && cell < n_cells; cell++) {
    /* A local sum stays in registers. */
    LvCounterRange range = cells[cell];
    const LvTime start = edges[cell];
    const LvTime end = edges[cell + 1];
    for (; step < steps.n_steps && steps.times[step + 1] <= end; step++)
      add_step(&range, steps.values[step], steps.times[step + 1] - MAX(steps.times[step], start));
    if (step < steps.n_steps)
      add_step(&range, steps.values[step], end - MAX(steps.times[step], start));
    cells[cell] = range;
  }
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
  const uint64_t first_row = lv_series_seek(series, 0, edges[0]);
  size_t cell = 0;
  for (uint64_t block = (MAX(first_row, 1) - 1) >> LV_BLOCK_SHIFT; block < series->n_blocks;) {
    while (cell < n_cells && edges[cell + 1] <= series->blocks[block].start)
      cell++;
    if (cell == n_cells)
      return;
    const int level = fitting_level(counter, block, edges[cell], edges[cell + 1]);
    if (level >= 0)
      merge_range(&cells[cell], counter->nodes[lv_pyramid_node(&counter->pyramid, level, block)]);
    else
      spread_block(counter, block, edges, cell, n_cells, cells);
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
  Steps steps = {0};
  for (uint64_t block = 0; block < pyramid->n_blocks; block++) {
    read_steps(counter, block, &steps);
    LvCounterRange range = NO_DATA;
    for (unsigned step = 0; step < steps.n_steps; step++)
      add_step(&range, steps.values[step], steps.times[step + 1] - steps.times[step]);
    nodes[block] = range;
  }
  for (uint64_t node = pyramid->n_blocks; node < n_nodes; node++)
    nodes[node] = NO_DATA;
  for (int level = 1; level < pyramid->n_levels; level++)
    for (uint64_t block = 0; block < pyramid->n_blocks; block += lv_pyramid_span(level - 1))
      merge_range(&nodes[lv_pyramid_node(pyramid, level, block)],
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
