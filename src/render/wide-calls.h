/* Finds the calls that are wide enough for a name, however many short ones they hold. */
#pragma once

#include "model/state-track.h"

/* Visits each call of depth `first_depth` to `last_depth` that lasts `width` ticks or more within
 * [from, to), each depth's in order of time. The cost follows (to - from) / width. */
void lv_wide_calls_foreach(const LvStateTrack *states, LvTime from, LvTime to, LvTime width,
                           uint32_t first_depth, uint32_t last_depth, LvCallFunc visit, void *data);
