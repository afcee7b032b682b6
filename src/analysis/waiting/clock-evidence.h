/* What messages and collectives tell about the clocks of pairs of processes. Its size follows the
 * processes, not the records. */
#pragma once

#include "analysis/waiting/clock-condition.h"

#define LV_N_CLOCK_WINDOWS 12

/* The threads of a process share its clock. Read the members directly. */
typedef struct {
  uint32_t count;         /* of those that have stops; in the order of the containers */
  LvId *containers;       /* by process */
  LvSpan *extents;        /* by process: from its first stop to its last */
  uint32_t *of_container; /* or LV_NONE */
} LvProcesses;

LvProcesses lv_processes_find(const LvGraph *graph);
void lv_processes_clear(LvProcesses *processes);

static inline LvTime lv_process_middle(const LvProcesses *processes, uint32_t process) {
  const LvSpan extent = processes->extents[process];
  return extent.begin + (extent.end - extent.begin) / 2;
}

/* A time on each of two clocks. */
typedef struct {
  LvTime sent;
  LvTime received;
  LvTime wait;    /* how long the receiver had waited; 0 if not at all */
  bool is_shared; /* the wait may have been for another message */
  bool is_taken;
} LvClockSample;

typedef struct {
  uint32_t from; /* processes */
  uint32_t to;
  uint32_t reverse; /* the channel of the other direction, or LV_NONE */
  /* Its samples are the ends of a barrier or the like, and so about simultaneous. Otherwise each is
   * the fastest message of its window. */
  bool is_meeting;
  LvClockSample samples[LV_N_CLOCK_WINDOWS]; /* the windows divide the receiver's extent */
} LvClockChannel;

/* LvClockChannel: some for each process, and enough to connect all that communicate. */
GArray *lv_clock_channels_collect(const LvGraph *graph, const LvInset *insets,
                                  const LvProcesses *processes, GCancellable *cancellable);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LvProcesses, lv_processes_clear)
