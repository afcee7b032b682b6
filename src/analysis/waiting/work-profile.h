/* What a thread did in a span of time, by call path, with its waiting taken out. */
#pragma once

#include "analysis/waiting/wait-states.h"

/* Part of one thread's life. */
typedef struct {
  LvId container;
  uint32_t first_stop; /* the stops `first_stop` to `end_stop` - 1 hold all its waits */
  uint32_t end_stop;
  LvTime from;
  LvTime to;
} LvInterval;

/* Read the members directly. Paths are those of team-paths.h, and LV_EMPTY_PATH stands for
 * the time between calls. */
typedef struct {
  LvTime *ticks; /* for each path of the trace */
  LvId *paths;   /* those that have any, in no set order */
  uint32_t n_paths;
  LvTime waiting;
} LvWorkProfile;

void lv_work_profile_init(LvWorkProfile *profile, const LvTrace *trace);
void lv_work_profile_clear(LvWorkProfile *profile);

/* Any threads may share one. An interval costs its transitions, until a thread has been read
 * several times over; from then on it costs about as much as the thread has call paths. */
typedef struct LvWorkMeter LvWorkMeter;

LvWorkMeter *lv_work_meter_new(const LvWaitStates *waits);
void lv_work_meter_free(LvWorkMeter *meter);

/* Replaces what `profile` held. */
void lv_work_meter_measure(LvWorkMeter *meter, const LvInterval *interval, LvWorkProfile *profile);

/* From a container's first transition to its last, on any state track; or else its lifetime. */
LvSpan lv_active_span(const LvTrace *trace, LvId container);

/* The part of a stop's wait that lies in [from, to); 0 for the kinds that are kept apart. */
static inline LvTime lv_waiting_within(const LvWaitStates *waits, uint32_t stop, LvTime from,
                                       LvTime to) {
  const LvWait *wait = &waits->of_stop[stop];
  if (!lv_wait_kind_counts(wait->kind))
    return 0;
  const LvTime begin = waits->graph->spans[stop].begin;
  return MAX(0, MIN(begin + wait->ticks, to) - MAX(begin, from));
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LvWorkProfile, lv_work_profile_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvWorkMeter, lv_work_meter_free)
