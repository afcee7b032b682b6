/* How many ranks are in I/O at once, over time. A rank is while any of its threads is. */
#pragma once

#include "analysis/io/io-operations.h"
#include "analysis/table.h"

typedef struct LvIoCrowd LvIoCrowd;

/* Both are borrowed. */
LvIoCrowd *lv_io_crowd_new(LvTrace *trace, const LvScope *scope);
void lv_io_crowd_free(LvIoCrowd *crowd);

/* Takes what lv_io_source_list gave. Several threads may add at once, each container once. */
void lv_io_crowd_add(LvIoCrowd *crowd, LvId container, const LvIoSpan *spans, uint64_t n_spans);

/* "from", "to", "mean" and "peak" for each of `n_slices` equal slices, or for each tick if those
 * are fewer. It has no rows if nothing was added. */
LvTable *lv_io_crowd_tabulate(LvIoCrowd *crowd, uint32_t n_slices);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvIoCrowd, lv_io_crowd_free)
