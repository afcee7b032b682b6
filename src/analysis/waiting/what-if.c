#include "analysis/waiting/what-if.h"

#include <glib/gi18n-lib.h>

#include "analysis/waiting/prediction.h"
#include "analysis/waiting/wait-states.h"

enum {
  COLUMN_METRIC,
  COLUMN_MEASURED,
  COLUMN_PREDICTED,
  N_COLUMNS,
};

const LvOption *const lv_what_if_options[] = {&lv_what_if_balance,
                                              &lv_what_if_scale,
                                              &lv_what_if_remove,
                                              &lv_what_if_drop_messages,
                                              &lv_what_if_ideal_network,
                                              &lv_what_if_on,
                                              NULL};

bool lv_what_if_has_change(LvOptionValues options) {
  for (LvOptionList option = lv_what_if_options; *option != NULL; option++) {
    if (*option != &lv_what_if_on && lv_option_text(*option, options) != NULL)
      return true;
  }
  return false;
}

bool lv_what_if_predict(LvTrace *trace, LvOptionValues options, LvTime *duration,
                        GCancellable *cancellable, GError **error) {
  g_autoptr(LvPrediction) prediction = lv_prediction_new(trace, NULL, options, cancellable, error);
  if (prediction != NULL)
    *duration = prediction->end - trace->info.start;
  return prediction != NULL;
}

LvTrace *lv_what_if_make_trace(LvTrace *trace, LvOptionValues options, GCancellable *cancellable,
                               GError **error) {
  g_autoptr(LvPrediction) prediction = lv_prediction_new(trace, NULL, options, cancellable, error);
  return prediction != NULL ? lv_prediction_make_trace(prediction, cancellable, error) : NULL;
}

char *lv_what_if_dup_verdict(const LvTable *table) {
  const LvTickSum measured = lv_table_cell(table, 0, COLUMN_MEASURED).ticks;
  const LvTickSum predicted = lv_table_cell(table, 0, COLUMN_PREDICTED).ticks;
  if (predicted == measured || measured == 0)
    return g_strdup(_("The run would take just as long."));
  const LvTickSum difference = predicted < measured ? measured - predicted : predicted - measured;
  g_autofree char *time = lv_format_duration(table->trace, difference);
  g_autofree char *share = lv_format_ratio((double)difference / (double)measured);
  return predicted < measured
             ? g_strdup_printf(_("This would save %s, or %s of the run."), time, share)
             : g_strdup_printf(_("This would add %s, or %s of the run."), time, share);
}

static void add_row(LvTable *table, const LvTerm *metric, LvTickSum measured, LvTickSum predicted) {
  const LvCell cells[N_COLUMNS] = {{.term = metric}, {.ticks = measured}, {.ticks = predicted}};
  lv_table_add_row(table, cells, LV_NO_ORIGIN);
}

static LvTable *run(const LvRequest *request, GError **error) {
  static const LvTerm duration = {"duration", N_("Duration")};
  static const LvTableColumn columns[N_COLUMNS] = {
      {"metric", N_("Metric"), LV_CELL_TERM},
      {"measured", N_("Measured"), LV_CELL_DURATION},
      {"predicted", N_("Predicted"), LV_CELL_DURATION},
  };
  LvTrace *trace = request->trace;
  g_autoptr(LvPrediction) prediction =
      lv_prediction_new(trace, request->scope, request->options, request->cancellable, error);
  if (prediction == NULL)
    return NULL;
  const LvWaitStates *measured = lv_wait_states_get(trace, request->cancellable, error);
  if (measured == NULL)
    return NULL;
  g_autoptr(LvWaitStates) predicted =
      lv_prediction_find_waits(prediction, request->cancellable, error);
  if (predicted == NULL)
    return NULL;

  LvTable *table = lv_table_new(trace, columns, N_COLUMNS);
  add_row(table, &duration, trace->info.end - trace->info.start,
          prediction->end - trace->info.start);
  for (LvWaitKind kind = 0; kind < LV_N_WAIT_KINDS; kind++) {
    if (lv_wait_kind_counts(kind))
      add_row(table, &lv_wait_terms[kind],
              measured->is_unknown[kind] ? LV_UNKNOWN_TICKS : measured->ticks[kind],
              measured->is_unknown[kind] ? LV_UNKNOWN_TICKS : predicted->ticks[kind]);
  }
  if (!lv_what_if_has_change(request->options))
    lv_table_add_note(table, _("Choose a change to see how long the run would take with it."));
  lv_prediction_add_notes(prediction, table);
  lv_wait_states_add_notes(measured, table);
  return table;
}

const LvAnalysis lv_what_if_analysis = {
    .name = "whatif",
    .summary = N_("Predict the duration and the waits of a run after a change"),
    .options = lv_what_if_options,
    .corrects_clocks = true,
    .run = run,
};
