/* An index as a file: a store, then a directory of its extents, a description and a footer.
 * docs/large-traces.md describes the layout. */
#pragma once

#include "model/store.h"
#include "readers/sources.h"

/* Raised with any change to this layout, to what a store holds, or to what a reader makes of a
 * file. */
#define LV_INDEX_VERSION 5

/* What an index was made from. */
typedef struct {
  uint64_t recipe;   /* a digest of the file's name, the reader, its options and our version */
  uint64_t language; /* a digest of the language of its problems; 0 if English or there are none */
  LvSourceDigests digests;
  uint64_t content; /* lv_sources_hash_content, or 0 */
} LvIndexOrigin;

typedef struct {
  LvIndexOrigin origin;
  bool has_problems;
  char *source_list;
  GStrv options; /* the reader's */
  GArray *extents;
} LvIndexFile;

/* Completes `fd`, whose first `store_size` bytes are a finished store. `extents` have their
 * checksums, come in any order, and cover all that the store refers to. `options` may be NULL.
 * Sets errno on failure. */
bool lv_index_file_finish(int fd, uint64_t store_size, const GArray *extents,
                          const LvIndexOrigin *origin, const char *source_list,
                          const char *const *options);

/* NULL unless it is of this version, and its footer, directory, header and tables are sound. */
LvIndexFile *lv_index_file_read(int fd);
void lv_index_file_free(LvIndexFile *index);

/* Whether every extent has its checksum. */
bool lv_index_file_verify(const LvIndexFile *index, int fd, const LvWatcher *watcher);

/* Whether `path` is absent, or is or once was an index of any version. */
bool lv_index_file_may_replace(const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvIndexFile, lv_index_file_free)
