#include "store.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gi18n-lib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lease.h"
#include "scratch-room.h"

#define MIB ((uint64_t)1 << 20)
/* Address space only. A limit on that (ulimit -v) makes it smaller. */
#define MOST_RESERVED (MIB << 18)
#define LEAST_RESERVED (64 * MIB)
#define GROWTH_STEP (MIB / 2)
#define HUGE_PAGE (2 * MIB)
#define SPILL_STEP (16 * MIB)
#define SLAB_SIZE ((uint64_t)64 << 10)
#define SLACK 8

struct LvStore {
  uint8_t *base;
  uint64_t mapped;
  int fd; /* -1 in private memory */
  int file_error;
  GMutex lock;
  uint64_t used;
  uint64_t usable;
  uint64_t claimed; /* of the private share for working data */
  LvLease *lease;   /* of an opened file, or NULL */
};

static uint64_t round_up(uint64_t size, uint64_t step) {
  return (size + step - 1) / step * step;
}

static LvStore *new_store(void *mapping, uint64_t mapped, int fd, GError **error) {
  if (mapping == MAP_FAILED) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NO_SPACE, _("There is no memory for the trace: %s."),
                g_strerror(errno));
    return NULL;
  }
  LvStore *store = g_new(LvStore, 1);
  *store = (LvStore){.base = mapping, .mapped = mapped, .fd = fd};
  g_mutex_init(&store->lock);
  return store;
}

static LvStore *reserve(int protection, int flags, int fd, GError **error) {
  uint64_t size = MOST_RESERVED;
  void *mapping = mmap(NULL, size, protection, flags, fd, 0);
  while (mapping == MAP_FAILED && size > LEAST_RESERVED) {
    size /= 2;
    mapping = mmap(NULL, size, protection, flags, fd, 0);
  }
  return new_store(mapping, size, fd, error);
}

LvStore *lv_store_new(GError **error) {
  return reserve(PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, error);
}

LvStore *lv_store_new_in_file(int fd, GError **error) {
  return reserve(PROT_READ | PROT_WRITE, MAP_SHARED, fd, error);
}

LvStore *lv_store_open(int fd, GError **error) {
  struct stat status = {0};
  void *mapping = MAP_FAILED;
  if (fstat(fd, &status) == 0)
    mapping = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
  LvStore *store = new_store(mapping, status.st_size, -1, error);
  if (!store)
    return NULL;
  store->used = status.st_size;
  store->lease = lv_lease_new(fd, store->base, store->mapped);
  /* A picture reads a little from all over the file, and small pages are slow to fetch and to map.
   * Where the file cannot stay in memory, huge ones would be fetched again and again. */
  if (store->used < (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE) / 2)
    madvise(store->base, store->mapped, MADV_HUGEPAGE);
  return store;
}

void lv_store_free(LvStore *store) {
  g_clear_pointer(&store->lease, lv_lease_free);
  munmap(store->base, store->mapped);
  lv_scratch_release(store->claimed);
  g_mutex_clear(&store->lock);
  g_free(store);
}

uint8_t *lv_store_base(const LvStore *store) {
  return store->base;
}

uint64_t lv_store_size(const LvStore *store) {
  return store->used;
}

int lv_store_file_error(const LvStore *store) {
  return store->file_error;
}

void lv_store_clear(LvStore *store) {
  memset(store->base, 0, store->used);
  store->used = 0;
}

bool lv_file_reserve(int fd, uint64_t offset, uint64_t size) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && offset + size > limit.rlim_cur)
    errno = EFBIG;
  else
    do
      errno = posix_fallocate(fd, (off_t)offset, (off_t)size);
    while (errno == EINTR);
  return errno == 0;
}

bool lv_file_write_at(int fd, const void *bytes, uint64_t size, uint64_t offset) {
  for (uint64_t done = 0; done < size;) {
    const ssize_t written =
        pwrite(fd, (const uint8_t *)bytes + done, size - done, (off_t)(offset + done));
    if (written < 0 && errno != EINTR)
      return false;
    done += (uint64_t)MAX(written, 0);
  }
  return true;
}

/* What is in the file stays there, since other threads are writing to it. */
static bool leave_file(LvStore *store) {
  store->file_error = errno;
  store->fd = -1;
  return mmap(store->base + store->usable, store->mapped - store->usable, PROT_NONE,
              MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) != MAP_FAILED;
}

