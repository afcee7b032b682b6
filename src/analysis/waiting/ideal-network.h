/* How long a run would take on a network without latency and with unlimited bandwidth. */
#pragma once

#include <gio/gio.h>

#include "model/trace.h"

typedef struct {
  bool is_known;   /* the trace tells the partners of most calls */
  bool is_partial; /* but not of all, so the saving may be larger */
  LvTime saving;
} LvIdealNetwork;

/* For [from, to). The replay is made once for each trace, with corrected clocks; after that the
 * cost follows the ranks. Unknown if cancelled. */
LvIdealNetwork lv_ideal_network_measure(LvTrace *trace, LvTime from, LvTime to,
                                        GCancellable *cancellable);
