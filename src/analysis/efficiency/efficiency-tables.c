#include "analysis/efficiency/efficiency-tables.h"

#include <glib/gi18n.h>
#include <math.h>

#include "analysis/efficiency/efficiency-curve.h"

LvRowOrigin lv_efficiency_origin(const LvEfficiency *efficiency) {
  const LvRunTimes *times = &efficiency->runs[0].times;
  LvRowOrigin origin = LV_NO_ORIGIN;
  if (times->span.has_init || times->span.has_finalize) {
    origin.from = times->from;
    origin.to = times->to;
  }
  return origin;
}

static LvTable *tabulate_metrics(const LvEfficiency *efficiency, LvTrace *trace) {
  static const LvTableColumn columns[] = {
      {"trace", N_("Trace"), LV_CELL_TEXT},
      {"metric", N_("Metric"), LV_CELL_TERM},
      {"value", N_("Value"), LV_CELL_QUANTITY},
  };
  LvTable *table = lv_table_new(trace, columns, G_N_ELEMENTS(columns));
  for (size_t run = 0; run < efficiency->n_runs; run++) {
    for (unsigned i = 0; i < efficiency->n_metrics; i++) {
      const LvPopMetric metric = efficiency->metrics[i];
      const LvPopDefinition *definition = &lv_pop_definitions[metric];
      const LvCell cells[G_N_ELEMENTS(columns)] = {
          {.text = efficiency->runs[run].name},
          {.term = &definition->term},
          {.quantity = {efficiency->runs[run].values.of[metric], definition->kind}},
      };
      lv_table_add_row(table, cells, run == 0 ? lv_efficiency_origin(efficiency) : LV_NO_ORIGIN);
    }
  }
  return table;
}

static int compare_threads(const void *first, const void *second, void *useful_times) {
  const LvTime *useful = useful_times;
  return LV_COMPARE(useful[*(const uint32_t *)second], useful[*(const uint32_t *)first]);
}

static LvTable *tabulate_threads(const LvEfficiency *efficiency, LvTrace *trace) {
  static const LvTableColumn columns[] = {
      {"container", N_("Container"), LV_CELL_CONTAINER},
      {"useful", N_("Useful time"), LV_CELL_DURATION},
      {"share", N_("Share"), LV_CELL_RATIO},
  };
  LvTable *table = lv_table_new(trace, columns, G_N_ELEMENTS(columns));
  const LvRunTimes *times = &efficiency->runs[0].times;
  g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(uint32_t));
  for (uint32_t i = 0; i < times->useful->n_threads && lv_run_times_exist(times); i++)
    g_array_append_val(order, i);
  g_array_sort_with_data(order, compare_threads, times->of_thread);
  for (guint i = 0; i < order->len; i++) {
    const uint32_t thread = g_array_index(order, uint32_t, i);
    LvRowOrigin origin = lv_efficiency_origin(efficiency);
    origin.container = times->useful->threads[thread].container;
    const LvCell cells[G_N_ELEMENTS(columns)] = {
        {.id = origin.container},
        {.ticks = times->of_thread[thread]},
        {.ratio = (double)times->of_thread[thread] / (double)(times->to - times->from)},
    };
    lv_table_add_row(table, cells, origin);
  }
  return table;
}

static LvTable *tabulate_regions(const LvEfficiency *efficiency, LvTrace *trace) {
  static const LvTableColumn columns[] = {
      {"region", N_("Parallel region"), LV_CELL_NAME},
      {"calls", N_("Calls"), LV_CELL_COUNT},
      {"threads", N_("Threads"), LV_CELL_COUNT},
      {"time", N_("Time"), LV_CELL_DURATION},
      {"load_balance", N_("Load balance"), LV_CELL_RATIO},
      {"parallel", N_("Parallel efficiency"), LV_CELL_RATIO},
      {"imbalance", N_("Lost to imbalance"), LV_CELL_MEAN},
      {"path", N_("Call path"), LV_CELL_CALL_PATH},
  };
  LvTable *table = lv_table_new(trace, columns, G_N_ELEMENTS(columns));
  const GArray *regions = efficiency->runs[0].times.regions.by_path;
  for (guint i = 0; i < regions->len; i++) {
    const LvRegionSum *region = &g_array_index(regions, LvRegionSum, i);
    LvRowOrigin origin = lv_efficiency_origin(efficiency);
    origin.path = region->path;
    origin.value = trace->paths[region->path].value;
    const LvCell cells[G_N_ELEMENTS(columns)] = {
        {.id = trace->values[origin.value].name},
        {.count = region->calls},
        {.count = region->most_threads},
        {.ticks = region->time},
        {.ratio = lv_region_sum_balance(region)},
        {.ratio = (double)region->useful / (double)region->team_time},
        {.mean = MAX(region->most_useful - region->mean_useful, 0)},
        {.id = region->path},
    };
    lv_table_add_row(table, cells, origin);
  }
  if (regions->len == 0 && lv_run_times_exist(&efficiency->runs[0].times))
    lv_table_add_note(table, "%s", _("No master thread is in an OpenMP parallel region here."));
  return table;
}

