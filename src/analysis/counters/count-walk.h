/* Shares one container's counts among its call paths, by the rules of counts.h. */
#pragma once

#include "analysis/counters/counts.h"

/* Scratch space for one thread. */
typedef struct LvCountWalk LvCountWalk;

/* It borrows `counters`. */
LvCountWalk *lv_count_walk_new(const LvTrace *trace, const LvId *counters, unsigned n_counters);
void lv_count_walk_free(LvCountWalk *walk);

/* False if the container has none of the counters. */
bool lv_count_walk_open(LvCountWalk *walk, LvId container);

/* For the open container. Without `states`, all falls to the empty path. The result belongs to
 * `walk` and holds until its next use. */
const LvCounts *lv_count_walk_run(LvCountWalk *walk, const LvTrack *states, LvTime from, LvTime to,
                                  GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvCountWalk, lv_count_walk_free)
