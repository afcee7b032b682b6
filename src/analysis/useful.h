/* The threads of a run, and the one definition of their useful time. In a Paraver trace that is
 * the Running state. Elsewhere it is the time in a state, outside MPI, the runtimes, idling and the
 * tracer; where a trace records none of the program's own functions, the gaps between the calls
 * count too. Accelerator streams and the platform's containers are no threads. */
#pragma once

#include "analysis/scope.h"
#include "model/state-totals.h"

typedef struct {
  LvId container;
  uint32_t rank; /* an index into `ranks` */
  bool is_master;
  const LvTrack *track; /* the state track that tells its useful time */
  const LvTrack *calls; /* the one that tells its calls; mostly the same */
  /* For each call path of `track`. That of LV_EMPTY_PATH says whether gaps count; they lie between
   * the track's first and last transitions. */
  const bool *is_useful;
} LvThread;

/* A process, or a row that stands alone. Its master comes first, if it is in the scope. */
typedef struct {
  LvId container;
  uint32_t first_thread;
  uint32_t n_threads;
} LvRank;

/* Read the members directly. It never changes, so any thread may read it. */
typedef struct {
  const LvTrace *trace;
  LvThread *threads; /* in the order of the containers */
  LvRank *ranks;
  uint32_t n_threads;
  uint32_t n_ranks;
  bool has_mpi;
  bool tells_waiting; /* some states are known not to be useful */
  bool counts_gaps;   /* on some thread */
  bool has_streams;   /* that were left out */
  bool *is_in_mpi;    /* for each call path: it is an MPI call, or lies within one */

  /*< private >*/
  bool *path_flags;
  uint32_t *thread_of;
} LvUseful;

/* Lists the scope's containers that have states, and takes their useful time from its state type
 * if it names one. Its range does not matter. The cost follows the containers and call paths, not
 * the records. The trace must outlive the result. */
LvUseful *lv_useful_new(const LvTrace *trace, const LvScope *scope);
void lv_useful_free(LvUseful *useful);

/* Or NULL. */
const LvThread *lv_useful_find_thread(const LvUseful *useful, LvId container);

/* Within [from, to), at the cost of lv_state_totals_measure. */
LvTime lv_useful_time(const LvUseful *useful, const LvThread *thread, LvStateTotals *scratch,
                      LvTime from, LvTime to);

/* The time in [from, to) between the thread's first and last calls that it spends outside MPI.
 * In a run without MPI, all of the range. */
LvTime lv_useful_time_outside_mpi(const LvUseful *useful, const LvThread *thread,
                                  LvStateTotals *scratch, LvTime from, LvTime to);

/* Whether a state of this name is an OpenMP parallel region. */
bool lv_name_is_parallel_region(const char *name);
/* Whether it is that, or a thread's part in one. */
bool lv_name_is_team_work(const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvUseful, lv_useful_free)
