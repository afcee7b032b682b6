/* The I/O of one container, from all that tells of it. An operation is a call of the I/O category,
 * with the file and bytes of the I/O records within it, or else a record by itself. */
#pragma once

#include <gio/gio.h>

#include "analysis/scope.h"
#include "model/scratch.h"

typedef struct {
  LvTime begin; /* both clipped to the range */
  LvTime end;
  LvTime own; /* the part in which no later operation was under way, so that none counts twice */
  /* Those of the share that lies in the range. LV_UNKNOWN also where a call around it has them. */
  int64_t bytes;
  LvTime transfer; /* the time that the bytes took */
  LvId name;       /* a string */
  LvId file;       /* a string; empty where unknown */
  LvId path;       /* of the call, or of the one that a lone record lies in */
  LvId caller;     /* the path of the nearest call around it that is no I/O; may be empty */
  bool is_call;
  bool is_cut; /* by the range */
} LvIoSpan;

/* Any thread may use it. */
typedef struct LvIoSource LvIoSource;

/* Both are borrowed. */
LvIoSource *lv_io_source_new(LvTrace *trace, const LvScope *scope);
void lv_io_source_free(LvIoSource *source);

/* A container's LvIoSpans, in order of their beginning; none once it is cancelled. */
LvScratchList lv_io_source_list(const LvIoSource *source, LvId id, GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvIoSource, lv_io_source_free)
