/* The files that a trace is read from, each as it was when it was named. Names are kept relative
 * to the trace's folder, so a copy elsewhere has the same. One that lies outside that folder counts
 * as missing, since an index's list may be a stranger's. */
#pragma once

#include "readers/checksum.h"

typedef struct LvSources LvSources;

/* Digests of all the files. */
typedef struct {
  uint64_t names;  /* with the sizes */
  uint64_t stamps; /* see lv_file_stamp */
} LvSourceDigests;

/* Begins with the file `path`. If `is_careful`, naming a file that has only just changed waits
 * until a further change would show. */
LvSources *lv_sources_new(const char *path, bool is_careful);

/* The files that an earlier lv_sources_list means today, for the trace at `path`. */
LvSources *lv_sources_new_from_list(const char *path, const char *list);

void lv_sources_free(LvSources *sources);

/* See lv_load_add_source and lv_load_add_sources. Any thread may call it. */
void lv_sources_add(LvSources *sources, const char *path, bool is_glob);

/* Cancels `alarm` as soon as the files are large enough to need an index, perhaps at once. */
void lv_sources_watch_size(LvSources *sources, GCancellable *alarm);

/* Whether the reader has named its files. */
bool lv_sources_are_known(const LvSources *sources);

/* What was named, as text. */
const char *lv_sources_list(const LvSources *sources);

/* The paths of those that exist. */
const GPtrArray *lv_sources_files(const LvSources *sources);

LvSourceDigests lv_sources_digests(const LvSources *sources);

/* Whether no file has changed, come or gone since it was named. */
bool lv_sources_are_unchanged(const LvSources *sources);

/* Whether a file at `path` is, or would be, one of them. */
bool lv_sources_include(const LvSources *sources, const char *path);

/* Reads all the files. 0 if one cannot be read, or on cancelling. */
uint64_t lv_sources_hash_content(const LvSources *sources, const LvWatcher *watcher);

/* `path` with the links in its folder followed, but not in its last part. */
char *lv_path_dup_in_real_folder(const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvSources, lv_sources_free)
