/* Arrays that grow with a trace's records, for the analyses that need such. */
#pragma once

#include "basics.h"

/* Zeroed, and costing nothing until it is written, so it may be sized for the worst case. As
 * g_malloc does, it ends the process when memory runs out. */
void *lv_scratch_alloc(uint64_t size);
#define lv_scratch_new(type, n) ((type *)lv_scratch_alloc(sizeof(type) * (uint64_t)(n)))

/* Also takes NULL. */
void lv_scratch_free(const void *array);

static inline void lv_scratch_clear(void *pointer) {
  lv_scratch_free(*(void **)pointer);
}

/* As g_autofree. */
#define lv_autoscratch __attribute__((cleanup(lv_scratch_clear)))
