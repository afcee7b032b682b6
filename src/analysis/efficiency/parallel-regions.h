/* OpenMP's parallel regions, and how evenly their threads work. A region lasts as long as its call
 * on the master, and a nested one is part of the outer. Its team is the threads of the rank that
 * are not idle throughout. */
#pragma once

#include <gio/gio.h>

#include "analysis/units.h"
#include "analysis/useful.h"

/* Sums over the calls of one region, or over those of one rank. */
typedef struct {
  LvId path; /* of a region's call, or of its outlined function where the trace tells that */
  uint32_t most_threads;
  uint64_t calls;
  LvTickSum time;      /* on the master */
  LvTickSum team_time; /* that, times the size of the team */
  LvTickSum useful;    /* of all threads */
  LvTickSum master_useful;
  LvTickSum most_useful;   /* of each call's busiest thread */
  long double mean_useful; /* of each call's team */
} LvRegionSum;

typedef struct {
  GArray *by_path;      /* of LvRegionSum; the longest first */
  LvRegionSum *by_rank; /* one for each; NULL if no call path is a parallel region */
} LvParallelRegions;

/* Clipped to [from, to). The cost is linear in the range's transitions if the trace has parallel
 * regions, and else in its call paths. If cancelled, the result is partial. */
LvParallelRegions lv_parallel_regions_measure(const LvUseful *useful, LvTime from, LvTime to,
                                              GCancellable *cancellable);
void lv_parallel_regions_clear(LvParallelRegions *regions);

/* The mean over the largest useful time, call by call; NaN if none is useful. */
double lv_region_sum_balance(const LvRegionSum *sum);
