#include "ui/errand.h"

/* Counted, since a worker may outlive the owner. */
struct LvErrand {
  LvErrandWork work;
  GDestroyNotify free_input;
  GDestroyNotify free_result;
  LvErrandDone done;
  void *owner;
  void *running; /* the inputs */
  void *waiting;
  GCancellable *cancellable; /* of the running one */
};

LvErrand *lv_errand_new(LvErrandWork work, GDestroyNotify free_input, GDestroyNotify free_result,
                        LvErrandDone done, void *owner) {
  LvErrand errand = {work, free_input, free_result, done, owner, NULL, NULL, NULL};
  return g_rc_box_dup(sizeof errand, &errand);
}

static void work_on_thread(GTask *task, void *source, void *data, GCancellable *cancellable) {
  const LvErrand *errand = data;
  g_task_return_pointer(task, errand->work(errand->running, cancellable), NULL);
}

static void start_waiting(LvErrand *errand);

static void on_finished(GObject *source, GAsyncResult *task, void *data) {
  LvErrand *errand = data;
  void *result = g_task_propagate_pointer(G_TASK(task), NULL);
  if (!g_cancellable_is_cancelled(errand->cancellable))
    errand->done(errand->owner, result);
  g_clear_pointer(&result, errand->free_result);
  g_clear_pointer(&errand->running, errand->free_input);
  g_clear_object(&errand->cancellable);
  start_waiting(errand);
  g_rc_box_release(errand);
}

static void start_waiting(LvErrand *errand) {
  if (errand->running || !errand->waiting)
    return;
  errand->running = g_steal_pointer(&errand->waiting);
  errand->cancellable = g_cancellable_new();
  g_autoptr(GTask) task =
      g_task_new(NULL, errand->cancellable, on_finished, g_rc_box_acquire(errand));
  g_task_set_check_cancellable(task, FALSE);
  g_task_set_task_data(task, errand, NULL);
  g_task_run_in_thread(task, work_on_thread);
}

void lv_errand_request(LvErrand *errand, void *input) {
  lv_errand_cancel(errand);
  errand->waiting = input;
  start_waiting(errand);
}

void lv_errand_cancel(LvErrand *errand) {
  g_cancellable_cancel(errand->cancellable);
  g_clear_pointer(&errand->waiting, errand->free_input);
}

void lv_errand_free(LvErrand *errand) {
  lv_errand_cancel(errand);
  g_rc_box_release(errand);
}
