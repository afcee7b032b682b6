/* The waits within a scope, added up. Each is clipped to the range, and counts if any of it is
 * left. */
#pragma once

#include "analysis/scope.h"
#include "analysis/waiting/wait-states.h"

typedef enum {
  LV_WAITS_BY_KIND,
  LV_WAITS_BY_CONTAINER,
  LV_WAITS_BY_PATH,
} LvWaitGrouping;

/* The waits of one kind in one group. */
typedef struct {
  LvWaitKind kind;
  LvId group; /* a container, the first of the call paths that read the same, or 0 */
  uint64_t count;
  LvTickSum ticks;
  LvTickSum wrong_order; /* these three are parts of `ticks` */
  LvTickSum same_sender;
  LvTickSum implicit;
  LvTime longest;
  uint32_t longest_stop;
} LvWaitSum;

/* The LvWaitSums that have any wait, the most time first. Incomplete if cancelled. */
GArray *lv_wait_sums_list(const LvWaitStates *waits, const LvScope *scope, LvWaitGrouping grouping,
                          GCancellable *cancellable);

/* Leads to a stop's wait, with some time around it and the thread that it waited for. */
LvRowOrigin lv_wait_origin(const LvWaitStates *waits, uint32_t stop);

/* The stop that has this origin, or LV_NONE. */
uint32_t lv_wait_of_origin(const LvWaitStates *waits, LvRowOrigin origin);
