/* An untied task may go on on another thread, with calls that began elsewhere. Where an archive has
 * such tasks, a first reading finds those calls, so that locations can still be read apart. */
#pragma once

#include "tasks.h"

/* What a thread does from one task switch to the next. */
typedef struct {
  OtfTaskId task;
  LvTime begin;
  OtfLocation *location;
  bool is_over;
  uint32_t n_left; /* calls from before the run */
  GArray *entered; /* of OTF2_RegionRef: begun in the run and still open; or NULL */

  GArray *brought; /* of OTF2_RegionRef: open when the task came from another thread; or NULL */
  bool moves_away;
} OtfTaskRun;

/* For the first reading. */
void otf_listen_to_migrations(OTF2_EvtReaderCallbacks *callbacks);

/* After it, for the locations of one process. */
void otf_trace_migrations(OtfLocation *const *locations, size_t n_locations);

/* The run that a location's task switch begins, or NULL without a first reading. */
const OtfTaskRun *otf_task_run(const OtfLocation *location, uint32_t n_earlier_switches);
