/* Work spread over all cores. */
#pragma once

#include "basics.h"

#define LV_CACHE_LINE 64

/* The cores that this process may use; LOOMVIEW_THREADS overrides it. */
unsigned lv_parallel_n_workers(void);

/* `worker` is below lv_parallel_n_workers, and no two calls of one loop have it at once. */
typedef void (*LvParallelFunc)(size_t item, unsigned worker, void *data);

/* Calls `func` for items 0 to `n_items` - 1, handed out in that order, and returns when all are
 * done. The calling thread works too, so loops may nest and run side by side. */
void lv_parallel_for(size_t n_items, LvParallelFunc func, void *data);

/* Takes the items `first` to `end` - 1. */
typedef void (*LvParallelRangeFunc)(size_t first, size_t end, unsigned worker, void *data);

/* As lv_parallel_for, for items so quick that they are handed out `batch` at a time. */
void lv_parallel_for_ranges(size_t n_items, size_t batch, LvParallelRangeFunc func, void *data);
