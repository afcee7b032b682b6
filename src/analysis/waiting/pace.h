/* How much faster or slower the changes to states make one container's own time run. */
#pragma once

#include "analysis/waiting/balance.h"

typedef struct LvPaceWalk LvPaceWalk;

/* A walk forwards in time. */
typedef struct {
  /*< private >*/
  LvId container;
  LvPaceWalk *walks;
  unsigned n_walks;
  LvTime time;
  LvTime turn;
  double factor;
  double fraction; /* of a tick, that rounding has left over */
} LvPace;

/* Begins at the trace's start. `balances` has one for each change, NULL for the other kinds. */
LvPace lv_pace_begin(const LvHypothesis *hypothesis, LvBalance *const *balances, LvId container);
void lv_pace_clear(LvPace *pace);

/* Goes on to `time`, and returns how long that takes now: at most LV_LONGEST, and 0 if it has
 * been passed. */
LvTime lv_pace_advance(LvPace *pace, LvTime time);

/* When the pace changes next; INT64_MAX for never. */
static inline LvTime lv_pace_next_turn(const LvPace *pace) {
  return pace->turn;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LvPace, lv_pace_clear)
