/* OpenMP tasks. A task's calls lie on top of those of the task that it interrupts, and are set
 * aside while that one goes on. */
#pragma once

#include "session.h"

/* The identity of a task within its process. A thread's implicit task has the number 0. */
typedef struct {
  uint64_t creator; /* the team, and the thread's rank in it */
  uint64_t number;
} OtfTaskId;

static inline OtfTaskId otf_task_id(OTF2_CommRef team, uint32_t thread, uint64_t number) {
  return (OtfTaskId){(uint64_t)team << 32 | thread, number};
}

static inline int otf_compare_tasks(OtfTaskId a, OtfTaskId b) {
  return LV_COMPARE(a.creator, b.creator) ?: LV_COMPARE(a.number, b.number);
}

void otf_listen_to_tasks(OTF2_EvtReaderCallbacks *callbacks);
void otf_tasks_init(OtfCursor *cursor);

/* At a location's end. */
void otf_finish_tasks(OtfCursor *cursor);
