#include "counter-steps.h"

#include <math.h>

#include "vectorised.h"

typedef double Reals __attribute__((vector_size(LV_STEP_LANES * sizeof(double))));
typedef int64_t Integers __attribute__((vector_size(LV_STEP_LANES * sizeof(int64_t))));

/* A block's rows, and the first of the next. */
typedef struct {
  LvNumber numbers[LV_BLOCK_ROWS + 1];
  unsigned __int128 absent; /* a bit for each */
} Samples;

G_ALWAYS_INLINE static inline void read_samples(const LvCounterTrack *counter, uint64_t block,
                                                bool needs_next, LvCounterSteps *restrict steps,
                                                Samples *restrict samples) {
  const LvSeries *series = &counter->series;
  const LvColumn times = lv_series_column(series, block, LV_COUNTER_TIME);
  const LvColumn present = lv_series_column(series, block, LV_COUNTER_PRESENT);
  const LvColumn numbers = lv_series_column(series, block, counter->column);
  const unsigned n_rows = lv_series_block_rows(series, block);
#pragma GCC unroll 8
  for (size_t row = 0; row < n_rows; row++) {
    steps->times[row] = lv_column_get(&times, row);
    samples->numbers[row].integer = lv_column_get(&numbers, row);
  }
  uint64_t absent = 0;
  if (present.width > 0 || !(present.least & counter->present_bit))
    for (size_t row = 0; row < n_rows; row++)
      absent |= (uint64_t)((lv_column_get(&present, row) & counter->present_bit) == 0) << row;
  samples->absent = absent;

  const bool has_next = block + 1 < series->n_blocks;
  steps->n_steps = n_rows - !has_next;
  /* The last block is filled up with steps of no length, so that the loops have a fixed count. */
  for (size_t row = n_rows; row <= LV_BLOCK_ROWS; row++) {
    steps->times[row] =
        has_next ? series->blocks[block + 1].start : lv_column_get(&times, n_rows - 1);
    samples->numbers[row].integer = 0;
  }
  if (has_next && needs_next &&
      !lv_counter_track_sample(counter, (block + 1) << LV_BLOCK_SHIFT,
                               &samples->numbers[LV_BLOCK_ROWS]))
    samples->absent |= (unsigned __int128)1 << LV_BLOCK_ROWS;
}

/* Where every number lies from 0 to 2^52, as nearly always, it only has to be put into a double's
 * fraction, which vectors can do. */
G_ALWAYS_INLINE static inline void to_doubles(const LvNumber *restrict numbers, LvNumberKind kind,
                                              double *restrict values) {
  const LvNumber two_to_52 = {.real = 0x1p52};
  uint64_t all_bits = 0;
  for (size_t i = 0; i < LV_BLOCK_ROWS; i++) {
    all_bits |= numbers[i].natural;
    values[i] = ((LvNumber){.natural = numbers[i].natural | two_to_52.natural}).real - 0x1p52;
  }
  if (kind == LV_NUMBER_DOUBLE)
    memcpy(values, numbers, LV_BLOCK_ROWS * sizeof *values);
  else if (all_bits >> 52 != 0)
    for (size_t i = 0; i < LV_BLOCK_ROWS; i++)
      values[i] = lv_number_to_double(numbers[i], kind);
}

/* Totals pass 2^53, so integers are subtracted as such. */
G_ALWAYS_INLINE static inline void to_differences(const LvNumber *restrict numbers,
                                                  LvNumberKind kind, double *restrict values) {
  if (kind == LV_NUMBER_DOUBLE) {
    for (size_t i = 0; i < LV_BLOCK_ROWS; i++)
      values[i] = numbers[i + 1].real - numbers[i].real;
    return;
  }
  LvNumber differences[LV_BLOCK_ROWS];
  for (size_t i = 0; i < LV_BLOCK_ROWS; i++)
    differences[i].natural = numbers[i + 1].natural - numbers[i].natural;
  to_doubles(differences, LV_NUMBER_SIGNED, values);
}

