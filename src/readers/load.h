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
} LvLoadOptions;

/* "time-unit=s|ms|us|ns" and "event-type=TYPE=MEANING,…". Either argument, and so the result, may
 * be NULL. */
GStrv lv_reader_options_new(const char *time_unit, const char *const *event_types);

/* `path` is a trace, a part of one, or a folder that holds exactly one. `options` may be NULL. */
LvTrace *lv_load_trace(const char *path, const LvLoadOptions *options, GError **error);

/* The same into an empty store of the caller's, which lv_trace_open then reads. */
bool lv_load_into_store(LvStore *store, const char *path, const LvLoadOptions *options,
                        GError **error);

/* `paths` without those that are parts of the same trace as an earlier one. It reads no file, and
 * loads no plugin for a single path. */
GStrv lv_distinct_traces(const char *const *paths);

/* The paths of the traces directly in `folder`, sorted. */
GStrv lv_find_traces(const char *folder, GError **error);
