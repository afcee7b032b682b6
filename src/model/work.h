/* Work that can be stopped from deep within, where no error can be returned, as when the disk
 * fills. The stop is a cancel, so all that can be cancelled winds down in the way that it knows. */
#pragma once

#include <gio/gio.h>

typedef struct LvWork LvWork;

/* Returns NULL on failure. */
typedef void *(*LvWorkFunc)(void *data, GCancellable *cancellable, GError **error);

/* Calls `func` with a cancellable of its own, which follows `cancellable` (or NULL) and shares its
 * headway. If the work is stopped, any result is freed and `error` says why. Work may nest. */
void *lv_work_run(LvWorkFunc func, void *data, GDestroyNotify free_result,
                  GCancellable *cancellable, GError **error);

/* The innermost of this thread, or NULL. The helpers of lv_parallel_for join their caller's. */
LvWork *lv_work_current(void);
void lv_work_join(LvWork *work);

/* NULL for NULL. */
GCancellable *lv_work_cancellable(const LvWork *work);

/* Also stops all work around it. The first reason counts. */
void lv_work_stop(LvWork *work, const GError *reason);

/* Cancels `follower` whenever `leader`, which may be NULL, is cancelled. Returns the handler for
 * g_cancellable_disconnect. */
gulong lv_cancel_with(GCancellable *leader, GCancellable *follower);
