#include "analysis/waiting/clock-choice.h"

#include <glib/gi18n-lib.h>

#include "analysis/waiting/clocks.h"

LvTrace *lv_clocks_choose(LvTrace *trace, LvClockChoice choice, bool corrects_by_default,
                          char **note, GCancellable *cancellable, GError **error) {
  *note = NULL;
  if (!corrects_by_default && choice != LV_CLOCKS_CORRECTED)
    return trace;
  const char *derivation = lv_trace_property(trace, "derivation");
  if (derivation != NULL) {
    if (g_str_equal(derivation, "corrected"))
      *note = g_strdup(_("The times are corrected, since the clocks disagree."));
    return trace;
  }
  const LvClocks *clocks = lv_clocks_get(trace, cancellable, error);
  if (clocks == NULL)
    return NULL;
  const bool corrects = choice != LV_CLOCKS_RECORDED && clocks->corrected != NULL;
  *note = lv_clocks_dup_note(clocks, corrects);
  return corrects ? clocks->corrected : trace;
}

static LvScope follow_scope(const LvScope *scope, const LvTrace *was, const LvTrace *becomes) {
  LvScope followed = lv_scope_copy(scope, was);
  if (was == becomes)
    return followed;
  if (scope->from <= was->info.start && scope->to > was->info.start)
    followed.from = MIN(becomes->info.start, scope->to);
  if (scope->to >= was->info.end && scope->from < was->info.end)
    followed.to = MAX(becomes->info.end, followed.from);
  return followed;
}

static bool add_run(LvTimedRequest *timed, LvTrace *trace, const LvScope *scope,
                    bool corrects_clocks, GError **error) {
  const LvRequest *request = &timed->request;
  g_autofree char *note = NULL;
  LvTrace *chosen =
      lv_clocks_choose(trace, request->clocks, corrects_clocks, &note, request->cancellable, error);
  if (chosen == NULL)
    return false;
  timed->runs[timed->n_runs++] = (LvRun){chosen, follow_scope(scope, trace, chosen)};
  if (note != NULL && request->n_others > 0)
    g_ptr_array_add(timed->notes, g_strdup_printf(_("%s: %s"), trace->file_text, note));
  else if (note != NULL)
    g_ptr_array_add(timed->notes, g_steal_pointer(&note));
  return true;
}

bool lv_timed_request_init(LvTimedRequest *timed, const LvRequest *request, bool corrects_clocks,
                           GError **error) {
  timed->request = *request;
  timed->notes = g_ptr_array_new_with_free_func(g_free);
  if (request->recorded != NULL)
    return true;
  timed->runs = g_new(LvRun, 1 + request->n_others);
  if (!add_run(timed, request->trace, request->scope, corrects_clocks, error))
    return false;
  for (size_t i = 0; i < request->n_others; i++) {
    if (!add_run(timed, request->others[i].trace, &request->others[i].scope, corrects_clocks,
                 error))
      return false;
  }
  timed->request.recorded = request->trace;
  timed->request.trace = timed->runs[0].trace;
  timed->request.scope = &timed->runs[0].scope;
  timed->request.others = timed->runs + 1;
  return true;
}

void lv_timed_request_add_notes(const LvTimedRequest *timed, LvTable *table) {
  /* The first note of an empty table says why it is empty. */
  if (table->n_rows == 0 && table->notes->len == 0)
    return;
  lv_table_add_notes(table, timed->notes);
}

void lv_timed_request_clear(LvTimedRequest *timed) {
  for (size_t i = 0; i < timed->n_runs; i++)
    lv_scope_clear(&timed->runs[i].scope);
  g_free(timed->runs);
  g_clear_pointer(&timed->notes, g_ptr_array_unref);
}

LvTable *lv_analysis_run(const LvAnalysis *analysis, const LvRequest *request, GError **error) {
  g_auto(LvTimedRequest) timed = {0};
  if (!lv_timed_request_init(&timed, request, analysis->corrects_clocks, error))
    return NULL;
  LvTable *table = analysis->run(&timed.request, error);
  if (table != NULL)
    lv_timed_request_add_notes(&timed, table);
  return table;
}
