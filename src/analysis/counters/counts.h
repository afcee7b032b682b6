/* What counters counted in each call path of each container, exclusive of the calls within.
 *
 * The count between two readings is shared by time among the calls in between, and with what lies
 * outside the range. Whole counts stay whole, and add up exactly over calls and over ranges.
 *
 * A part holds one set of counters that were measured together. A ratio adds up only the parts that
 * have all its counters, which keeps it right where sets rotate, or come from several runs. */
#pragma once

#include <gio/gio.h>

#include "analysis/counters/counter-readings.h"
#include "analysis/scope.h"
#include "analysis/units.h"

typedef struct {
  LvId container;
  LvId track; /* the state track; LV_NONE if the container has none */
  LvId path;  /* LV_EMPTY_PATH outside any state */
  LvCounterSet measured;
  LvTime ticks;               /* that they covered; 0 for calls of no length */
  const long double *amounts; /* one for each counter asked for; 0 if it is not in `measured` */
} LvCountPart;

/* Read the members directly. */
typedef struct {
  LvCountPart *parts; /* those of one container, and of one track, follow each other */
  size_t n_parts;
  LvCounterSet fractional; /* these do not count in whole numbers */
  LvCounterSet impossible; /* these have readings that were left out, as no machine is that fast */

  /*< private >*/
  GPtrArray *blocks;
} LvCounts;

/* `counters` are up to LV_MAX_COUNTED names from counter-lookup.h; LV_NONE is never measured. Each
 * state track in the scope divides all of its container's counts, so add up the parts of only one.
 * The cost is linear in the range's readings and transitions. NULL if it was cancelled. */
LvCounts *lv_counts_measure(const LvTrace *trace, const LvScope *scope, const LvId *counters,
                            unsigned n_counters, GCancellable *cancellable);
void lv_counts_free(LvCounts *counts);

static inline bool lv_count_part_has(const LvCountPart *part, LvCounterSet needed) {
  return (part->measured & needed) == needed;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvCounts, lv_counts_free)
