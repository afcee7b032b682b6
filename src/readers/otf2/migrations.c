#include "migrations.h"

#include "model/scratch-sort.h"

static OtfTaskRun *run_at(const OtfLocation *location, uint64_t index) {
  return (OtfTaskRun *)location->task_runs.items + index;
}

/* Its entered calls are the last of the location's. */
static OtfTaskRun *current_run(const OtfCursor *cursor) {
  const uint64_t n_runs = cursor->location->task_runs.n_items;
  OtfTaskRun *run = n_runs > 0 ? run_at(cursor->location, n_runs - 1) : NULL;
  return run && run->task.number != 0 && !run->is_over ? run : NULL;
}

static void drop_entered(OtfTaskRun *run, uint32_t n_calls) {
  run->entered.length -= n_calls;
  run->location->task_regions.n_items -= n_calls;
}

static OTF2_CallbackCode on_enter(OTF_RECORD, OTF2_RegionRef region) {
  OtfTaskRun *run = current_run(data);
  if (run) {
    *lv_scratch_list_add(&run->location->task_regions, OTF2_RegionRef, 1) = region;
    run->entered.length++;
  }
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_leave(OTF_RECORD, OTF2_RegionRef region) {
  OtfTaskRun *run = current_run(data);
  if (run && run->entered.length > 0)
    drop_entered(run, 1);
  else if (run)
    run->n_left++;
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode begin_run(const OtfCursor *cursor, OTF2_TimeStamp stamp, OtfTaskId task) {
  OtfLocation *location = cursor->location;
  *lv_scratch_list_add(&location->task_runs, OtfTaskRun, 1) =
      (OtfTaskRun){.task = task,
                   .begin = (LvTime)(stamp - cursor->time_zero),
                   .location = location,
                   .entered.first = location->task_regions.n_items};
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
    drop_entered(run, run->entered.length);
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

static void append_regions(LvScratchList *list, const OTF2_RegionRef *regions, uint64_t count) {
  memcpy(lv_scratch_list_add(list, OTF2_RegionRef, count), regions, count * sizeof *regions);
}

static void bring(OtfTaskRun *run, const LvScratchList *stack) {
  LvScratchList *regions = &run->location->task_regions;
  run->brought = (OtfTaskCalls){regions->n_items, (uint32_t)stack->n_items};
  if (stack->n_items > 0)
    append_regions(regions, stack->items, stack->n_items);
}

void otf_trace_migrations(LvBuilder *builder, OtfLocation *const *locations, size_t n_locations) {
  g_auto(LvScratchList) list = {0};
  for (size_t i = 0; i < n_locations; i++)
    for (uint64_t j = 0; j < locations[i]->task_runs.n_items; j++)
      *lv_scratch_list_add(&list, OtfTaskRun *, 1) = run_at(locations[i], j);
  OtfTaskRun **runs = list.items;
  lv_scratch_sort(runs, list.n_items, sizeof(OtfTaskRun *), compare_runs);

  g_auto(LvScratchList) stack = {0};
  for (uint64_t i = 0; i < list.n_items; i++) {
    OtfTaskRun *run = runs[i];
    OtfTaskRun *before = i > 0 ? runs[i - 1] : NULL;
    if (!before || before->is_over || otf_compare_tasks(before->task, run->task) != 0) {
      stack.n_items = 0;
    } else if (before->location != run->location && run->task.number != 0) {
      if (!lv_builder_admits_walk(builder, stack.n_items))
        return;
      before->moves_away = true;
      bring(run, &stack);
    }
    stack.n_items -= MIN(stack.n_items, run->n_left);
    if (run->entered.length > 0)
      append_regions(&stack, otf_task_regions(run, run->entered), run->entered.length);
  }
}

const OtfTaskRun *otf_task_run(const OtfLocation *location, uint32_t n_earlier_switches) {
  return n_earlier_switches < location->task_runs.n_items ? run_at(location, n_earlier_switches)
                                                          : NULL;
}
