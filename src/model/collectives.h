/* The parts of a collective, which lie in the tracks of its members, brought together. */
#pragma once

#include "records.h"

typedef struct {
  LvId track;
  uint64_t row;
  LvCollective collective;
} LvCollectivePart;

/* Orders by group, pattern class and instance; 0 for parts of the same collective. */
int lv_collective_compare(const LvCollective *a, const LvCollective *b);

/* An LvCollectivePart for each member that recorded this collective, in the order of the tracks.
 * The cost follows the tracks. */
GArray *lv_collective_list_parts(const LvTrace *trace, const LvCollective *collective);

/* The first collective that `caller` began and completed within [from, to], such as the span of an
 * MPI call. Teams and forks do not count. */
bool lv_collective_find(const LvTrace *trace, LvId caller, LvTime from, LvTime to,
                        LvCollective *found);
