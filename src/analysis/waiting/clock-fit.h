/* Estimates the offset and drift of each process's clock. */
#pragma once

#include "analysis/waiting/clock-evidence.h"

/* What to add to a process's time t: `shift` + `slope` × (t − its middle). */
typedef struct {
  double shift;
  double slope;
  bool is_estimated; /* it communicates with another process */
} LvClockLine;

/* One for each process. Of those that communicate, the median clock stays as it is. `deepest` is
 * the worst violation, which tells how wrong the clocks can be. */
LvClockLine *lv_clock_lines_fit(const GArray *channels, const LvProcesses *processes,
                                LvTime deepest);
