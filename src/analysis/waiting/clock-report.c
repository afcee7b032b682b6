#include "analysis/waiting/clock-report.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/waiting/clocks.h"

#define PARTS_PER_MILLION 1e6

enum {
  BY_TRACE,
  BY_CONTAINER
};

static const LvOption by =
    LV_OPTION_BY([BY_TRACE] = {"trace", N_("Trace")}, [BY_CONTAINER] = {"container",
                                                                        N_("Container")});

static LvTable *tabulate_totals(LvTrace *trace, const LvClocks *clocks) {
  static const LvTableColumn columns[] = {
      {"checked", N_("Checked"), LV_CELL_COUNT},
      {"violations", N_("Violations"), LV_CELL_COUNT},
      {"worst", N_("Worst"), LV_CELL_DURATION},
      {"after_drift", N_("After offset and drift"), LV_CELL_COUNT},
      {"left", N_("Left"), LV_CELL_COUNT},
      {"largest_shift", N_("Largest shift"), LV_CELL_DURATION},
      {"largest_stretch", N_("Largest stretch"), LV_CELL_DURATION},
  };
  const LvCell cells[G_N_ELEMENTS(columns)] = {
      {.count = clocks->n_checked},       {.count = clocks->n_violations},
      {.ticks = clocks->deepest},         {.count = clocks->n_after_fit},
      {.count = clocks->n_left},          {.ticks = clocks->largest_shift},
      {.ticks = clocks->largest_stretch},
  };
  LvTable *table = lv_table_new(trace, columns, G_N_ELEMENTS(columns));
  lv_table_add_row(table, cells, LV_NO_ORIGIN);
  return table;
}

static int compare_shifts(const void *a, const void *b) {
  return LV_COMPARE(((const LvProcessClock *)b)->largest_shift,
                    ((const LvProcessClock *)a)->largest_shift);
}

static bool is_chosen(const LvScope *scope, const LvTrace *trace, LvId process) {
  const LvContainer *container = &trace->containers[process];
  for (uint32_t i = 0; i <= container->n_descendants; i++) {
    if (lv_scope_has_container(scope, trace->preorder[container->position + i]))
      return true;
  }
  return false;
}

static LvTable *tabulate_processes(LvTrace *trace, const LvScope *scope, const LvClocks *clocks) {
  static const LvTableColumn columns[] = {
      {"container", N_("Container"), LV_CELL_CONTAINER},
      {"violations", N_("Violations"), LV_CELL_COUNT},
      {"offset", N_("Offset"), LV_CELL_DURATION},
      {"drift_ppm", N_("Drift (ppm)"), LV_CELL_REAL},
      {"largest_shift", N_("Largest shift"), LV_CELL_DURATION},
      {"largest_stretch", N_("Largest stretch"), LV_CELL_DURATION},
  };
  g_autoptr(GArray) sorted = g_array_new(FALSE, FALSE, sizeof(LvProcessClock));
  g_array_append_vals(sorted, clocks->processes, clocks->n_processes);
  g_array_sort(sorted, compare_shifts);
  LvTable *table = lv_table_new(trace, columns, G_N_ELEMENTS(columns));
  bool has_all = true;
  for (guint i = 0; i < sorted->len; i++) {
    const LvProcessClock *clock = &g_array_index(sorted, LvProcessClock, i);
    if (!is_chosen(scope, trace, clock->container))
      continue;
    const LvCell cells[G_N_ELEMENTS(columns)] = {
        {.id = clock->container},
        {.count = clock->n_violations},
        {.ticks = clock->is_estimated ? clock->offset : LV_NO_TICKS},
        {.real = clock->is_estimated ? clock->drift * PARTS_PER_MILLION : NAN},
        {.ticks = clock->largest_shift},
        {.ticks = clock->largest_stretch},
    };
    LvRowOrigin origin = LV_NO_ORIGIN;
    origin.container = clock->container;
    lv_table_add_row(table, cells, origin);
    has_all &= clock->is_estimated;
  }
  if (!has_all)
    lv_table_add_note(table, "%s",
                      _("Offset and drift are empty where they do not explain the violations, or "
                        "the process communicates with no other."));
  return table;
}

static LvTable *run(const LvRequest *request, GError **error) {
  LvTrace *trace = request->trace;
  const LvClocks *clocks = lv_clocks_get(trace, request->cancellable, error);
  if (clocks == NULL)
    return NULL;
  LvTable *table = lv_option_choice(&by, request->options) == BY_CONTAINER
                       ? tabulate_processes(trace, request->scope, clocks)
                       : tabulate_totals(trace, clocks);
  if (clocks->n_checked == 0)
    lv_table_add_note(table, "%s",
                      _("The trace has no messages or collectives to check the clocks by."));
  else if (clocks->n_violations == 0)
    lv_table_add_note(table, "%s", _("Nothing ends before its cause, so no time is corrected."));
  else if (clocks->n_left > 0)
    lv_clocks_add_note(clocks, true, table);
  return table;
}

const LvAnalysis lv_clocks_analysis = {
    .name = "clocks",
    .summary = N_("Check that the clocks agree, and tell how they are corrected"),
    .options = (const LvOption *const[]){&by, NULL},
    .run = run,
};
