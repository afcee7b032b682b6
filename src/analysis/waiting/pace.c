#include "analysis/waiting/pace.h"

#include "model/time-sum.h"

struct LvPaceWalk {
  LvCoveredTime covered;
  const LvBalance *balance;
  LvBalancePlace place;
  double factor;
};

static void take_turn(LvPace *pace) {
  pace->factor = 1;
  pace->turn = INT64_MAX;
  for (unsigned i = 0; i < pace->n_walks; i++) {
    LvPaceWalk *walk = &pace->walks[i];
    LvCoveredTime *covered = &walk->covered;
    if (covered->to <= pace->time)
      lv_covered_time_next(covered);
    const bool is_within = covered->from <= pace->time;
    if (is_within)
      pace->factor *= walk->balance != NULL
                          ? lv_balance_factor(walk->balance, pace->container, covered, &walk->place)
                          : walk->factor;
    pace->turn = MIN(pace->turn, is_within ? covered->to : covered->from);
  }
}

LvPace lv_pace_begin(const LvHypothesis *hypothesis, LvBalance *const *balances, LvId container) {
  LvPace pace = {.container = container,
                 .walks = g_new0(LvPaceWalk, hypothesis->n_changes),
                 .time = hypothesis->trace->info.start};
  for (unsigned i = 0; i < hypothesis->n_changes; i++) {
    LvPaceWalk *walk = &pace.walks[pace.n_walks];
    walk->balance = balances[i];
    walk->factor = hypothesis->changes[i].factor;
    pace.n_walks +=
        lv_covered_time_init(&walk->covered, hypothesis, &hypothesis->changes[i], container);
  }
  take_turn(&pace);
  return pace;
}

void lv_pace_clear(LvPace *pace) {
  g_clear_pointer(&pace->walks, g_free);
}

/* The rounding is carried over, or a million calls of one tick could not be made a tenth shorter.
 */
static LvTime stretch(LvPace *pace, LvTime length) {
  if (pace->factor == 1)
    return length;
  const double exact = (double)length * pace->factor + pace->fraction;
  if (!(exact < (double)LV_LONGEST))
    return LV_LONGEST;
  const LvTime rounded = pace->factor > 0 ? (LvTime)(exact + 0.5) : 0;
  pace->fraction = exact - (double)rounded;
  return rounded;
}

LvTime lv_pace_advance(LvPace *pace, LvTime time) {
  LvTime taken = 0;
  while (pace->time < time) {
    const LvTime next = MIN(time, pace->turn);
    const LvTime length = stretch(pace, next - pace->time);
    taken = lv_length_add(taken, length);
    pace->time = next;
    if (next == pace->turn)
      take_turn(pace);
  }
  return taken;
}