static void note(LvTable *table, const LvEfficiency *efficiency, const LvEfficiencyRun *run,
                 const char *sentence) {
  if (efficiency->n_runs > 1)
    lv_table_add_note(table, _("%s: %s"), run->name, sentence);
  else
    lv_table_add_note(table, "%s", sentence);
}

static void note_assumptions(LvTable *table, const LvEfficiency *efficiency,
                             const LvEfficiencyRun *run) {
  const LvRunTimes *times = &run->times;
  const LvUseful *useful = times->useful;
  if (!lv_run_times_exist(times)) {
    note(table, efficiency, run,
         useful->n_threads == 0 ? _("No rank or thread has states, so useful time is unknown.")
                                : _("There is nothing in this range."));
    return;
  }
  if (useful->counts_gaps)
    note(table, efficiency, run,
         _("The program’s own functions are not recorded, so the time between calls counts as "
           "useful."));
  if (!useful->tells_waiting)
    note(table, efficiency, run,
         _("No state is known to mean waiting, so all time in states counts as useful."));
  if (useful->has_streams)
    note(table, efficiency, run, _("Accelerator streams are left out; only the host counts."));
  if (efficiency->is_init_to_finalize && !(times->span.has_init && times->span.has_finalize))
    note(table, efficiency, run,
         _("MPI_Init or MPI_Finalize is not recorded; the trace’s start or end stands for it."));
}

static void note_absences(LvTable *table, const LvEfficiency *efficiency,
                          const LvEfficiencyRun *run) {
  const LvRunTimes *times = &run->times;
  const bool has_parts =
      efficiency->conditions & (LV_POP_HYBRID | LV_POP_ADDITIVE | LV_POP_REGIONS);
  if (!lv_run_times_exist(times))
    return;
  if (times->total_useful == 0)
    note(table, efficiency, run, _("No time is useful here, so some factors have no value."));
  if (times->useful->has_mpi && isnan(times->ideal))
    note(table, efficiency, run,
         _("Serialisation and transfer are unknown, as the trace does not tell the partners of "
           "many MPI calls."));
  else if (times->is_ideal_partial)
    note(table, efficiency, run,
         _("The trace does not tell the partners or the root of some MPI calls, so transfer may "
           "cost more than shown, and serialisation less."));
  if (has_parts && isnan(times->mean_outside))
    note(table, efficiency, run, _("The MPI and OpenMP parts need each rank’s master thread."));
  else if (has_parts && isnan(times->idle))
    note(table, efficiency, run,
         _("No parallel region is recorded; “OpenMP” stands for the threads of any kind."));
  if (efficiency->n_runs > 1 &&
      (isnan(times->instructions) || isnan(times->ipc) || isnan(times->frequency)))
    note(table, efficiency, run,
         _("IPC, instruction and frequency scaling need PAPI_TOT_INS and PAPI_TOT_CYC, counted "
           "throughout the useful time."));
}

/* A shell sorts 16.prv before 2.prv, and against the largest run all others look perfect. */
static void note_large_reference(LvTable *table, const LvEfficiency *efficiency) {
  g_autoptr(GArray) curve = lv_efficiency_list_curve(efficiency);
  const LvScalingPoint *fewest = (const LvScalingPoint *)curve->data;
  if (curve->len > 0 && fewest->threads < efficiency->runs[0].times.useful->n_threads)
    lv_table_add_note(table,
                      _("The table’s reference is the first trace, though “%s” has fewer "
                        "threads."),
                      efficiency->runs[fewest->run].name);
}

LvTable *lv_efficiency_tabulate(const LvEfficiency *efficiency, LvTrace *trace,
                                LvEfficiencyGrouping grouping) {
  const bool by_metric = grouping == LV_EFFICIENCY_BY_METRIC;
  LvTable *table = by_metric                             ? tabulate_metrics(efficiency, trace)
                   : grouping == LV_EFFICIENCY_BY_REGION ? tabulate_regions(efficiency, trace)
                                                         : tabulate_threads(efficiency, trace);
  const char *variant = lv_efficiency_variant(efficiency);
  if (by_metric && variant != NULL && table->n_rows > 0)
    lv_table_add_note(table, "%s", variant);
  note_large_reference(table, efficiency);
  for (size_t i = 0; i < efficiency->n_runs; i++) {
    note_assumptions(table, efficiency, &efficiency->runs[i]);
    if (by_metric)
      note_absences(table, efficiency, &efficiency->runs[i]);
  }
  return table;
}
