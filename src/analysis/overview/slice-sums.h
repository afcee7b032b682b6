/* The slices of rows, added up over groups of rows. It holds only what is not zero. */
#pragma once

#include "analysis/slices.h"
#include "analysis/units.h"

typedef struct __attribute__((packed, aligned(4))) {
  LvTickSum ticks;
  uint32_t state;
} LvStateTime;

typedef struct LvSliceSums LvSliceSums;

/* `group_of_row` is NULL for one group of all. Fails only when cancelled. */
LvSliceSums *lv_slice_sums_new(const LvSlices *slices, const uint32_t *group_of_row,
                               uint32_t n_groups, GCancellable *cancellable, GError **error);
void lv_slice_sums_free(LvSliceSums *sums);

/* One for each state with time there, in no set order. */
const LvStateTime *lv_slice_sums_get(const LvSliceSums *sums, uint32_t group, uint32_t slice,
                                     size_t *n_times);

/* An LvStateTime for each of the `limit` states with the most time in all, in sorted order. */
GArray *lv_slice_sums_rank(const LvSliceSums *sums, const LvSlices *slices, guint limit);

/* Offers `time` to a sorted list that keeps the first `limit`, and none of no length. */
void lv_state_times_keep(LvStateTime *kept, size_t *n_kept, size_t limit, LvStateTime time,
                         const LvSlices *slices);

/* The longest first, and ties by name. State 0 may be among them. */
void lv_state_times_sort(LvStateTime *times, size_t n_times, const LvSlices *slices);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvSliceSums, lv_slice_sums_free)
