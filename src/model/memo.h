/* What is costly to derive from a trace is made once, and kept as long as the trace. */
#pragma once

#include <gio/gio.h>

#include "trace.h"

/* Static: its address is the key. What it makes must hold no reference to the trace. */
typedef struct {
  void *(*make)(LvTrace *trace, GCancellable *cancellable, GError **error);
  GDestroyNotify free;
} LvMemo;

/* Any thread may ask. While one makes it the others wait; if it fails, the next tries.
 * Making it is work (work.h), so nothing is kept of a try that ran out of room. */
const void *lv_memo_get(const LvMemo *memo, LvTrace *trace, GCancellable *cancellable,
                        GError **error);

/* NULL until it is made. It never waits, so it suits the main thread. */
const void *lv_memo_peek(const LvMemo *memo, const LvTrace *trace);

/* For the trace itself. */
LvMemos *lv_memos_new(void);
void lv_memos_free(LvMemos *memos);
