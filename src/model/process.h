/* Which threads share a process, and so a rank and a clock. */
#pragma once

#include "trace.h"

/* Whether the container's type has one of `names`, in any case. They end with NULL. */
bool lv_container_has_type(const LvTrace *trace, LvId container, const char *const *names);

/* The process of a thread; any other container stands for itself. */
LvId lv_container_process(const LvTrace *trace, LvId container);
