/* The times and counts of one run from which all its efficiencies follow. */
#pragma once

#include "analysis/efficiency/mpi-span.h"
#include "analysis/efficiency/parallel-regions.h"

typedef enum {
  LV_RUN_INIT_TO_FINALIZE = 1 << 0, /* narrows the range to that */
  LV_RUN_COUNTS = 1 << 1,           /* costs by the range's readings */
  LV_RUN_THREAD_PARTS = 1 << 2,     /* the time outside MPI, and the losses of threads */
} LvRunFlags;

/* Read the members directly. Doubles are seconds or counts, and NaN is no data. */
typedef struct {
  LvUseful *useful;
  LvTime from; /* the range that was measured; it lies within the trace */
  LvTime to;
  LvMpiSpan span;    /* with LV_RUN_INIT_TO_FINALIZE */
  LvTime *of_thread; /* useful time, for each of `useful->threads` */
  LvParallelRegions regions;

  double elapsed;
  double total_useful;
  double most_useful;

  /* After lv_run_times_replay. */
  double ideal; /* `elapsed` on an ideal network */
  bool is_ideal_partial;

  /* The masters' time outside MPI. */
  double mean_outside;
  double most_outside;
  double thread_mean_outside; /* each rank weighs as much as it has threads */

  /* Means over all threads. */
  double serial_loss; /* waiting while the master works outside parallel regions */
  double region_loss; /* in parallel regions, but not useful */
  double idle;        /* outside parallel regions and not useful; the masters count as 0 */

  /* In useful time. */
  double instructions;
  double ipc;
  double frequency; /* Hz */
} LvRunTimes;

/* Takes over `useful`. If cancelled, the result is partial. */
void lv_run_times_measure(LvRunTimes *times, LvUseful *useful, const LvScope *scope,
                          LvRunFlags flags, GCancellable *cancellable);

/* Sets `ideal`, if the run has MPI. `trace` is the one that was measured; only the first time
 * costs by its records. */
void lv_run_times_replay(LvRunTimes *times, LvTrace *trace, GCancellable *cancellable);

void lv_run_times_clear(LvRunTimes *times);

/* Whether there is any thread, and any time. */
static inline bool lv_run_times_exist(const LvRunTimes *times) {
  return times->useful->n_threads > 0 && times->to > times->from;
}
