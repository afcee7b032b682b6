/* The call paths of an OpenMP worker begin at the parallel region, and those of its master at
 * main. To compare what the two did, the same place in a region must be one path. */
#pragma once

#include "model/trace.h"

/* As lv_namesakes_by_path, but with a worker's paths and its master's as one. The master's stands
 * for both where the region has just one caller. Linear cost. */
LvId *lv_team_paths_find(const LvTrace *trace);

/* For each path, whether it stands for some that read differently. */
bool *lv_team_paths_flag_merged(const LvTrace *trace);
