/* Sorting for arrays that grow with a trace's records. qsort and g_array_sort would take a copy in
 * private memory. */
#pragma once

#include "basics.h"

/* Equal items keep their order. It reads and writes in order, so it suits arrays in files, and
 * costs little where the items are nearly sorted. */
void lv_scratch_sort(void *items, uint64_t n_items, size_t item_size, GCompareFunc compare);
