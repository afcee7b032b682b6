/* Clocks that disagree make messages arrive before they are sent. */
#pragma once

#include <gio/gio.h>

#include "analysis/table.h"

/* Read the members directly. */
typedef struct {
  uint64_t n_violations; /* messages and parts of collectives that end before their cause */
  uint64_t n_left;       /* after the correction; only cycles leave any */
  LvTime largest_shift;
  LvTime largest_stretch; /* of an interval between two stops */
  LvTrace *corrected;     /* with the same ids; NULL without violations */
} LvClocks;

/* Made once for each trace, and valid as long as that. */
const LvClocks *lv_clocks_get(LvTrace *trace, GCancellable *cancellable, GError **error);

/* Says which times a table was made from, if there were violations. */
void lv_clocks_add_note(const LvClocks *clocks, bool is_corrected, LvTable *table);
