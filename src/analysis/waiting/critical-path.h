/* The chain of work, free of waiting, that decides how long the run takes. */
#pragma once

#include "analysis/waiting/wait-states.h"

typedef struct {
  LvId container;
  LvTime from;
  LvTime to;
} LvStretch;

/* Read the members directly. */
typedef struct {
  const LvStretch *stretches; /* in order of time */
  size_t n_stretches;
} LvCriticalPath;

/* Made once for each trace, and valid as long as that. */
const LvCriticalPath *lv_critical_path_get(LvTrace *trace, GCancellable *cancellable,
                                           GError **error);
