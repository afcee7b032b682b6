/* Turns one block of a counter's samples into steps, and adds those up. A picture does this at the
 * edge of every pixel, so both work on whole vectors. */
#pragma once

#include "counter-track.h"

#define LV_STEP_LANES 4

/* The steps that begin in one block. Step n runs from `times[n]` to `times[n + 1]`. */
typedef struct {
  unsigned n_steps;
  LvTime times[LV_BLOCK_ROWS + 1];
  double lengths[LV_BLOCK_ROWS];
  double values[LV_BLOCK_ROWS]; /* NaN where there is no data */
} LvCounterSteps;

void lv_counter_steps_read(LvCounterSteps *steps, const LvCounterTrack *counter, uint64_t block);

/* Adds the steps `first` to `end` - 1, whole. */
void lv_counter_steps_add(const LvCounterSteps *steps, unsigned first, unsigned end,
                          LvCounterRange *range);

static inline void lv_counter_range_merge(LvCounterRange *range, LvCounterRange other) {
  range->least = MIN(range->least, other.least);
  range->most = MAX(range->most, other.most);
  range->integral += other.integral;
  range->covered += other.covered;
}
