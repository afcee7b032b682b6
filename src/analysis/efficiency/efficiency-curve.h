/* How several runs scale with their threads. Unlike the table's, its reference is the run with the
 * fewest threads, so it does not depend on the order of the runs. */
#pragma once

#include "analysis/efficiency/efficiency.h"

typedef struct {
  size_t run;
  double threads;
  double speedup;
  double ideal; /* the speed-up that would be an efficiency of 1 */
} LvScalingPoint;

/* Of LvScalingPoint, by rising threads, so the first is the reference. Runs in which nothing was
 * measured are left out. */
GArray *lv_efficiency_list_curve(const LvEfficiency *efficiency);
