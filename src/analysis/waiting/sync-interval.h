/* A wait's synchronisation interval: what the waiting thread and the one that it waited for did
 * since they were last in step. They were so at a wait between them, or in a collective that held
 * both. Both sides start at one instant: when the first of the calls concerned returned. */
#pragma once

#include "analysis/waiting/work-profile.h"

typedef struct LvSyncPoints LvSyncPoints;

/* Those of the recorded run; made once for each trace, in linear time, and valid as long as that.
 */
const LvSyncPoints *lv_sync_points_get(LvTrace *trace, GCancellable *cancellable, GError **error);

/* Where the late thread spent more time than the waiting one. */
typedef struct {
  LvId path;
  LvTime ticks;
} LvExcess;

/* Scratch space for one thread, and its latest result. Read the members directly. */
typedef struct {
  _Alignas(64) LvInterval late; /* on the thread waited for; it ends where the cause begins */
  LvTime waiting;               /* of that thread itself, in there */
  LvTime delay;                 /* the sum of the excesses */
  LvExcess *excesses;           /* in no set order */
  uint32_t n_excesses;

  /*< private >*/
  const LvSyncPoints *points;
  LvWorkMeter *meter;
  LvWorkProfile late_work;
  LvWorkProfile early_work;
} LvSyncInterval;

void lv_sync_interval_init(LvSyncInterval *interval, const LvSyncPoints *points,
                           LvWorkMeter *meter);
void lv_sync_interval_clear(LvSyncInterval *interval);

/* `stop` must have a wait. */
void lv_sync_interval_measure(LvSyncInterval *interval, uint32_t stop);

/* Whether the late thread's own waiting explains more than its work does. */
static inline bool lv_sync_interval_is_indirect(const LvSyncInterval *interval) {
  return interval->waiting > interval->delay;
}

/* Its path is LV_NONE if there is none. */
LvExcess lv_sync_interval_largest_excess(const LvSyncInterval *interval, const LvTrace *trace);

/* Begins to fetch what a later measuring of `stop` needs from the other thread. */
void lv_sync_interval_prefetch(const LvSyncInterval *interval, uint32_t stop);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LvSyncInterval, lv_sync_interval_clear)
