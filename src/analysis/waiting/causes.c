#include "analysis/waiting/causes.h"

#include <glib/gi18n-lib.h>

#include "analysis/units.h"
#include "analysis/waiting/critical-path.h"
#include "analysis/waiting/critical-profile.h"
#include "analysis/waiting/delay-costs.h"
#include "analysis/waiting/team-paths.h"

#define MOST_FIGURES 3
#define NOTABLE_UNCOVERED_SHARE 0.05

typedef enum {
  BY_BOTH,
  BY_CONTAINER,
  BY_PATH,
} Grouping;

const LvOption lv_causes_by = LV_OPTION_BY([BY_BOTH] = {"both", N_("Container and call path")},
                                           [BY_CONTAINER] = {"container", N_("Container")},
                                           [BY_PATH] = {"path", N_("Call path")});

const LvOption lv_critical_path_by =
    LV_OPTION_BY({"path", N_("Call path")}, {"container", N_("Container")});

static LvTable *make_table(LvTrace *trace, Grouping grouping, const LvTableColumn *figures,
                           unsigned n_figures) {
  LvTableColumn columns[2 + MOST_FIGURES];
  unsigned n_columns = 0;
  if (grouping != BY_PATH)
    columns[n_columns++] = (LvTableColumn){"container", N_("Container"), LV_CELL_CONTAINER};
  if (grouping != BY_CONTAINER)
    columns[n_columns++] = (LvTableColumn){"path", N_("Call path"), LV_CELL_CALL_PATH};
  for (unsigned i = 0; i < n_figures; i++)
    columns[n_columns++] = figures[i];
  return lv_table_new(trace, columns, n_columns);
}

/* A path that is merged with its workers' leads to all calls of its top state. */
static void add_row(LvTable *table, const bool *is_merged, LvId container, LvId path,
                    const LvTickSum *figures) {
  LvCell cells[2 + MOST_FIGURES];
  LvRowOrigin origin = LV_NO_ORIGIN;
  for (unsigned i = 0; i < table->n_columns; i++) {
    if (table->columns[i].kind == LV_CELL_CONTAINER) {
      cells[i].id = container;
      origin.container = container < table->trace->n_containers ? container : LV_NONE;
    } else if (table->columns[i].kind == LV_CELL_CALL_PATH) {
      cells[i].id = path == LV_EMPTY_PATH ? LV_BETWEEN_CALLS : path;
      if (cells[i].id < table->trace->n_paths && is_merged[path])
        origin.value = table->trace->paths[path].value;
      else if (cells[i].id < table->trace->n_paths)
        origin.path = path;
    } else {
      cells[i].ticks = *figures++;
    }
  }
  lv_table_add_row(table, cells, origin);
}

static GArray *group_costs(LvTrace *trace, const LvDelayCosts *costs, Grouping grouping) {
  GArray *rows = g_array_new(FALSE, FALSE, sizeof(LvDelayCost));
  g_autofree guint *numbers = g_new0(guint, MAX(trace->n_containers, trace->n_paths));
  for (size_t i = 0; i < costs->n_costs; i++) {
    const LvDelayCost *cost = &costs->costs[i];
    const LvDelayCost group = grouping == BY_PATH ? (LvDelayCost){.path = cost->path}
                                                  : (LvDelayCost){.container = cost->container};
    guint *number = &numbers[grouping == BY_PATH ? cost->path : cost->container];
    if (*number == 0)
      *number = g_array_append_val(rows, group)->len;
    LvDelayCost *row = &g_array_index(rows, LvDelayCost, *number - 1);
    row->short_term += cost->short_term;
    row->long_term += cost->long_term;
  }
  lv_delay_costs_sort(rows, trace);
  return rows;
}

static void add_cost(LvTable *table, const bool *is_merged, const LvDelayCost *cost) {
  add_row(table, is_merged, cost->container, cost->path,
          (LvTickSum[MOST_FIGURES]){cost->short_term, cost->long_term, lv_delay_cost_total(cost)});
}

static void add_costs(LvTable *table, const LvDelayCosts *costs, Grouping grouping) {
  g_autoptr(GArray) groups =
      grouping == BY_BOTH ? NULL : group_costs(table->trace, costs, grouping);
  const LvDelayCost *rows = groups ? (const LvDelayCost *)groups->data : costs->costs;
  const size_t n_rows = groups ? groups->len : costs->n_costs;
  const LvDelayCost rest = {grouping == BY_CONTAINER ? LV_UNATTRIBUTED : LV_NONE, LV_UNATTRIBUTED,
                            costs->unattributed - costs->unattributed_long_term,
                            costs->unattributed_long_term};
  g_autofree bool *is_merged = lv_team_paths_flag_merged(table->trace);
  size_t row = 0;
  for (; row < n_rows && lv_delay_cost_total(&rows[row]) >= costs->unattributed; row++)
    add_cost(table, is_merged, &rows[row]);
  add_cost(table, is_merged, &rest);
  for (; row < n_rows; row++)
    add_cost(table, is_merged, &rows[row]);
}

