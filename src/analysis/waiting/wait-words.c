/* What wait-states.h has to say to people. */
#include <glib/gi18n-lib.h>

#include "analysis/waiting/wait-states.h"

const LvTerm lv_wait_terms[LV_N_WAIT_KINDS] = {
    [LV_WAIT_NONE] = {"none", N_("No wait")},
    [LV_WAIT_LATE_SENDER] = {"late_sender", N_("Late sender")},
    [LV_WAIT_LATE_RECEIVER] = {"late_receiver", N_("Late receiver")},
    [LV_WAIT_BARRIER] = {"wait_barrier", N_("Wait at barrier")},
    [LV_WAIT_NXN] = {"wait_nxn", N_("Wait at N×N")},
    [LV_WAIT_LATE_BROADCAST] = {"late_broadcast", N_("Late broadcast")},
    [LV_WAIT_EARLY_REDUCE] = {"early_reduce", N_("Early reduce")},
    [LV_WAIT_EARLY_SCAN] = {"early_scan", N_("Early scan")},
    [LV_WAIT_OMP_BARRIER] = {"omp_barrier", N_("OpenMP barrier")},
    [LV_WAIT_INIT] = {"wait_init", N_("Wait at start-up")},
    [LV_WAIT_FINALIZE] = {"wait_finalize", N_("Wait at shutdown")},
};

const char *lv_wait_kind_explain(LvWaitKind kind) {
  static const char *const sentences[LV_N_WAIT_KINDS] = {
      [LV_WAIT_LATE_SENDER] = N_("A receive waited for a message that had not been sent yet."),
      [LV_WAIT_LATE_RECEIVER] = N_("A send was held up until the receiver asked for the message."),
      [LV_WAIT_BARRIER] = N_("A rank waited at a barrier for the last one to arrive."),
      [LV_WAIT_NXN] = N_("A rank waited for the last one to join an exchange among all, such as "
                         "MPI_Allreduce."),
      [LV_WAIT_LATE_BROADCAST] = N_("A rank waited for the root to begin a broadcast or scatter."),
      [LV_WAIT_EARLY_REDUCE] = N_("The root of a reduction or gather waited for the last rank."),
      [LV_WAIT_EARLY_SCAN] = N_("A rank waited in a scan for the ranks before it."),
      [LV_WAIT_OMP_BARRIER] = N_("A thread waited at a barrier for the last of its team."),
      [LV_WAIT_INIT] = N_("A rank waited in MPI_Init for the last one to start."),
      [LV_WAIT_FINALIZE] = N_("A rank waited in MPI_Finalize for the last one to finish."),
  };
  return sentences[kind] == NULL ? "" : _(sentences[kind]);
}

/* Or NULL, if none is flagged. */
static char *dup_kind_names(const bool *is_flagged) {
  GString *names = g_string_new(NULL);
  for (unsigned kind = 0; kind < LV_N_WAIT_KINDS; kind++)
    if (is_flagged[kind])
      g_string_append_printf(names, "%s%s", names->len > 0 ? ", " : "",
                             _(lv_wait_terms[kind].label));
  return g_string_free(names, names->len == 0);
}

static bool has_inferred_collectives(const LvGraph *graph) {
  for (uint32_t i = 0; i < graph->n_meetings; i++)
    if (graph->meetings[i].is_inferred && graph->meetings[i].kind <= LV_MEETING_SCAN)
      return true;
  return false;
}

void lv_wait_states_add_notes(const LvWaitStates *waits, LvTable *table) {
  static const char *const gaps[LV_N_GAPS] = {
      [LV_GAP_RECEIVES] = N_("Receiving calls for which the trace records no message"),
      [LV_GAP_POSTS] = N_("Messages for which the trace does not tell when the receive was posted "
                          "or the send completed"),
      [LV_GAP_COMMUNICATORS] = N_("Collective calls whose partners the trace does not tell"),
      [LV_GAP_ROOTS] = N_("Collective calls whose root the trace does not tell"),
      [LV_GAP_TEAMS] = N_("OpenMP barriers whose team the trace does not tell"),
  };
  const LvGraph *graph = waits->graph;
  g_autofree char *unknown = dup_kind_names(waits->is_unknown);
  g_autofree char *partial = dup_kind_names(waits->is_partial);
  if (unknown != NULL)
    lv_table_add_note(table, _("These waits are unknown: %s."), unknown);
  if (partial != NULL)
    lv_table_add_note(table, _("These waits may be longer than shown: %s."), partial);
  for (unsigned gap = 0; gap < LV_N_GAPS && (unknown != NULL || partial != NULL); gap++)
    if (graph->gaps[gap] > 0)
      lv_table_add_count_note(table, _(gaps[gap]), graph->gaps[gap]);
  if (waits->n_receives_in_no_call > 0)
    lv_table_add_count_note(table, _("Messages that arrive outside any call"),
                            waits->n_receives_in_no_call);
  if (waits->lacks_barriers)
    lv_table_add_note(table, _("The trace records teams of threads, but not their barriers."));
  if (graph->n_inferred_requests > 0)
    lv_table_add_note(table, _("The trace does not record requests, so non-blocking calls were "
                               "matched with their messages by order."));
  if (has_inferred_collectives(graph))
    lv_table_add_note(table, _("The trace does not record which collective calls belong together, "
                               "so they were matched by name and order."));
}
