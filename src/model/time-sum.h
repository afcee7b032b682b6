/* Arithmetic for times that are made rather than read, as by correcting clocks or by a replay. It
 * stops at the limits, so that the difference of any two times still fits. */
#pragma once

#include "basics.h"

/* From the earliest time to the latest. */
#define LV_LONGEST (2 * LV_TIME_LIMIT)

static inline LvTime lv_length_add(LvTime first, LvTime second) {
  LvTime sum = 0;
  if (__builtin_add_overflow(first, second, &sum))
    return first < 0 ? -LV_LONGEST : LV_LONGEST;
  return CLAMP(sum, -LV_LONGEST, LV_LONGEST);
}

static inline LvTime lv_time_add(LvTime time, LvTime length) {
  const LvTime sum = lv_length_add(time, length);
  return CLAMP(sum, -LV_TIME_LIMIT, LV_TIME_LIMIT);
}

/* Rounds towards zero. */
static inline LvTime lv_length_of_real(double ticks) {
  if (ticks > -(double)LV_LONGEST && ticks < (double)LV_LONGEST)
    return (LvTime)ticks;
  return ticks < 0 ? -LV_LONGEST : LV_LONGEST;
}
