/* Labels for counters whose names differ only after a long common start. */
#pragma once

#include "model/trace.h"

/* For each type, printable: its name, or for such a counter "…" and the rest of it. Different names
 * never get the same label. */
GStrv lv_counter_names_shorten(const LvTrace *trace);
