/* Exact figures for each call path over a range of time, from the summaries. */
#pragma once

#include "state-track.h"

typedef struct {
  LvId path;
  uint64_t calls;
  LvTime exclusive; /* a path's inclusive time is this plus that of all paths below it */
  LvTime shortest;
  LvTime longest;
} LvPathTotal;

/* Scratch space for one thread, in proportion to the trace's paths. */
typedef struct LvStateTotals LvStateTotals;

LvStateTotals *lv_state_totals_new(const LvTrace *trace);
void lv_state_totals_free(LvStateTotals *totals);

/* One entry, in no set order, for each path with a call that overlaps [from, to), clipped to that
 * range. A zero-length call counts where it lies, and at `to` itself only if the trace ends there.
 * The result holds until the next use of `totals`. The cost is logarithmic in the track's length,
 * plus the scan of up to 2,000 transitions at the edges. */
const LvPathTotal *lv_state_totals_measure(LvStateTotals *totals, const LvTrack *track, LvTime from,
                                           LvTime to, size_t *n_totals);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvStateTotals, lv_state_totals_free)
