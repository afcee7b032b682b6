/* Small pieces of working memory that all end together, such as what each track needs while it is
 * written. With very many, freeing each would take longer than filling it, and together they are
 * large enough for huge pages. */
#pragma once

#include "basics.h"

typedef struct LvPool LvPool;

LvPool *lv_pool_new(void);

/* With all its pieces. */
void lv_pool_free(LvPool *pool);

/* A zeroed piece, on cache lines of its own. Any thread may call this and the next. */
void *lv_pool_take(LvPool *pool, size_t size);

/* Offers a piece, which may be NULL, for reuse. `size` is what it was taken with. */
void lv_pool_give_back(LvPool *pool, void *piece, size_t size);

/* Replaces a piece, which may be NULL, by a larger one that begins with the same bytes. */
void *lv_pool_grow(LvPool *pool, void *piece, size_t size, size_t new_size);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvPool, lv_pool_free)
