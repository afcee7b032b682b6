/* The one address range that holds a trace. What is in it refers to the rest by offset, so another
 * process can map the same bytes anywhere. */
#pragma once

#include "basics.h"

/* An offset in the store. 0, where the header lies, also means "nothing". */
typedef uint64_t LvRef;

typedef struct LvStore LvStore;

/* An empty store in private memory, which goes on in scratch files where that is short. */
LvStore *lv_store_new(GError **error);

/* An empty store that grows the empty file `fd`, typically a memfd. The caller keeps `fd`, and
 * leaves it open until the trace is finished. If the file can grow no more, the store goes on in
 * private memory. */
LvStore *lv_store_new_in_file(int fd, GError **error);

/* Maps, read-only, a file that another store filled. `fd` may be closed afterwards. Where
 * lease.h allows, later changes to the file do not show. */
LvStore *lv_store_open(int fd, GError **error);

void lv_store_free(LvStore *store);

/* Never moves. Reading up to 8 bytes past any allocation is safe. */
uint8_t *lv_store_base(const LvStore *store);

/* Bytes in use. */
uint64_t lv_store_size(const LvStore *store);

/* The errno that ended the growth of the store's file, which then lacks the rest; or 0. */
int lv_store_file_error(const LvStore *store);

/* Takes back all allocations. */
void lv_store_clear(LvStore *store);

/* Zeroed and 8-byte aligned; the first allocation is at 0. Any thread may call it. As g_malloc
 * does, it ends the process when memory runs out. */
LvRef lv_store_alloc(LvStore *store, uint64_t size);

LvRef lv_store_copy(LvStore *store, const void *bytes, uint64_t size);

/* One thread's piece of a store, for many small allocations without a lock. */
typedef struct {
  LvStore *store;
  uint8_t *base;
  LvRef next;
  LvRef end;
} LvSlab;

LvSlab lv_slab_new(LvStore *store);

/* As lv_store_alloc. Zeros may also be written to the 8 bytes after the latest allocation. */
LvRef lv_slab_alloc(LvSlab *slab, uint64_t size);

LvRef lv_slab_copy(LvSlab *slab, const void *bytes, uint64_t size);

/* Gives a range of a file its place on the disk, so that writing it cannot fail. Beyond the limit
 * on a file's size it fails without the signal. Both set errno. */
bool lv_file_reserve(int fd, uint64_t offset, uint64_t size);
bool lv_file_write_at(int fd, const void *bytes, uint64_t size, uint64_t offset);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvStore, lv_store_free)