LV_VECTORISED static void read_steps(LvCounterSteps *steps, const LvCounterTrack *counter,
                                     uint64_t block) {
  const LvType *type = counter->type;
  const bool is_rate = counter->reading == LV_READING_RATE;
  const bool is_change =
      is_rate && type->mode != LV_COUNTER_DELTA && type->mode != LV_COUNTER_DELTA_AFTER;
  const bool ends_at_sample =
      type->mode == LV_COUNTER_DELTA || type->mode == LV_COUNTER_LEVEL_BEFORE;
  Samples samples;
  read_samples(counter, block, is_change || ends_at_sample, steps, &samples);
  to_differences((const LvNumber *)steps->times, LV_NUMBER_SIGNED, steps->lengths);
  if (is_change)
    to_differences(samples.numbers, type->number, steps->values);
  else
    to_doubles(samples.numbers + ends_at_sample, type->number, steps->values);

  const double factor = is_rate ? type->scale * counter->ticks_per_second : type->scale;
  if (is_rate)
    for (size_t i = 0; i < LV_BLOCK_ROWS; i++)
      steps->values[i] /= steps->lengths[i];
  for (size_t i = 0; i < LV_BLOCK_ROWS; i++) {
    const double value = steps->values[i] * factor;
    steps->values[i] = value + value * 0; /* NaN for an infinity */
  }
  uint64_t absent = (uint64_t)(is_change ? samples.absent | samples.absent >> 1
                                         : samples.absent >> ends_at_sample);
  /* A counter that is switched on announces itself with a change of 0. */
  if (is_rate && type->mode == LV_COUNTER_DELTA)
    for (uint64_t starts = (uint64_t)samples.absent & ~absent; starts != 0; starts &= starts - 1)
      if (samples.numbers[__builtin_ctzll(starts) + 1].natural == 0)
        absent |= starts & -starts;
  for (; absent != 0; absent &= absent - 1)
    steps->values[__builtin_ctzll(absent)] = NAN;
}

void lv_counter_steps_read(LvCounterSteps *steps, const LvCounterTrack *counter, uint64_t block) {
  read_steps(steps, counter, block);
}

#define CHOOSE(mask, a, b) ((Reals)(((Integers)(a) & (mask)) | ((Integers)(b) & ~(mask))))

LV_VECTORISED static void add_steps(const LvCounterSteps *steps, unsigned first, unsigned end,
                                    LvCounterRange *range) {
  const Reals zero = {0};
  Reals least = zero + INFINITY;
  Reals most = -least;
  Reals integral = zero;
  Integers covered = {0};
  for (size_t i = first - first % LV_STEP_LANES; i < end; i += LV_STEP_LANES) {
    Reals values;
    Reals lengths;
    Integers times[2];
    memcpy(&values, steps->values + i, sizeof values);
    memcpy(&lengths, steps->lengths + i, sizeof lengths);
    memcpy(&times[0], steps->times + i, sizeof times[0]);
    memcpy(&times[1], steps->times + i + 1, sizeof times[1]);
    const Integers index = (Integers){0, 1, 2, 3} + (int64_t)i;
    const Integers counts = (index >= first) & (index < end) & (lengths > 0) & (values > -INFINITY);
    least = CHOOSE(counts & (values < least), values, least);
    most = CHOOSE(counts & (values > most), values, most);
    integral += CHOOSE(counts, values * lengths, zero);
    covered += counts & (times[1] - times[0]);
  }
  LvCounterRange sum = *range;
  for (int lane = 0; lane < LV_STEP_LANES; lane++)
    lv_counter_range_merge(
        &sum, (LvCounterRange){least[lane], most[lane], integral[lane], covered[lane]});
  *range = sum;
}

void lv_counter_steps_add(const LvCounterSteps *steps, unsigned first, unsigned end,
                          LvCounterRange *range) {
  if (first < end)
    add_steps(steps, first, end, range);
}
