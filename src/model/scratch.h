/* Arrays that grow with a trace's records, for the analyses that need such. */
#pragma once

#include "basics.h"

/* Zeroed, and costing nothing until it is written, so it may be sized for the worst case. It
 * lies in a file where memory is short (scratch-room.h). Where there is no room at all, it still
 * gives the array but stops the work at hand (work.h), which should soon look at its cancellable.
 * Outside of any work it then ends the process, as g_malloc does. */
void *lv_scratch_alloc(uint64_t size);
#define lv_scratch_new(type, n) ((type *)lv_scratch_alloc(sizeof(type) * (uint64_t)(n)))

/* Also takes NULL. */
void lv_scratch_free(const void *array);

static inline void lv_scratch_clear(void *pointer) {
  lv_scratch_free(*(void **)pointer);
}

/* As g_autofree. */
#define lv_autoscratch __attribute__((cleanup(lv_scratch_clear)))

/* An array that grows. A zeroed list is an empty one, and `n_items` may be lowered. */
typedef struct {
  void *items;
  uint64_t n_items;
} LvScratchList;

/* Returns the first of `n_more` new items, which the caller sets. All items may have moved. */
void *lv_scratch_list_extend(LvScratchList *list, size_t item_size, uint64_t n_more);
#define lv_scratch_list_add(list, type, n) ((type *)lv_scratch_list_extend(list, sizeof(type), n))

void lv_scratch_list_clear(LvScratchList *list);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LvScratchList, lv_scratch_list_clear)
