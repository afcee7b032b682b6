#include "migrations.h"

/* To a list that may not exist yet. */
static void append(GArray **list, const void *item, size_t size) {
  if (!*list)
    *list = g_array_new(FALSE, FALSE, (guint)size);
  g_array_append_vals(*list, item, 1);
}

static void clear_run(void *data) {
  OtfTaskRun *run = data;
  g_clear_pointer(&run->entered, g_array_unref);
  g_clear_pointer(&run->brought, g_array_unref);
}

static OtfTaskRun *current_run(const OtfCursor *cursor) {
  GArray *runs = cursor->location->task_runs;
  OtfTaskRun *run = runs ? &g_array_index(runs, OtfTaskRun, runs->len - 1) : NULL;
  return run && run->task.number != 0 && !run->is_over ? run : NULL;
}

static OTF2_CallbackCode on_enter(OTF_RECORD, OTF2_RegionRef region) {
  OtfTaskRun *run = current_run(data);
  if (run)
    append(&run->entered, &region, sizeof region);
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_leave(OTF_RECORD, OTF2_RegionRef region) {
  OtfTaskRun *run = current_run(data);
  if (run && run->entered && run->entered->len > 0)
    g_array_set_size(run->entered, run->entered->len - 1);
  else if (run)
    run->n_left++;
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode begin_run(const OtfCursor *cursor, OTF2_TimeStamp stamp, OtfTaskId task) {
  OtfLocation *location = cursor->location;
  const OtfTaskRun run = {
      .task = task, .begin = (LvTime)(stamp - cursor->time_zero), .location = location};
  append(&location->task_runs, &run, sizeof run);
  g_array_set_clear_func(location->task_runs, clear_run);
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_switch(OTF_RECORD, OTF2_CommRef team, uint32_t thread,
                                   uint32_t number) {
  return begin_run(data, stamp, otf_task_id(team, thread, number));
}

static OTF2_CallbackCode on_omp_switch(OTF_RECORD, uint64_t number) {
  return begin_run(data, stamp, otf_task_id(OTF2_UNDEFINED_COMM, OTF2_UNDEFINED_UINT32, number));
}

static OTF2_CallbackCode on_omp_complete(OTF_RECORD, uint64_t number) {
  OtfTaskRun *run = current_run(data);
  if (run) {
    run->is_over = true;
    clear_run(run);
  }
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_complete(OTF_RECORD, OTF2_CommRef team, uint32_t thread,
                                     uint32_t number) {
  return on_omp_complete(location_id, stamp, position, data, list, number);
}

void otf_listen_to_migrations(OTF2_EvtReaderCallbacks *callbacks) {
  OTF_ON(Enter, on_enter);
  OTF_ON(Leave, on_leave);
  OTF_ON(ThreadTaskSwitch, on_switch);
  OTF_ON(ThreadTaskComplete, on_complete);
  OTF_ON(OmpTaskSwitch, on_omp_switch);
  OTF_ON(OmpTaskComplete, on_omp_complete);
}

static int compare_runs(const void *first, const void *second) {
  const OtfTaskRun *a = *(OtfTaskRun *const *)first;
  const OtfTaskRun *b = *(OtfTaskRun *const *)second;
  return otf_compare_tasks(a->task, b->task) ?: LV_COMPARE(a->begin, b->begin);
}

void otf_trace_migrations(OtfLocation *const *locations, size_t n_locations) {
  g_autoptr(GPtrArray) runs = g_ptr_array_new();
  for (size_t i = 0; i < n_locations; i++)
    for (guint j = 0; locations[i]->task_runs && j < locations[i]->task_runs->len; j++)
      g_ptr_array_add(runs, &g_array_index(locations[i]->task_runs, OtfTaskRun, j));
  g_ptr_array_sort(runs, compare_runs);

  g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(OTF2_RegionRef));
  for (guint i = 0; i < runs->len; i++) {
    OtfTaskRun *run = runs->pdata[i];
    OtfTaskRun *before = i > 0 ? runs->pdata[i - 1] : NULL;
    if (!before || before->is_over || otf_compare_tasks(before->task, run->task) != 0) {
      g_array_set_size(stack, 0);
    } else if (before->location != run->location && run->task.number != 0) {
      before->moves_away = true;
      run->brought = g_array_copy(stack);
    }
    g_array_set_size(stack, stack->len - MIN(stack->len, run->n_left));
    if (run->entered)
      g_array_append_vals(stack, run->entered->data, run->entered->len);
  }
}

const OtfTaskRun *otf_task_run(const OtfLocation *location, uint32_t n_earlier_switches) {
  const GArray *runs = location->task_runs;
  return runs && n_earlier_switches < runs->len
             ? &g_array_index(runs, OtfTaskRun, n_earlier_switches)
             : NULL;
}
