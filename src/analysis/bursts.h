/* A burst is a stretch of useful time that no other time interrupts, and is at least a tick long.
 * A call that takes no time does not end one. */
#pragma once

#include "analysis/useful.h"

/* Visits, in order, the thread's bursts that begin at the transitions `first` to `end` - 1. They
 * are cut to [from, to), so the one under way at `from` begins at the transition then in force.
 * Each has the path of that transition, which is empty in a gap. */
void lv_bursts_foreach(const LvStateTrack *states, const LvThread *thread, LvTime from, LvTime to,
                       uint64_t first, uint64_t end, LvCallFunc visit, void *data);
