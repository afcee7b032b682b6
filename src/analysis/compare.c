#include "analysis/compare.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/counters/counters.h"
#include "analysis/efficiency/efficiency.h"
#include "analysis/io/io.h"
#include "analysis/profile.h"
#include "analysis/run-names.h"
#include "analysis/tables/table-join.h"
#include "analysis/useful.h"
#include "analysis/waiting/clock-choice.h"
#include "analysis/waiting/waits.h"

/* clang-format off */
#define CALLS {"calls", {N_("Calls A"), N_("Calls B")}, true}
#define EXCLUSIVE {"exclusive", {N_("Exclusive A"), N_("Exclusive B")}, true}
#define TIME {"time", {N_("Time A"), N_("Time B")}, true}
#define COUNT {"count", {N_("Count A"), N_("Count B")}, true}
#define BYTES {"bytes", {N_("Bytes A"), N_("Bytes B")}, false}
#define BANDWIDTH {"bandwidth", {N_("Bandwidth A"), N_("Bandwidth B")}, false}
#define VALUE {"value", {N_("Value A"), N_("Value B")}, false}

/* Whose tables are joined. */
static const struct {
  const LvAnalysis *analysis;
  const char *by;
  LvJoinPlan plan;
} sources[] = {
    [LV_COMPARE_BY_STATE] = {&lv_profile_analysis, "state",
        {{"type", "state"}, {CALLS, EXCLUSIVE}, 1, .is_complete = true}},
    [LV_COMPARE_BY_CONTAINER] = {&lv_profile_analysis, "container",
        {{"type", "state", "container"}, {CALLS, EXCLUSIVE}, 1, .is_complete = true}},
    [LV_COMPARE_BY_PATH] = {&lv_profile_analysis, "path",
        {{"type", "state", "path"}, {CALLS, EXCLUSIVE}, 1, .is_complete = true}},
    [LV_COMPARE_BY_WAITS] = {&lv_waits_analysis, "kind",
        {{"kind"}, {COUNT, TIME}, 1, .ignores_types = true}},
    [LV_COMPARE_BY_COUNTERS] = {&lv_counters_analysis, "state",
        {{"type", "state", "metric"}, {VALUE}, 0, .keeps_order = true}},
    [LV_COMPARE_BY_IO] = {&lv_io_analysis, "operation",
        {{"operation"}, {CALLS, TIME, BYTES, BANDWIDTH}, 1, .ignores_types = true}},
    [LV_COMPARE_BY_EFFICIENCY] = {&lv_efficiency_analysis, "metric",
        {{"metric"}, {VALUE}, 0, .keeps_order = true}},
};
/* clang-format on */

static double seconds_of(const LvRequest *request, size_t index) {
  const LvRun run = lv_request_run(request, index);
  return lv_trace_seconds(run.trace, run.scope.to - run.scope.from);
}

static char *dup_gain(double before, double after) {
  if (before == after)
    return g_strdup(_("just as long"));
  g_autofree char *time = lv_format_seconds(fabs(after - before));
  g_autofree char *share = lv_format_ratio(fabs(after - before) / before);
  g_autofree char *size = before > 0 ? g_strdup_printf("%s (%s)", time, share) : g_strdup(time);
  /* Translators: how long a run takes against another, as in “195 ms (31.2%) less”. */
  return after < before ? g_strdup_printf(_("%s less"), size)
                        : g_strdup_printf(_("%s longer"), size);
}

static bool is_whole(const LvRequest *request, size_t index) {
  const LvRun run = lv_request_run(request, index);
  return run.scope.from <= run.trace->info.start && run.scope.to >= run.trace->info.end;
}

GStrv lv_compare_dup_verdicts(const LvRequest *request) {
  GStrv verdicts = g_new0(char *, request->n_others + 1);
  g_autofree char *before = lv_format_seconds(seconds_of(request, 0));
  for (size_t i = 1; i <= request->n_others; i++) {
    g_autofree char *after = lv_format_seconds(seconds_of(request, i));
    g_autofree char *gain = dup_gain(seconds_of(request, 0), seconds_of(request, i));
    if (is_whole(request, 0) && is_whole(request, i))
      verdicts[i - 1] = g_strdup_printf(_("From %s to %s: %s"), before, after, gain);
    else if (g_str_equal(before, after))
      verdicts[i - 1] = g_strdup_printf(_("A range of %s in each run"), before);
    else
      verdicts[i - 1] =
          g_strdup_printf(_("In the chosen ranges, from %s to %s: %s"), before, after, gain);
  }
  return verdicts;
}

static uint32_t count_threads(const LvRequest *request, size_t index) {
  const LvRun run = lv_request_run(request, index);
  g_autoptr(LvUseful) useful = lv_useful_new(run.trace, &run.scope);
  return useful->n_threads;
}

static void note_sizes(LvTable *table, const LvRequest *request, const LvJoinPart *parts) {
  const uint32_t n_first = count_threads(request, 0);
  for (size_t i = 1; i <= request->n_others; i++) {
    const uint32_t n_threads = count_threads(request, i);
    if (n_threads == n_first)
      continue;
    g_autofree char *before = lv_format_seconds(seconds_of(request, 0));
    g_autofree char *after = lv_format_seconds(seconds_of(request, i));
    lv_table_add_note(table,
                      _("The runs differ in size, and times are summed over their threads: “%s” "
                        "has %u and takes %s, “%s” has %u and takes %s."),
                      parts[0].name, n_first, before, parts[i].name, n_threads, after);
  }
}

