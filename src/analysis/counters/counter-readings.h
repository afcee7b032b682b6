/* Walks the counters that share a series from one reading to the next, and tells exactly what each
 * counted in between, whether the trace records totals or changes. */
#pragma once

#include "model/counter-track.h"

/* Bit n stands for counter n of those that were asked for. */
typedef uint64_t LvCounterSet;
#define LV_MAX_COUNTED 64

/* A second. No slower reading is taken for impossible. */
#define LV_ALWAYS_POSSIBLE_RATE 1e12

typedef struct {
  const LvType *type;
  unsigned member;
  unsigned index;       /* its bit in a set */
  double most_per_tick; /* that a recorded change can be */
  bool is_real;         /* its amounts are doubles, and otherwise signed integers; both unscaled */
} LvReadCounter;

/* Read the members directly. */
typedef struct {
  LvReadCounter counters[LV_COUNTER_MAX_MEMBERS];
  unsigned n_counters;

  /* The step that it is at. The first begins, and the last ends, beyond any time. */
  LvTime begin;
  LvTime end;
  LvCounterSet measured;
  LvCounterSet impossible; /* left out of `measured`: no machine counts that fast */
  const LvNumber *amounts; /* one for each of `counters`; 0 where it was not measured */

  /*< private >*/
  LvSeries series;
  LvTime start;
  uint64_t row; /* at which the step ends */
  LvTime times[LV_BLOCK_ROWS + 1];
  LvCounterSet measured_sets[LV_BLOCK_ROWS];
  LvCounterSet impossible_sets[LV_BLOCK_ROWS];
  LvNumber block[LV_BLOCK_ROWS * LV_COUNTER_MAX_MEMBERS];
} LvReadings;

/* For the series of `track`, with no counters yet. */
void lv_readings_init(LvReadings *readings, const LvTrace *trace, const LvTrack *track);

/* False, and nothing is added, if `track` lies in another series. */
bool lv_readings_add(LvReadings *readings, const LvTrace *trace, const LvTrack *track,
                     unsigned index);

/* Goes to the first step that ends at or after `time`. */
void lv_readings_seek(LvReadings *readings, LvTime time);

void lv_readings_next(LvReadings *readings);
