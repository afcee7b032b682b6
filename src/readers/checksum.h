/* Checksums against damage and change, at the speed of memory. They are no defence against
 * forgery. */
#pragma once

#include <sys/stat.h>

#include "readers/reader.h"

/* A range of a file, with the checksum of its bytes. */
typedef struct {
  uint64_t offset;
  uint64_t size;
  uint64_t checksum;
} LvExtent;

/* For long work. Every member may be NULL. */
typedef struct {
  GCancellable *cancellable;
  LvProgressFunc progress;
  void *progress_data;
} LvWatcher;

uint64_t lv_checksum(const void *bytes, size_t size, uint64_t seed);

/* Extents, without checksums yet, that cover the first `size` bytes of a file. */
GArray *lv_extents_new(uint64_t size);

/* Fills in the checksums, on all cores. False if a range cannot be read, or on cancelling. */
bool lv_extents_measure(int fd, LvExtent *extents, size_t n_extents, const LvWatcher *watcher);

/* Of a file's inode, size and times: it changes with every write and every copy. */
uint64_t lv_file_stamp(const struct stat *status);

/* File times move in steps. Waits, if need be, until a write would give a time after `changed`. */
void lv_wait_until_after(struct timespec changed);
