#include "time-warp.h"

#include "time-sum.h"

/* Knots and moments are ordered by time, then by the transitions that came before them. */
static uint32_t rows_before(const LvKnot *knot) {
  return knot->row + 1;
}

static bool precedes(const LvKnot *knot, LvTime time, uint64_t n_before) {
  return knot->was < time || (knot->was == time && rows_before(knot) < n_before);
}

/* The number of knots that precede. It costs the logarithm of the distance from the cursor. */
static inline uint32_t seek(LvTimeWarp *warp, LvTime time, uint64_t n_before) {
  const LvKnot *knots = warp->knots;
  uint64_t low = warp->cursor;
  uint64_t high = low;
  for (uint64_t step = 1; low > 0 && !precedes(&knots[low - 1], time, n_before); step *= 2) {
    high = low - 1;
    low -= MIN(low, step);
  }
  for (uint64_t step = 1; high < warp->n_knots && precedes(&knots[high], time, n_before);
       step *= 2) {
    low = high + 1;
    high = MIN(high + step, warp->n_knots);
  }
  while (low < high) {
    const uint64_t middle = (low + high) / 2;
    if (precedes(&knots[middle], time, n_before))
      low = middle + 1;
    else
      high = middle;
  }
  return warp->cursor = (uint32_t)low;
}

/* `time` lies between the knots `next` - 1 and `next`, either of which may be missing. */
static inline LvTime interpolate(const LvTimeWarp *warp, uint32_t next, LvTime time,
                                 LvWarpSide side) {
  if (warp->n_knots == 0)
    return time;
  const LvKnot *from = &warp->knots[next > 0 ? next - 1 : 0];
  if (next == 0 || next == warp->n_knots)
    return lv_time_add(from->becomes, time - from->was);
  const LvKnot *to = from + 1;
  const LvTime old_length = to->was - from->was;
  const LvTime new_length = to->becomes - from->becomes;
  if (old_length == 0)
    return side == LV_WARP_LATE ? to->becomes : from->becomes;
  if (time == to->was)
    return to->becomes;
  if (old_length == new_length)
    return from->becomes + (time - from->was);
  return from->becomes +
         (LvTime)(((__int128_t)(time - from->was) * new_length + old_length / 2) / old_length);
}

static bool is_at(const LvTimeWarp *warp, uint32_t index, LvTime time, uint64_t n_before) {
  return index < warp->n_knots && warp->knots[index].was == time &&
         rows_before(&warp->knots[index]) == n_before;
}

LvTime lv_time_warp_time(LvTimeWarp *warp, LvTime time, LvWarpSide side) {
  return interpolate(warp, seek(warp, time, side == LV_WARP_LATE ? UINT64_MAX : 0), time, side);
}

LvTime lv_time_warp_transition(LvTimeWarp *warp, LvTime time, uint64_t row) {
  const uint32_t next = seek(warp, time, row + 1);
  return is_at(warp, next, time, row + 1) ? warp->knots[next].becomes
                                          : interpolate(warp, next, time, LV_WARP_EARLY);
}

LvTime lv_time_warp_moment(LvTimeWarp *warp, LvTime time, uint64_t n_before, LvWarpSide side,
                           bool keeps_distance) {
  const uint32_t next = seek(warp, time, n_before + (side == LV_WARP_LATE));
  if (side == LV_WARP_EARLY && is_at(warp, next, time, n_before))
    return warp->knots[next].becomes;
  const LvTime even = interpolate(warp, next, time, side);
  if (!keeps_distance || next == 0 || next == warp->n_knots)
    return even;
  const LvKnot *from = &warp->knots[next - 1];
  const LvKnot *to = from + 1;
  if (side == LV_WARP_EARLY)
    return rows_before(from) == n_before ? MIN(even, lv_time_add(from->becomes, time - from->was))
                                         : even;
  const bool ends_call = rows_before(to) == n_before + 1;
  const bool is_point =
      from->was == time && next >= 2 && is_at(warp, next - 2, time, rows_before(from));
  return ends_call && !is_point ? MAX(even, lv_time_add(to->becomes, time - to->was)) : even;
}