G_NORETURN static void give_up(const LvStore *store) {
  g_printerr(_("There is no memory for more than %u MB of the trace."),
             (unsigned)(store->usable / MIB));
  if (store->file_error != 0) {
    g_printerr(" ");
    g_printerr(_("Its index cannot grow either: %s."), g_strerror(store->file_error));
  }
  g_printerr("\n");
  _exit(EXIT_FAILURE);
}

static bool add_private_memory(LvStore *store, uint64_t size, bool insists) {
  if (!lv_scratch_claim(size, insists))
    return false;
  store->claimed += size;
  return mprotect(store->base + store->usable, size, PROT_READ | PROT_WRITE) == 0;
}

/* Where memory is short, a private store goes on in files. */
static bool spill(LvStore *store, uint64_t least) {
  const uint64_t size =
      MIN(round_up(MAX(least, store->usable / 8), SPILL_STEP), store->mapped - store->usable);
  if (!lv_scratch_map_file(store->base + store->usable, size))
    return false;
  store->usable += size;
  return true;
}

/* A file's pages keep their size in the cache, and huge ones are far quicker to map for all who
 * open it later. Linux gives up on them after 100 unless the access is called sequential. The
 * advice is taken back, since scattered reads of a file beyond memory must stay small. */
static void populate_file(uint8_t *added, uint64_t size) {
  madvise(added, size, MADV_HUGEPAGE);
  madvise(added, size, MADV_SEQUENTIAL);
  madvise(added, size, MADV_POPULATE_WRITE);
  madvise(added, size, MADV_NORMAL);
  madvise(added, size, MADV_NOHUGEPAGE);
}

/* Page faults are much of a load's cost, so they are taken in batches. In private memory huge pages
 * would save little, and in a virtual machine that hands free ones back to its host they double the
 * time. */
static bool grow(LvStore *store, uint64_t needed) {
  const bool is_large_file = store->fd >= 0 && needed > HUGE_PAGE;
  const uint64_t usable = round_up(needed, is_large_file ? HUGE_PAGE : GROWTH_STEP);
  uint8_t *added = store->base + store->usable;
  const uint64_t size = usable - store->usable;
  if (usable > store->mapped)
    return false;
  if (store->fd >= 0 && !lv_file_reserve(store->fd, store->usable, size) && !leave_file(store))
    return false;
  if (store->fd < 0 && !add_private_memory(store, size, false)) {
    if (spill(store, size))
      return true;
    if (!add_private_memory(store, size, true))
      return false;
  }
  if (is_large_file && store->fd >= 0)
    populate_file(added, size);
  else if (store->usable > 0)
    madvise(added, size, MADV_POPULATE_WRITE);
  store->usable = usable;
  return true;
}

LvRef lv_store_alloc(LvStore *store, uint64_t size) {
  g_mutex_lock(&store->lock);
  const LvRef ref = store->used;
  store->used += round_up(size, 8);
  if (store->used + SLACK > store->usable && !grow(store, store->used + SLACK))
    give_up(store);
  g_mutex_unlock(&store->lock);
  return ref;
}

LvRef lv_store_copy(LvStore *store, const void *bytes, uint64_t size) {
  if (size == 0)
    return 0;
  const LvRef ref = lv_store_alloc(store, size);
  memcpy(store->base + ref, bytes, size);
  return ref;
}

LvSlab lv_slab_new(LvStore *store) {
  return (LvSlab){.store = store, .base = store->base};
}

LvRef lv_slab_alloc(LvSlab *slab, uint64_t size) {
  size = round_up(size, 8);
  if (slab->next + size + SLACK > slab->end) {
    if (size > SLAB_SIZE / 8)
      return lv_store_alloc(slab->store, size + SLACK);
    slab->next = lv_store_alloc(slab->store, SLAB_SIZE);
    slab->end = slab->next + SLAB_SIZE;
  }
  slab->next += size;
  return slab->next - size;
}

LvRef lv_slab_copy(LvSlab *slab, const void *bytes, uint64_t size) {
  if (size == 0)
    return 0;
  const LvRef ref = lv_slab_alloc(slab, size);
  memcpy(slab->base + ref, bytes, size);
  return ref;
}
