#pragma once

#include "trace.h"

/* The bytes of the trace's longest string, container path or call path, before any escapes. */
uint64_t lv_measure_longest_text(const LvTrace *trace);
