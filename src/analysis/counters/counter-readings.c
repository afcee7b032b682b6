#include "analysis/counters/counter-readings.h"

#include <math.h>

/* Tracers sometimes write uninitialised memory in place of a change. A real one is below either. */
#define MOST_PER_SECOND 1e15
#define ALWAYS_POSSIBLE ((int64_t)1 << 32)

/* A block's rows, after the last of the block before. */
typedef struct {
  uint64_t block;
  unsigned n_rows;
  int64_t present[LV_BLOCK_ROWS + 1];
  LvNumber samples[LV_BLOCK_ROWS + 1];
} Rows;

void lv_readings_init(LvReadings *readings, const LvTrace *trace, const LvTrack *track) {
  readings->n_counters = 0;
  readings->series = lv_track_series(trace, track);
  readings->start =
      MIN(trace->containers[track->container].start, readings->series.blocks[0].start);
}

/* Of PAPI's presets, only those of operations count more than a few events in a cycle. */
static double find_most_per_tick(const LvTrace *trace, const LvType *type) {
  const char *name = lv_trace_string(trace, type->name);
  const bool is_slow = g_str_has_prefix(name, "PAPI_") && !g_str_has_suffix(name, "_OPS");
  return (is_slow ? LV_ALWAYS_POSSIBLE_RATE : MOST_PER_SECOND) /
         (double)trace->info.ticks_per_second;
}

bool lv_readings_add(LvReadings *readings, const LvTrace *trace, const LvTrack *track,
                     unsigned index) {
  if (lv_track_series(trace, track).blocks != readings->series.blocks ||
      readings->n_counters == LV_COUNTER_MAX_MEMBERS)
    return false;
  const LvType *type = &trace->types[track->type];
  const bool is_real =
      type->number == LV_NUMBER_DOUBLE && lv_counter_natural_reading(type) == LV_READING_RATE;
  readings->counters[readings->n_counters++] =
      (LvReadCounter){type, track->member, index, find_most_per_tick(trace, type), is_real};
  return true;
}

static void read_column(const LvSeries *series, const Rows *rows, unsigned index, int64_t before,
                        int64_t *values) {
  const LvColumn column = lv_series_column(series, rows->block, index);
  values[0] =
      rows->block > 0 ? lv_series_get(series, (rows->block << LV_BLOCK_SHIFT) - 1, index) : before;
  for (size_t row = 0, n_rows = rows->n_rows; row < n_rows; row++)
    values[row + 1] = lv_column_get(&column, row);
}

/* A running total that falls was reset, or wrapped. */
G_ALWAYS_INLINE static inline bool find_rise(const LvReadCounter *counter, const LvNumber *samples,
                                             LvNumber *amount) {
  if (counter->type->number != LV_NUMBER_DOUBLE) {
    amount->natural = samples[1].natural - samples[0].natural;
    return amount->integer >= 0;
  }
  const double rise = samples[1].real - samples[0].real;
  if (!(rise >= 0 && rise < (counter->is_real ? INFINITY : (double)LV_TIME_LIMIT)))
    return false;
  *amount = counter->is_real ? (LvNumber){.real = rise} : (LvNumber){.integer = llround(rise)};
  return true;
}

static bool is_possible(const LvReadings *readings, const LvReadCounter *counter, unsigned row,
                        LvNumber amount) {
  if (counter->is_real)
    return isfinite(amount.real);
  const double ticks = (double)(readings->times[row + 1] - readings->times[row] + 1);
  return (amount.integer >= 0 || counter->type->number == LV_NUMBER_SIGNED) &&
         (double)amount.integer < ticks * counter->most_per_tick;
}

static void read_amounts(LvReadings *readings, Rows *rows, unsigned place) {
  const LvReadCounter counter = readings->counters[place];
  const LvCounterMode mode = counter.type->mode;
  const int64_t member = (int64_t)1 << counter.member;
  const LvCounterSet bit = (LvCounterSet)1 << counter.index;
  const size_t stride = readings->n_counters;
  read_column(&readings->series, rows, LV_COUNTER_FIRST_MEMBER + counter.member, 0,
              &rows->samples->integer);
  for (unsigned row = 0, n_rows = rows->n_rows; row < n_rows; row++) {
    const bool has_before = (rows->present[row] & member) != 0;
    const bool has_after = (rows->present[row + 1] & member) != 0;
    LvNumber amount = rows->samples[row + (mode == LV_COUNTER_DELTA)];
    bool is_measured = has_before;
    if (mode == LV_COUNTER_DELTA || mode == LV_COUNTER_DELTA_AFTER) {
      /* A counter that is switched on announces itself with a 0. */
      if (mode == LV_COUNTER_DELTA)
        is_measured = has_after && (has_before || amount.natural != 0);
      if (G_UNLIKELY(amount.natural >= ALWAYS_POSSIBLE) && is_measured &&
          !is_possible(readings, &counter, row, amount)) {
        readings->impossible_sets[row] |= bit;
        is_measured = false;
      }
    } else {
      is_measured = has_before && has_after && find_rise(&counter, rows->samples + row, &amount);
    }
    readings->block[row * stride + place].natural = is_measured ? amount.natural : 0;
    readings->measured_sets[row] |= is_measured ? bit : 0;
  }
}

static void read_block(LvReadings *readings, uint64_t block) {
  const LvSeries *series = &readings->series;
  Rows rows = {.block = block, .n_rows = lv_series_block_rows(series, block)};
  lv_series_prefetch(series, block + 1);
  read_column(series, &rows, LV_COUNTER_TIME, readings->start, readings->times);
  read_column(series, &rows, LV_COUNTER_PRESENT, 0, rows.present);
  memset(readings->measured_sets, 0, sizeof readings->measured_sets);
  memset(readings->impossible_sets, 0, sizeof readings->impossible_sets);
  for (unsigned place = 0; place < readings->n_counters; place++)
    read_amounts(readings, &rows, place);
}

static void enter_gap(LvReadings *readings, LvTime begin, LvTime end) {
  static const LvNumber nothing[LV_COUNTER_MAX_MEMBERS];
  readings->begin = begin;
  readings->end = end;
  readings->measured = readings->impossible = 0;
  readings->amounts = nothing;
}

static void enter_step(LvReadings *readings, bool needs_block) {
  if (G_UNLIKELY(readings->row >= readings->series.n_rows)) {
    enter_gap(readings, INT64_MIN, INT64_MAX);
    return;
  }
  const size_t row = readings->row % LV_BLOCK_ROWS;
  if (needs_block || row == 0)
    read_block(readings, readings->row >> LV_BLOCK_SHIFT);
  readings->begin = readings->times[row];
  readings->end = readings->times[row + 1];
  readings->measured = readings->measured_sets[row];
  readings->impossible = readings->impossible_sets[row];
  readings->amounts = readings->block + row * readings->n_counters;
}

void lv_readings_seek(LvReadings *readings, LvTime time) {
  if (time <= readings->start) {
    readings->row = UINT64_MAX;
    enter_gap(readings, INT64_MIN, readings->start);
    return;
  }
  readings->row = lv_series_seek(&readings->series, 0, time);
  enter_step(readings, true);
}

void lv_readings_next(LvReadings *readings) {
  readings->row++;
  enter_step(readings, false);
}
