/* Adds up a state track's transitions by call path. Building summaries and answering from them
 * both scan with this. */
#pragma once

#include "state-totals.h"

/* Ranges are asked for far less often than pixels, so tallies begin at 1,024 transitions. */
#define LV_FIRST_TALLY_LEVEL 2

/* In `begins`: a call that began before the range, and one whose beginning was skipped. */
#define LV_BEGAN_BEFORE INT64_MIN
#define LV_BEGAN_UNSEEN (INT64_MIN + 1)

typedef struct {
  _Alignas(64) const LvPath *paths; /* each thread's on a cache line of its own */
  LvPathTotal **slots;              /* for each path, its entry or NULL */
  LvPathTotal *entries;
  uint32_t n_entries; /* they are [1] to [n_entries] */

  /* Where the scan is. */
  LvId path;
  LvTime *begins; /* of the open calls, by depth */
  LvTime from;
  LvTime to;
} LvPathTotals;

void lv_path_totals_init(LvPathTotals *totals, const LvTrace *trace);
void lv_path_totals_clear(LvPathTotals *totals);

/* Drops the entries, and keeps the place of the scan. */
void lv_path_totals_empty(LvPathTotals *totals);

static inline LvPathTotal *lv_path_totals_entry(LvPathTotals *totals, LvId path) {
  if (G_UNLIKELY(!totals->slots[path])) {
    totals->slots[path] = &totals->entries[++totals->n_entries];
    *totals->slots[path] = (LvPathTotal){.path = path, .shortest = INT64_MAX};
  }
  return totals->slots[path];
}

static inline void lv_path_total_add_calls(LvPathTotal *total, uint64_t calls, LvTime shortest,
                                           LvTime longest) {
  total->calls += calls;
  total->shortest = MIN(total->shortest, shortest);
  total->longest = MAX(total->longest, longest);
}

/* Counts the open call of `path` as ending at `time`. `row` is any at which it is open. */
void lv_path_totals_end_call(LvPathTotals *totals, const LvStateTrack *states, LvId path,
                             uint64_t row, LvTime time);

/* Adds the transitions [first, end) of one block: the calls that they end, and the time up to the
 * next transition or `to`. Returns their least floor. */
uint32_t lv_path_totals_scan(LvPathTotals *totals, const LvStateTrack *states, uint64_t first,
                             uint64_t end);
