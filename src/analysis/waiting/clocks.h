/* Clocks that disagree make messages arrive before they are sent. */
#pragma once

#include <gio/gio.h>

#include "analysis/table.h"

/* What was done to one process. Read the members directly. */
typedef struct {
  LvId container;
  uint64_t n_violations; /* of those that end on it */
  LvTime offset;         /* how far its clock was ahead, halfway through its run */
  double drift;          /* how much faster it ran: 1e-6 gains a microsecond a second */
  bool is_estimated;     /* or else those two are 0, and only the logical clock moved it */
  LvTime largest_shift;
  LvTime largest_stretch;
} LvProcessClock;

/* Read the members directly. */
typedef struct {
  uint64_t n_violations; /* messages and parts of collectives that end before their cause */
  uint64_t n_left;       /* after the correction; only cycles leave any */
  LvTime largest_shift;
  LvTime largest_stretch; /* of a call that communicates, or of the interval between two */
  LvTrace *corrected;     /* with the same ids; NULL without violations */

  uint64_t n_checked;
  LvTime deepest;            /* the most by which one ends before its cause */
  LvRowOrigin worst;         /* where that is, in recorded times; only with violations */
  uint64_t n_after_fit;      /* the violations that removing offset and drift leaves */
  LvProcessClock *processes; /* those that communicate, in order; none without violations */
  uint32_t n_processes;
} LvClocks;

/* Made once for each trace, and valid as long as that. */
const LvClocks *lv_clocks_get(LvTrace *trace, GCancellable *cancellable, GError **error);

/* Says which times were used; NULL without violations. */
char *lv_clocks_dup_note(const LvClocks *clocks, bool is_corrected);
void lv_clocks_add_note(const LvClocks *clocks, bool is_corrected, LvTable *table);
