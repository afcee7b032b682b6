/* What the critical path consists of, and how much of that is imbalance. */
#pragma once

#include "analysis/scope.h"
#include "analysis/waiting/critical-path.h"

typedef struct {
  LvId container; /* or LV_NONE */
  LvId path;      /* as in team-paths.h; LV_EMPTY_PATH is between calls */
  LvTime ticks;
  /* How far the call path's time on the critical path exceeds the threads' mean time in it, without
   * waiting. Containers share that as they share the time. */
  LvTime imbalance;
} LvCriticalShare;

/* The LvCriticalShares of the part of the path that lies in the scope, the most time first. The
 * mean is that of all threads in its range. */
GArray *lv_critical_profile_list(LvTrace *trace, const LvScope *scope, bool per_container,
                                 GCancellable *cancellable, GError **error);
