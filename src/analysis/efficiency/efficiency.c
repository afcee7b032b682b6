#include "analysis/efficiency/efficiency.h"

#include <glib/gi18n.h>

#include "analysis/efficiency/efficiency-tables.h"
#include "analysis/run-names.h"
#include "analysis/usage.h"

enum {
  MODEL_MULTIPLICATIVE,
  MODEL_ADDITIVE
};

enum {
  SCALING_STRONG,
  SCALING_WEAK
};

static bool has_teams(const LvUseful *useful) {
  return useful->n_threads > useful->n_ranks;
}

static void list_metrics(LvEfficiency *efficiency, bool is_additive) {
  LvPopConditions conditions = is_additive ? LV_POP_ADDITIVE : LV_POP_MULTIPLICATIVE;
  conditions |= efficiency->n_runs > 1 ? LV_POP_SEVERAL_RUNS : 0;
  bool has_any = false;
  for (size_t i = 0; i < efficiency->n_runs; i++) {
    const LvRunTimes *times = &efficiency->runs[i].times;
    has_any |= lv_run_times_exist(times);
    conditions |= times->useful->has_mpi ? LV_POP_MPI : 0;
    if (has_teams(times->useful)) {
      conditions |= times->useful->has_mpi ? LV_POP_HYBRID : 0;
      conditions |= times->regions.by_rank != NULL ? LV_POP_REGIONS : 0;
    }
  }
  efficiency->conditions = conditions;
  for (LvPopMetric metric = 0; metric < LV_N_POP_METRICS && has_any; metric++) {
    if ((lv_pop_definitions[metric].conditions & ~conditions) == 0)
      efficiency->metrics[efficiency->n_metrics++] = metric;
  }
}

LvEfficiency *lv_efficiency_new(const LvRequest *request, GError **error) {
  const LvOptionValues options = request->options;
  if (request->n_others > 0 &&
      lv_option_choice(&lv_efficiency_by, options) != LV_EFFICIENCY_BY_METRIC) {
    lv_usage_error(error, _("--by %s takes one trace."),
                   lv_option_text(&lv_efficiency_by, options));
    return NULL;
  }
  g_autoptr(LvEfficiency) efficiency = g_new(LvEfficiency, 1);
  *efficiency = (LvEfficiency){
      .runs = g_new0(LvEfficiencyRun, 1 + request->n_others),
      .n_runs = 1 + request->n_others,
      .is_weak = lv_option_choice(&lv_efficiency_scaling, options) == SCALING_WEAK,
      .is_init_to_finalize = lv_option_text(&lv_efficiency_init_to_finalize, options) != NULL,
      .traces = g_ptr_array_new_with_free_func((GDestroyNotify)lv_trace_unref)};

  LvRunFlags flags = (request->n_others > 0 ? LV_RUN_COUNTS : 0) |
                     (efficiency->is_init_to_finalize ? LV_RUN_INIT_TO_FINALIZE : 0);
  for (size_t i = 0; i < efficiency->n_runs; i++) {
    const LvRun run = lv_request_run(request, i);
    g_ptr_array_add(efficiency->traces, lv_trace_ref(run.trace));
    efficiency->runs[i].times.useful = lv_useful_new(run.trace, &run.scope);
    flags |= has_teams(efficiency->runs[i].times.useful) ? LV_RUN_THREAD_PARTS : 0;
  }
  for (size_t i = 0; i < efficiency->n_runs; i++) {
    LvEfficiencyRun *run = &efficiency->runs[i];
    const LvScope scope = lv_request_run(request, i).scope;
    lv_run_times_measure(&run->times, run->times.useful, &scope, flags, request->cancellable);
    if (lv_option_choice(&lv_efficiency_by, options) == LV_EFFICIENCY_BY_METRIC)
      lv_run_times_replay(&run->times, lv_request_run(request, i).trace, request->cancellable);
    run->values = lv_pop_evaluate(&run->times, &efficiency->runs[0].times, efficiency->is_weak);
  }
  if (g_cancellable_set_error_if_cancelled(request->cancellable, error))
    return NULL;
  g_auto(GStrv) names = lv_run_names_dup(request);
  for (size_t i = 0; i < efficiency->n_runs; i++)
    efficiency->runs[i].name = g_strdup(names[i]);
  efficiency->has_teams = flags & LV_RUN_THREAD_PARTS;
  list_metrics(efficiency, efficiency->has_teams &&
                               lv_option_choice(&lv_efficiency_model, options) == MODEL_ADDITIVE);
  return g_steal_pointer(&efficiency);
}

void lv_efficiency_free(LvEfficiency *efficiency) {
  for (size_t i = 0; i < efficiency->n_runs; i++) {
    g_free(efficiency->runs[i].name);
    lv_run_times_clear(&efficiency->runs[i].times);
  }
  g_free(efficiency->runs);
  g_ptr_array_unref(efficiency->traces);
  g_free(efficiency);
}

const char *lv_efficiency_variant(const LvEfficiency *efficiency) {
  if (efficiency->conditions & LV_POP_ADDITIVE)
    return _("Additive model: the losses add up.");
  return efficiency->conditions & LV_POP_HYBRID ? _("Multiplicative model: hybrid = MPI × OpenMP.")
                                                : NULL;
}

static LvTable *run(const LvRequest *request, GError **error) {
  g_autoptr(LvEfficiency) efficiency = lv_efficiency_new(request, error);
  return efficiency == NULL
             ? NULL
             : lv_efficiency_tabulate(efficiency, request->trace,
                                      lv_option_choice(&lv_efficiency_by, request->options));
}

const LvOption lv_efficiency_by =
    LV_OPTION_BY([LV_EFFICIENCY_BY_METRIC] = {"metric", N_("Metric")},
                 [LV_EFFICIENCY_BY_CONTAINER] = {"container", N_("Container")},
                 [LV_EFFICIENCY_BY_REGION] = {"region", N_("Parallel region")});

const LvOption lv_efficiency_model = {
    .name = "model",
    .title = N_("Model"),
    .summary = N_("How the efficiency of a run with threads is split"),
    .choices =
        (const LvTerm[]){
            [MODEL_MULTIPLICATIVE] = {"multiplicative", N_("Multiplicative")},
            [MODEL_ADDITIVE] = {"additive", N_("Additive")},
            {NULL, NULL},
        },
};

const LvOption lv_efficiency_scaling = {
    .name = "scaling",
    .title = N_("Scaling"),
    .summary = N_("Whether the problem keeps its size, or grows with the threads"),
    .choices =
        (const LvTerm[]){
            [SCALING_STRONG] = {"strong", N_("Strong scaling")},
            [SCALING_WEAK] = {"weak", N_("Weak scaling")},
            {NULL, NULL},
        },
};

const LvOption lv_efficiency_init_to_finalize = {
    .name = "init-to-finalize",
    .title = N_("Init to Finalize"),
    .summary = N_("Only the time between MPI_Init and MPI_Finalize"),
    .kind = LV_OPTION_FLAG,
};

const LvAnalysis lv_efficiency_analysis = {
    .name = "efficiency",
    .summary = N_("Give the POP efficiencies of a run, or the scaling of several"),
    .options = (const LvOption *const[]){&lv_efficiency_by, &lv_efficiency_init_to_finalize,
                                         &lv_efficiency_model, &lv_efficiency_scaling, NULL},
    .takes_others = true,
    .run = run,
};