static LvTable *list_causes(const LvRequest *request, GError **error) {
  static const LvTableColumn figures[] = {
      {"short", N_("Short-term"), LV_CELL_DURATION},
      {"long", N_("Long-term"), LV_CELL_DURATION},
      {"total", N_("Waiting caused"), LV_CELL_DURATION},
  };
  LvTrace *trace = request->trace;
  const LvWaitStates *waits = lv_wait_states_get(trace, request->cancellable, error);
  if (!waits)
    return NULL;
  const bool is_whole =
      !request->scope->containers && lv_scope_has_whole_range(request->scope, trace);
  g_autoptr(LvDelayCosts) partial =
      is_whole ? NULL : lv_delay_costs_new(trace, request->scope, request->cancellable, error);
  const LvDelayCosts *costs =
      is_whole ? lv_delay_costs_get(trace, request->cancellable, error) : partial;
  if (!costs)
    return NULL;

  const Grouping grouping = lv_option_choice(&lv_causes_by, request->options);
  LvTable *table = make_table(trace, grouping, figures, G_N_ELEMENTS(figures));
  if (costs->waiting > 0)
    add_costs(table, costs, grouping);
  else if (waits->graph->n_stops > 0)
    lv_table_add_note(table, "%s", _("No wait was found in this range."));
  else
    lv_table_add_note(table, "%s",
                      _("The trace records no messages, collectives or OpenMP barriers, so it "
                        "tells nothing about waiting."));
  lv_wait_states_add_notes(waits, table);
  return table;
}

static void note_uncovered_time(LvTable *table, const LvCriticalPath *path) {
  const LvTraceInfo *run = &table->trace->info;
  const LvTime from = path->stretches[0].from;
  const LvTime to = path->stretches[path->n_stretches - 1].to;
  const double uncovered = 1 - (double)(to - from) / (double)(run->end - run->start);
  if (uncovered < NOTABLE_UNCOVERED_SHARE)
    return;
  g_autofree char *range = lv_format_range(table->trace, from, to);
  g_autofree char *share = lv_format_ratio(uncovered);
  lv_table_add_note(table,
                    _("The critical path spans %s. Start-up and shut-down outside that, %s of the "
                      "run, are not listed."),
                    range, share);
}

static LvTable *list_critical_path(const LvRequest *request, GError **error) {
  static const LvTableColumn figures[] = {
      {"time", N_("Time"), LV_CELL_DURATION},
      {"imbalance", N_("Imbalance"), LV_CELL_DURATION},
  };
  LvTrace *trace = request->trace;
  const bool per_container = lv_option_choice(&lv_critical_path_by, request->options) != 0;
  const LvWaitStates *waits = lv_wait_states_get(trace, request->cancellable, error);
  g_autoptr(GArray) shares = waits ? lv_critical_profile_list(trace, request->scope, per_container,
                                                              request->cancellable, error)
                                   : NULL;
  if (!shares)
    return NULL;
  LvTable *table =
      make_table(trace, per_container ? BY_BOTH : BY_PATH, figures, G_N_ELEMENTS(figures));
  g_autofree bool *is_merged = lv_team_paths_flag_merged(trace);
  for (guint i = 0; i < shares->len; i++) {
    const LvCriticalShare *share = &g_array_index(shares, LvCriticalShare, i);
    add_row(table, is_merged, share->container, share->path,
            (LvTickSum[MOST_FIGURES]){share->ticks, share->imbalance});
  }
  if (shares->len == 0)
    lv_table_add_note(table, "%s",
                      _("The critical path does not pass through these rows in this range."));
  else if (waits->graph->n_stops == 0)
    lv_table_add_note(table, "%s",
                      _("The trace does not tell who waits for whom, so this is just the thread "
                        "that ends last."));
  else
    note_uncovered_time(table, lv_critical_path_get(trace, NULL, NULL));
  lv_wait_states_add_notes(waits, table);
  return table;
}

const LvAnalysis lv_causes_analysis = {
    .name = "causes",
    .summary = N_("List the work that made other ranks and threads wait"),
    .options = (const LvOption *const[]){&lv_causes_by, NULL},
    .corrects_clocks = true,
    .run = list_causes,
};

const LvAnalysis lv_critical_path_analysis = {
    .name = "critical-path",
    .summary = N_("List the work that decides how long the run takes"),
    .options = (const LvOption *const[]){&lv_critical_path_by, NULL},
    .corrects_clocks = true,
    .run = list_critical_path,
};
