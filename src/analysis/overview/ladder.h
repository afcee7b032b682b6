/* The partitions worth looking at, from one block to all that differ. Most values of p give the
 * same few partitions, so a slider runs over these rungs and not over p. */
#pragma once

#include "analysis/overview/partition.h"

/* The tiles of a partition with few blocks, which still parts what clearly differs. */
GArray *lv_ladder_solve_default(const LvPartitioner *partitioner);

/* Arrays of LvTile, each longer than the one before. The first is just `whole`; the default is at
 * `default_rung`. Stops short when cancelled. */
GPtrArray *lv_ladder_new(const LvPartitioner *partitioner, LvTile whole, guint *default_rung,
                         GCancellable *cancellable);
