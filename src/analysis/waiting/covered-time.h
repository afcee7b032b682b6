/* Walks the time of one container that a change covers. */
#pragma once

#include "analysis/waiting/hypothesis.h"

/* Read the first four members directly. */
typedef struct {
  LvTime from; /* of the current stretch, which is never empty; after the last, both INT64_MAX */
  LvTime to;
  uint32_t n_visits; /* begun so far; the stretch belongs to the last. Bursts, if not a state's */
  uint64_t n_rows;   /* no fewer than there will be visits */

  /*< private >*/
  const LvHypothesis *hypothesis;
  const LvChange *change;
  const bool *is_useful;
  LvSeries series;
  LvColumn times;
  LvColumn codes;
  uint64_t row;
  LvTime uncut_to;
  LvSeries master; /* without rows, unless the state can take in this thread's work in a team */
  uint64_t master_row;
} LvCoveredTime;

/* Goes to the first stretch. False if the change cannot concern the container. */
bool lv_covered_time_init(LvCoveredTime *covered, const LvHypothesis *hypothesis,
                          const LvChange *change, LvId container);

void lv_covered_time_next(LvCoveredTime *covered);

/* Ends the current stretch at `time`, which lies within it. The rest is the next one. */
static inline void lv_covered_time_cut(LvCoveredTime *covered, LvTime time) {
  covered->to = time;
}

static inline bool lv_covered_time_is_over(const LvCoveredTime *covered) {
  return covered->from == INT64_MAX;
}
