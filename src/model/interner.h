/* Gives each distinct run of bytes an id, counting from 0, and keeps the bytes in the store: 8-byte
 * aligned, with their length before and a NUL after. Any thread may use it; only a new entry takes
 * a lock. */
#pragma once

#include "guard.h"
#include "store.h"

typedef struct LvInterner LvInterner;

/* With `is_text`, an id leads to its bytes made valid UTF-8. */
LvInterner *lv_interner_new(LvStore *store, LvGuard *guard, bool is_text);
void lv_interner_free(LvInterner *interner);

LvId lv_interner_add(LvInterner *interner, const void *bytes, size_t length);

/* The same for each of `texts`, and several times as fast once the table outgrows the cache. */
void lv_interner_add_many(LvInterner *interner, const char *const *texts, const size_t *lengths,
                          size_t count, LvId *ids);

/* NULL for an id that it has not given. */
const void *lv_interner_get(LvInterner *interner, LvId id);

/* Where each id's bytes are. Only while no other thread adds. */
const LvRef *lv_interner_refs(const LvInterner *interner, uint32_t *n_refs);

/* Keeps bytes as an interner does, but without an id. */
LvRef lv_interned_store(LvSlab *slab, const void *bytes, size_t length);

static inline uint32_t lv_interned_length(const void *bytes) {
  return ((const uint32_t *)bytes)[-1];
}
