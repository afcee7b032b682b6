/* Where a container's knots take its times. Private to retiming. */
#pragma once

#include "retime.h"

/* A view of knots, which remembers where it last looked. With none, times stay. */
typedef struct {
  const LvKnot *knots;
  uint32_t n_knots;
  uint32_t cursor;
} LvTimeWarp;

/* Where an instant has become a span: which end of that is meant. */
typedef enum {
  LV_WARP_EARLY,
  LV_WARP_LATE,
} LvWarpSide;

/* For what is not tied to the main track's rows. */
LvTime lv_time_warp_time(LvTimeWarp *warp, LvTime time, LvWarpSide side);

/* For the main track's transition `row`, which is at `time`. */
LvTime lv_time_warp_transition(LvTimeWarp *warp, LvTime time, uint64_t row);

/* For a moment after `n_before` transitions. With `keeps_distance`, one that lies in a call between
 * two knots gets no further from its side of the call, however much that grows. */
LvTime lv_time_warp_moment(LvTimeWarp *warp, LvTime time, uint64_t n_before, LvWarpSide side,
                           bool keeps_distance);
