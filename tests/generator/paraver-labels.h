/* Extrae's numbers for what a run does, and the .pcf and .row files that name them. */
#pragma once

#include "run.h"

enum {
  SIM_PRV_MARKER = 1000,
  SIM_PRV_FIRST_GAUGE = 2000,
  SIM_PRV_POINT_TO_POINT = 50000001,
  SIM_PRV_COLLECTIVE,
  SIM_PRV_OTHER_MPI,
  SIM_PRV_BYTES_SENT = 50100001,
  SIM_PRV_BYTES_RECEIVED,
  SIM_PRV_IS_ROOT,
  SIM_PRV_COMMUNICATOR,
  SIM_PRV_USER_FUNCTION = 60000019,
  SIM_PRV_CALLER = 70000000,      /* plus the depth, from 1 */
  SIM_PRV_CALLER_LINE = 80000000, /* likewise */
};

/* The event that enters a state, and the thread's Paraver state while that is innermost. A
 * function's value also stands for it, and for its line, as a caller. */
typedef struct {
  guint type, value, thread_state;
} SimPrvCall;

SimPrvCall sim_prv_get_call(guint state);
guint sim_prv_get_counter_type(guint counter);

/* Writes `stem`.pcf and `stem`.row. */
gboolean sim_prv_write_labels(const SimRun *run, const char *stem, GError **error);
