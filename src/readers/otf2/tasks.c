#include "tasks.h"

#include "attributes.h"
#include "calls.h"
#include "handovers.h"
#include "migrations.h"
#include "model/hash.h"

typedef struct {
  OtfTaskId id;
  uint32_t depth;   /* of the calls below it */
  uint32_t n_teams; /* open when it began to run */
  bool moves_away;  /* it goes on on another thread */
} Running;

static guint hash_task(const void *data) {
  const OtfTaskId *id = data;
  return (guint)lv_hash_step(id->creator, id->number << 16);
}

static gboolean tasks_equal(const void *a, const void *b) {
  return otf_compare_tasks(*(const OtfTaskId *)a, *(const OtfTaskId *)b) == 0;
}

void otf_tasks_init(OtfCursor *cursor) {
  cursor->tasks = g_array_new(FALSE, FALSE, sizeof(Running));
  cursor->suspended =
      g_hash_table_new_full(hash_task, tasks_equal, g_free, (GDestroyNotify)g_array_unref);
}

void otf_finish_tasks(OtfCursor *cursor) {
  g_array_set_size(cursor->tasks, 0);
  g_hash_table_remove_all(cursor->suspended);
  cursor->n_task_switches = 0;
}

static const Running *task_at(const OtfCursor *cursor, guint index) {
  return &g_array_index(cursor->tasks, Running, index);
}

static void suspend_down_to(OtfCursor *cursor, guint n_tasks) {
  while (cursor->tasks->len > n_tasks) {
    const Running *task = task_at(cursor, cursor->tasks->len - 1);
    if (cursor->depth > task->depth && !task->moves_away) {
      GArray *calls = g_array_new(FALSE, FALSE, sizeof(OtfFrame));
      g_array_append_vals(calls, cursor->frames + task->depth, cursor->depth - task->depth);
      g_hash_table_insert(cursor->suspended, g_memdup2(&task->id, sizeof task->id), calls);
    }
    otf_unwind(cursor, task->depth);
    g_array_set_size(cursor->tasks, cursor->tasks->len - 1);
  }
}

/* How many tasks there are up to and with `id`; 0 if it is not on the stack. */
static guint find_running(OtfCursor *cursor, OtfTaskId id) {
  guint count = cursor->tasks->len;
  while (count > 0 && otf_compare_tasks(task_at(cursor, count - 1)->id, id) != 0)
    count--;
  otf_count_walk(cursor, cursor->tasks->len - count);
  return count;
}

static void resume(OtfCursor *cursor, OtfTaskId id, const OtfTaskRun *run) {
  const Running task = {id, cursor->depth, cursor->teams->len, false};
  g_array_append_val(cursor->tasks, task);
  const GArray *calls = g_hash_table_lookup(cursor->suspended, &id);
  for (guint i = 0; calls && i < calls->len; i++) {
    const OtfFrame *frame = &g_array_index(calls, OtfFrame, i);
    otf_enter(cursor, frame->value, frame->category, LV_NO_ATTRIBUTES);
  }
  g_hash_table_remove(cursor->suspended, &id);
  for (guint i = 0; run && i < run->brought.length; i++) {
    const OtfRegion *region = otf_region(cursor, otf_task_regions(run, run->brought)[i]);
    otf_enter(cursor, region->value, region->category, LV_NO_ATTRIBUTES);
  }
  otf_count_walk(cursor, cursor->depth - task.depth);
}

static OTF2_CallbackCode mark(OtfCursor *cursor, OtfTrack track, OtfTaskId id) {
  const LvAttribute own = otf_number_attribute(cursor, "creator", (uint32_t)id.creator);
  otf_mark_number(cursor, track, id.number, &own, (uint32_t)id.creator != OTF2_UNDEFINED_UINT32);
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode create_task(OtfCursor *cursor, OtfTaskId id) {
  otf_hand_over(cursor, OTF_HANDOVER_TASK, id.creator, id.number, false);
  return mark(cursor, OTF_TRACK_TASK_CREATE, id);
}

static OTF2_CallbackCode switch_task(OtfCursor *cursor, OtfTaskId id) {
  const OtfTaskRun *run = otf_task_run(cursor->location, cursor->n_task_switches++);
  guint count = cursor->tasks->len;
  if (count > 0 && task_at(cursor, count - 1)->moves_away)
    suspend_down_to(cursor, --count);
  if (id.number == 0) {
    while (count > 0 && task_at(cursor, count - 1)->n_teams >= cursor->teams->len)
      count--;
    suspend_down_to(cursor, count);
    return mark(cursor, OTF_TRACK_TASK_SWITCH, id);
  }
  if ((count = find_running(cursor, id)) > 0)
    suspend_down_to(cursor, count);
  else
    resume(cursor, id, run);
  g_array_index(cursor->tasks, Running, cursor->tasks->len - 1).moves_away = run && run->moves_away;
  otf_hand_over(cursor, OTF_HANDOVER_TASK, id.creator, id.number, true);
  return mark(cursor, OTF_TRACK_TASK_SWITCH, id);
}

static OTF2_CallbackCode complete_task(OtfCursor *cursor, OtfTaskId id) {
  const guint count = find_running(cursor, id);
  if (count > 0)
    suspend_down_to(cursor, count - 1);
  g_hash_table_remove(cursor->suspended, &id);
  return mark(cursor, OTF_TRACK_TASK_COMPLETE, id);
}

/* The record, and its form in OTF2 1.0. */
#define DEFINE_TASK_RECORDS(func)                                                                  \
  static OTF2_CallbackCode on_##func(OTF_RECORD, OTF2_CommRef team, uint32_t thread,               \
                                     uint32_t number) {                                            \
    OTF_ARRIVE();                                                                                  \
    return func(cursor, otf_task_id(team, thread, number));                                        \
  }                                                                                                \
  static OTF2_CallbackCode on_omp_##func(OTF_RECORD, uint64_t number) {                            \
    OTF_ARRIVE();                                                                                  \
    return func(cursor, otf_task_id(OTF2_UNDEFINED_COMM, OTF2_UNDEFINED_UINT32, number));          \
  }

DEFINE_TASK_RECORDS(create_task)
DEFINE_TASK_RECORDS(switch_task)
DEFINE_TASK_RECORDS(complete_task)

void otf_listen_to_tasks(OTF2_EvtReaderCallbacks *callbacks) {
  OTF_ON(ThreadTaskCreate, on_create_task);
  OTF_ON(ThreadTaskSwitch, on_switch_task);
  OTF_ON(ThreadTaskComplete, on_complete_task);
  OTF_ON(OmpTaskCreate, on_omp_create_task);
  OTF_ON(OmpTaskSwitch, on_omp_switch_task);
  OTF_ON(OmpTaskComplete, on_omp_complete_task);
}
