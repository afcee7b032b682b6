/* Opens a trace with whichever plugin knows its content. Errors are in G_IO_ERROR, and each
 * message is one translated line that names the file. */
#pragma once

#include "model/trace.h"
#include "readers/reader.h"

typedef struct {
  /* "name=value" pairs for the reader, ending with NULL; see lv_reader_options_new. */
  const char *const *options;
  LvProgressFunc progress;
  void *progress_data;
  GCancellable *cancellable;
  char **file_read; /* if not NULL, it is given the path of the file that was loaded, to free */

  const char *index_path; /* where the index is read or written; NULL for the cache */
  bool needs_index;       /* makes one whatever the trace's size, and fails if it cannot be kept */
  bool only_reads_index;  /* an `index_path` that does not fit is left alone, and the cache used */
  uint64_t cache_bound;   /* see lv_index_cache_trim */
  char **index_note;      /* if not NULL, it may be given a sentence on why none is kept, to free */
  /* If not NULL, and there are no `options`, `index_path` fits whichever it was made with. If it is
   * used, they are given here, to free. */
  GStrv *index_options;
} LvLoadOptions;

/* "time-unit=s|ms|us|ns" and "event-type=TYPE=MEANING,…". Either argument, and so the result, may
 * be NULL. */
GStrv lv_reader_options_new(const char *time_unit, const char *const *event_types);

/* `path` is a trace, a part of one, or a folder that holds exactly one. `options` may be NULL.
 * A valid index is mapped, and a large trace that has none gets one. */
LvTrace *lv_load_trace(const char *path, const LvLoadOptions *options, GError **error);

/* The same for another process. Returns a new descriptor for lv_store_open and lv_trace_open,
 * or -1: that of the index, or else of the empty file `memory_fd`, which it has then filled. */
int lv_load_into_file(int memory_fd, const char *path, const LvLoadOptions *options,
                      GError **error);

/* `paths` without those that are parts of the same trace as an earlier one. It reads no file, and
 * loads no plugin for a single path. */
GStrv lv_distinct_traces(const char *const *paths);

/* The paths of the traces directly in `folder`, sorted. */
GStrv lv_find_traces(const char *folder, GError **error);
