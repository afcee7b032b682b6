#include "ui/errand.h"

#include <sched.h>
#include <stdbool.h>
#include <sys/resource.h>

#define NICENESS 10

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
  LvHeadway *headway;
  bool has_low_priority;
  void *result;          /* of the running one */
  GAsyncQueue *returned; /* has an item from when that is there until it is delivered */
};

LvErrand *lv_errand_new(LvErrandWork work, GDestroyNotify free_input, GDestroyNotify free_result,
                        LvErrandDone done, void *owner) {
  LvErrand errand = {work, free_input, free_result, done, owner, .returned = g_async_queue_new()};
  return g_rc_box_dup(sizeof errand, &errand);
}

static void clear(void *errand) {
  g_async_queue_unref(((LvErrand *)errand)->returned);
}

static void work_on_thread(GTask *task, void *source, void *data, GCancellable *cancellable) {
  LvErrand *errand = data;
  errand->result = errand->work(errand->running, cancellable);
  g_async_queue_push(errand->returned, errand);
  g_task_return_boolean(task, TRUE);
}

/* Linux sets the priority of the calling thread alone. It cannot be raised again, so the thread is
 * not one of a pool. */
static void *work_at_low_priority(void *data) {
  g_autoptr(GTask) task = data;
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
  sched_setscheduler(0, SCHED_IDLE, &(struct sched_param){0});
  work_on_thread(task, NULL, g_task_get_task_data(task), g_task_get_cancellable(task));
  return NULL;
}

static void start_waiting(LvErrand *errand);

void lv_errand_await(LvErrand *errand, int64_t deadline) {
  const int64_t patience = MAX(deadline - g_get_monotonic_time(), 0);
  if (!errand->running || !g_async_queue_timeout_pop(errand->returned, (guint64)patience))
    return;
  g_rc_box_acquire(errand); /* the owner may free it when told */
  void *result = g_steal_pointer(&errand->result);
  if (!g_cancellable_is_cancelled(errand->cancellable))
    errand->done(errand->owner, result);
  g_clear_pointer(&result, errand->free_result);
  g_clear_pointer(&errand->running, errand->free_input);
  g_clear_object(&errand->cancellable);
  start_waiting(errand);
  g_rc_box_release_full(errand, clear);
}

static void on_finished(GObject *source, GAsyncResult *task, void *errand) {
  lv_errand_await(errand, 0);
  g_rc_box_release_full(errand, clear);
}

static void start_waiting(LvErrand *errand) {
  if (errand->running || !errand->waiting)
    return;
  errand->running = g_steal_pointer(&errand->waiting);
  errand->cancellable = g_cancellable_new();
  lv_headway_attach(errand->headway, errand->cancellable);
  g_autoptr(GTask) task =
      g_task_new(NULL, errand->cancellable, on_finished, g_rc_box_acquire(errand));
  g_task_set_check_cancellable(task, FALSE);
  g_task_set_task_data(task, errand, NULL);
  if (errand->has_low_priority)
    g_thread_unref(g_thread_new("errand", work_at_low_priority, g_steal_pointer(&task)));
  else
    g_task_run_in_thread(task, work_on_thread);
}

void lv_errand_lower_priority(LvErrand *errand) {
  errand->has_low_priority = true;
}

void lv_errand_request(LvErrand *errand, void *input) {
  lv_errand_cancel(errand);
  errand->waiting = input;
  g_clear_pointer(&errand->headway, lv_headway_unref);
  errand->headway = lv_headway_new();
  start_waiting(errand);
}

LvHeadway *lv_errand_get_headway(const LvErrand *errand) {
  return errand->headway;
}

void lv_errand_cancel(LvErrand *errand) {
  g_cancellable_cancel(errand->cancellable);
  g_clear_pointer(&errand->waiting, errand->free_input);
}

void lv_errand_free(LvErrand *errand) {
  lv_errand_cancel(errand);
  g_clear_pointer(&errand->headway, lv_headway_unref);
  g_rc_box_release_full(errand, clear);
}
