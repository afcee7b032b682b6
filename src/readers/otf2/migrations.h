/* An untied task may go on on another thread, with calls that began elsewhere. Where an archive has
 * such tasks, a first reading finds those calls, so that locations can still be read apart. */
#pragma once

#include "tasks.h"

/* Calls, outermost first, as a piece of a location's `task_regions`. */
typedef struct {
  uint64_t first;
  uint32_t length;
} OtfTaskCalls;

/* What a thread does from one task switch to the next. */
typedef struct {
  OtfTaskId task;
  LvTime begin;
  OtfLocation *location;
  OtfTaskCalls entered; /* begun in the run and still open */
  OtfTaskCalls brought; /* open when the task came from another thread */
  uint32_t n_left;      /* calls from before the run */
  bool is_over;
  bool moves_away;
} OtfTaskRun;

/* For some of the run's calls, which there must be. */
static inline const OTF2_RegionRef *otf_task_regions(const OtfTaskRun *run, OtfTaskCalls calls) {
  return (const OTF2_RegionRef *)run->location->task_regions.items + calls.first;
}

/* For the first reading. */
void otf_listen_to_migrations(OTF2_EvtReaderCallbacks *callbacks);

/* After it, for the locations of one process. */
void otf_trace_migrations(LvBuilder *builder, OtfLocation *const *locations, size_t n_locations);

/* The run that a location's task switch begins, or NULL without a first reading. */
const OtfTaskRun *otf_task_run(const OtfLocation *location, uint32_t n_earlier_switches);