static bool has_note(const LvTable *table, const char *note) {
  return g_ptr_array_find_with_equal_func(table->notes, note, g_str_equal, NULL);
}

/* A note that holds for all runs comes once, and any other with its run's name. */
static void pass_on_notes(LvTable *table, const LvJoinPart *parts, size_t n_parts) {
  for (size_t run = 0; run < n_parts; run++) {
    for (guint i = 0; i < parts[run].table->notes->len; i++) {
      const char *note = parts[run].table->notes->pdata[i];
      bool is_common = true;
      for (size_t other = 0; other < n_parts; other++)
        is_common &= has_note(parts[other].table, note);
      if (!is_common)
        lv_table_add_note(table, _("%s: %s"), parts[run].name, note);
      else if (run == 0)
        lv_table_add_note(table, "%s", note);
    }
  }
}

/* Each analysis gets the clocks that it would choose by itself. */
static LvTable *analyse(const LvRequest *request, LvCompareGrouping grouping, size_t index,
                        GError **error) {
  g_auto(GStrv) options = lv_option_values_replace(
      request->options, lv_compare_by.name, (const char *const[]){sources[grouping].by, NULL});
  const LvRun run = lv_request_run(request, index);
  const LvRequest own = {.trace = run.trace,
                         .scope = &run.scope,
                         .options = (LvOptionValues)options,
                         .others = request->others,
                         .n_others = grouping == LV_COMPARE_BY_EFFICIENCY ? request->n_others : 0,
                         .cancellable = request->cancellable,
                         .clocks = request->clocks,
                         .recorded =
                             request->clocks == LV_CLOCKS_CORRECTED ? request->recorded : NULL};
  return lv_analysis_run(sources[grouping].analysis, &own, error);
}

LvTable *lv_compare_tabulate(const LvRequest *request, GError **error) {
  if (request->n_others == 0) {
    g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                        _("A comparison needs at least two traces."));
    return NULL;
  }
  const LvCompareGrouping grouping = lv_option_choice(&lv_compare_by, request->options);
  /* Efficiencies depend on the first run, so one table has each run's rows in turn. */
  const bool is_shared = grouping == LV_COMPARE_BY_EFFICIENCY;
  const size_t n_parts = 1 + request->n_others;
  g_auto(GStrv) names = lv_run_names_dup(request);
  g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func((GDestroyNotify)lv_table_free);
  g_autofree LvJoinPart *parts = g_new(LvJoinPart, n_parts);
  for (size_t i = 0; i < n_parts; i++) {
    LvTable *own =
        is_shared && i > 0 ? lv_table_ref(tables->pdata[0]) : analyse(request, grouping, i, error);
    if (own == NULL)
      return NULL;
    g_ptr_array_add(tables, own);
    const size_t n_rows = is_shared ? own->n_rows / n_parts : own->n_rows;
    parts[i] = (LvJoinPart){.name = names[i],
                            .table = own,
                            .trace = lv_request_run(request, i).trace,
                            .scope = i == 0 ? request->scope : &request->others[i - 1].scope,
                            .first_row = is_shared ? i * n_rows : 0,
                            .n_rows = n_rows};
  }
  LvTable *table = lv_table_join(&sources[grouping].plan, parts, n_parts, request->cancellable);
  if (table == NULL) {
    g_cancellable_set_error_if_cancelled(request->cancellable, error);
    return NULL;
  }
  pass_on_notes(table, parts, n_parts);
  if (table->n_rows == 0 && table->notes->len == 0)
    lv_table_add_note(table, "%s", _("The runs have no states to compare in this range."));
  if (table->n_rows > 0 && !is_shared)
    note_sizes(table, request, parts);
  return table;
}

static LvTable *run(const LvRequest *request, GError **error) {
  LvTable *table = lv_compare_tabulate(request, error);
  if (table == NULL || table->n_rows == 0)
    return table;
  g_auto(GStrv) names = lv_run_names_dup(request);
  g_auto(GStrv) verdicts = lv_compare_dup_verdicts(request);
  for (size_t i = 0; i < request->n_others; i++)
    lv_table_add_note(table, _("%s: %s"), names[i + 1], verdicts[i]);
  return table;
}

const LvOption lv_compare_by = {
    .name = "by",
    .title = N_("By"),
    .summary = N_("What each row stands for"),
    .choices =
        (const LvTerm[]){
            [LV_COMPARE_BY_STATE] = {"state", N_("State")},
            [LV_COMPARE_BY_CONTAINER] = {"container", N_("Container")},
            [LV_COMPARE_BY_PATH] = {"path", N_("Call path")},
            [LV_COMPARE_BY_WAITS] = {"waits", N_("Waits")},
            [LV_COMPARE_BY_COUNTERS] = {"counters", N_("Counters")},
            [LV_COMPARE_BY_IO] = {"io", N_("I/O")},
            [LV_COMPARE_BY_EFFICIENCY] = {"efficiency", N_("Efficiency")},
            {NULL, NULL},
        },
};

const LvAnalysis lv_compare_analysis = {
    .name = "compare",
    .summary = N_("List what changed from one run to another"),
    .options = (const LvOption *const[]){&lv_compare_by, &lv_counters_metric,
                                         &lv_efficiency_scaling, NULL},
    .takes_others = true,
    .run = run,
};
