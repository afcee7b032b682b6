#include "work.h"

#include "headway.h"

struct LvWork {
  LvWork *outer;
  GCancellable *cancellable;
  GError *reason; /* NULL unless it was stopped */
};

static _Thread_local LvWork *current;

static void pass_on_cancel(GCancellable *leader, void *follower) {
  g_cancellable_cancel(follower);
}

gulong lv_cancel_with(GCancellable *leader, GCancellable *follower) {
  return leader ? g_cancellable_connect(leader, G_CALLBACK(pass_on_cancel), follower, NULL) : 0;
}

void *lv_work_run(LvWorkFunc func, void *data, GDestroyNotify free_result,
                  GCancellable *cancellable, GError **error) {
  g_autoptr(GCancellable) own = g_cancellable_new();
  const gulong handler = lv_cancel_with(cancellable, own);
  if (lv_headway_of(cancellable))
    lv_headway_attach(lv_headway_of(cancellable), own);

  LvWork work = {current, own, NULL};
  current = &work;
  void *result = func(data, own, error);
  current = work.outer;
  g_cancellable_disconnect(cancellable, handler);

  if (work.reason) {
    g_clear_pointer(&result, free_result);
    g_clear_error(error);
    g_propagate_error(error, work.reason);
  }
  return result;
}

LvWork *lv_work_current(void) {
  return current;
}

void lv_work_join(LvWork *work) {
  current = work;
}

GCancellable *lv_work_cancellable(const LvWork *work) {
  return work ? work->cancellable : NULL;
}

void lv_work_stop(LvWork *work, const GError *reason) {
  static GMutex lock;
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
  for (; work && !work->reason; work = work->outer) {
    work->reason = g_error_copy(reason);
    g_cancellable_cancel(work->cancellable);
  }
}
