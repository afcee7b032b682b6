#include "checksum.h"

#include <stdatomic.h>
#include <unistd.h>

#include "model/hash.h"
#include "model/parallel.h"

#define N_LANES 4
#define PIECE_SIZE ((uint64_t)256 << 10)
#define EXTENT_SIZE ((uint64_t)16 << 20)
#define SECOND_NS INT64_C(1000000000)
#define HUNDREDTH_NS (SECOND_NS / 100)
#define LONGEST_TICK (12 * G_TIME_SPAN_MILLISECOND)
#define NAP (G_TIME_SPAN_MILLISECOND / 2)

uint64_t lv_checksum(const void *bytes, size_t size, uint64_t seed) {
  const uint8_t *next = bytes;
  uint64_t lanes[N_LANES] = {1, 2, 3, 4};
  size_t left = size;
  for (; left >= sizeof lanes; left -= sizeof lanes, next += sizeof lanes)
    for (size_t i = 0; i < N_LANES; i++)
      lanes[i] = lv_hash_step(lanes[i], lv_load_word(next + 8 * i));
  return lv_hash_bytes(next, left, lv_hash_bytes(lanes, sizeof lanes, lv_hash_step(seed, size)));
}

GArray *lv_extents_new(uint64_t size) {
  GArray *extents = g_array_new(FALSE, FALSE, sizeof(LvExtent));
  for (uint64_t offset = 0; offset < size; offset += EXTENT_SIZE) {
    const LvExtent extent = {offset, MIN(EXTENT_SIZE, size - offset), 0};
    g_array_append_val(extents, extent);
  }
  return extents;
}

typedef struct {
  int fd;
  LvExtent *extents;
  size_t n_extents;
  const LvWatcher *watcher;
  atomic_bool has_failed;
} Measuring;

/* It reads rather than maps, so a file that shrinks meanwhile is only a failure. */
static void measure(size_t item, unsigned worker, void *data) {
  Measuring *measuring = data;
  const LvWatcher *watcher = measuring->watcher;
  LvExtent *extent = &measuring->extents[item];
  g_autofree uint8_t *piece = g_malloc(MIN(PIECE_SIZE, extent->size));
  extent->checksum = 0;
  for (uint64_t done = 0; done < extent->size && !measuring->has_failed; done += PIECE_SIZE) {
    const size_t size = MIN(PIECE_SIZE, extent->size - done);
    if (pread(measuring->fd, piece, size, (off_t)(extent->offset + done)) == (ssize_t)size &&
        !g_cancellable_is_cancelled(watcher->cancellable))
      extent->checksum = lv_checksum(piece, size, extent->checksum);
    else
      measuring->has_failed = true;
  }
  if (worker == 0 && watcher->progress)
    watcher->progress((double)item / (double)measuring->n_extents, watcher->progress_data);
}

bool lv_extents_measure(int fd, LvExtent *extents, size_t n_extents, const LvWatcher *watcher) {
  Measuring measuring = {fd, extents, n_extents, watcher, false};
  lv_parallel_for(n_extents, measure, &measuring);
  return !measuring.has_failed;
}

uint64_t lv_file_stamp(const struct stat *status) {
  const int64_t facts[] = {(int64_t)status->st_ino, status->st_size,
                           status->st_mtim.tv_sec,  status->st_mtim.tv_nsec,
                           status->st_ctim.tv_sec,  status->st_ctim.tv_nsec};
  return lv_checksum(facts, sizeof facts, 0);
}

static int64_t nanoseconds_of(struct timespec time) {
  return time.tv_sec * SECOND_NS + time.tv_nsec;
}

/* The kernel stamps files by its coarse clock, and a round time tells of a coarser file system. */
void lv_wait_until_after(struct timespec changed) {
  const int64_t step = changed.tv_nsec == 0                  ? SECOND_NS
                       : changed.tv_nsec % HUNDREDTH_NS == 0 ? HUNDREDTH_NS
                                                             : 1;
  /* A file server's clock may be ahead. */
  const int64_t deadline = g_get_monotonic_time() + step / 1000 + LONGEST_TICK;
  struct timespec now;
  while (clock_gettime(CLOCK_REALTIME_COARSE, &now) == 0 &&
         nanoseconds_of(now) < nanoseconds_of(changed) + step && g_get_monotonic_time() < deadline)
    g_usleep(NAP);
}
