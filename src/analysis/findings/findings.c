#include "analysis/findings/findings.h"

#include <glib/gi18n-lib.h>

#include "analysis/findings/detectors.h"
#include "analysis/waiting/clock-choice.h"
#include "model/headway.h"

/* Of the time; the detectors take the rest. */
#define MEASURING_SHARE 0.7

const LvTerm lv_finding_terms[LV_N_FINDING_KINDS] = {
    [LV_FINDING_CLOCKS] = {"clocks", N_("Clocks")},
    [LV_FINDING_OVERHEAD] = {"overhead", N_("Tracer overhead")},
    [LV_FINDING_IO] = {"io", N_("I/O")},
    [LV_FINDING_STARTUP] = {"startup", N_("Start and end")},
    [LV_FINDING_CAUSE] = {"cause", N_("Cause of waiting")},
    [LV_FINDING_IMBALANCE] = {"imbalance", N_("Imbalance")},
    [LV_FINDING_DEPENDENCIES] = {"dependencies", N_("Dependencies")},
    [LV_FINDING_UNKNOWN_WAITS] = {"unknown_waits", N_("Unknown waits")},
    [LV_FINDING_SMALL_MESSAGES] = {"small_messages", N_("Small messages")},
    [LV_FINDING_TRANSFER] = {"transfer", N_("Transfer")},
    [LV_FINDING_SERIAL] = {"serial", N_("Serial sections")},
    [LV_FINDING_IDLE] = {"idle", N_("Idle threads")},
    [LV_FINDING_RUNTIME] = {"runtime", N_("Time in runtimes")},
};

static const LvTableColumn columns[] = {
    {"kind", N_("Kind"), LV_CELL_TERM},
    {"time", N_("At stake"), LV_CELL_DURATION},
    {"summary", N_("Summary"), LV_CELL_TEXT},
};

static void (*const detectors[])(LvInquiry *inquiry) = {
    lv_detect_bad_clocks,      lv_detect_overhead,     lv_detect_io,
    lv_detect_startup,         lv_detect_imbalance,    lv_detect_communication,
    lv_detect_serial_sections, lv_detect_idle_threads, lv_detect_runtimes,
};

static void clear_finding(void *data) {
  LvFinding *finding = data;
  g_free(finding->summary);
  g_strfreev(finding->options);
}

static int compare_findings(const void *first, const void *second) {
  const LvFinding *a = first;
  const LvFinding *b = second;
  return a->ticks != b->ticks ? LV_COMPARE(b->ticks, a->ticks) : LV_COMPARE(a->kind, b->kind);
}

static void add_note(LvFindings *findings, const char *note) {
  g_ptr_array_add(findings->notes, g_strdup(note));
}

static void add_notes(const LvInquiry *inquiry) {
  LvFindings *findings = inquiry->findings;
  if (!inquiry->waits) {
    add_note(findings, _("The trace has no threads with states, so nothing could be checked."));
    return;
  }
  if (findings->list->len == 0)
    add_note(findings, _("Nothing stands out."));
  add_note(findings,
           _("Checked as far as the trace records them: waiting and its causes, "
             "imbalance, transfers, small messages, I/O, serial sections, idle threads, runtimes, "
             "the start and end of MPI, tracer overhead and clocks."));
  if (!inquiry->times.useful->tells_waiting && inquiry->times.useful->n_threads > 1)
    add_note(findings,
             _("No state of this trace is known to be waiting, so lost time may go unseen."));
  g_autoptr(LvTable) limits = lv_table_new(inquiry->trace, columns, G_N_ELEMENTS(columns));
  lv_wait_states_add_notes(inquiry->waits, limits);
  for (guint i = 0; i < limits->notes->len; i++)
    add_note(findings, limits->notes->pdata[i]);
}

/* `trace` is `recorded`, or that with corrected times. */
static LvFindings *find(LvTrace *trace, LvTrace *recorded, GCancellable *cancellable,
                        GError **error) {
  const LvClocks *clocks = lv_clocks_get(recorded, cancellable, error);
  if (!clocks)
    return NULL;
  LvFindings *findings = g_new(LvFindings, 1);
  *findings = (LvFindings){.list = g_array_new(FALSE, FALSE, sizeof(LvFinding)),
                           .notes = g_ptr_array_new_with_free_func(g_free),
                           .duration = trace->info.end - trace->info.start};
  g_array_set_clear_func(findings->list, clear_finding);
  g_auto(LvInquiry) inquiry = {.trace = trace,
                               .whole = lv_scope_whole(trace),
                               .duration = findings->duration,
                               .recorded = recorded,
                               .clocks = clocks,
                               .cancellable = cancellable,
                               .findings = findings};
  if (!lv_inquiry_measure(&inquiry, error))
    return NULL;
  const size_t n_detectors = G_N_ELEMENTS(detectors);
  for (size_t i = 0; i < n_detectors && inquiry.waits; i++) {
    lv_phases_end_at(cancellable, MEASURING_SHARE + (1 - MEASURING_SHARE) * (double)(i + 1) /
                                                        (double)n_detectors);
    if (!g_cancellable_is_cancelled(cancellable))
      detectors[i](&inquiry);
  }
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;
  g_array_sort(findings->list, compare_findings);
  add_notes(&inquiry);
  return g_steal_pointer(&inquiry.findings);
}

LvFindings *lv_findings_new(LvTrace *trace, GCancellable *cancellable, GError **error) {
  g_autofree char *note = NULL;
  lv_phases_end_at(cancellable, MEASURING_SHARE);
  LvTrace *chosen = lv_clocks_choose(trace, LV_CLOCKS_DEFAULT, true, &note, cancellable, error);
  LvFindings *findings = chosen ? find(chosen, trace, cancellable, error) : NULL;
  if (findings && note)
    add_note(findings, note);
  return findings;
}

void lv_findings_free(LvFindings *findings) {
  g_array_unref(findings->list);
  g_ptr_array_unref(findings->notes);
  g_free(findings);
}

static LvTable *run(const LvRequest *request, GError **error) {
  LvTrace *trace = request->trace;
  g_autoptr(LvFindings) findings =
      find(trace, request->recorded ? request->recorded : trace, request->cancellable, error);
  if (!findings)
    return NULL;
  LvTable *table = lv_table_new(trace, columns, G_N_ELEMENTS(columns));
  for (guint i = 0; i < findings->list->len; i++) {
    const LvFinding *finding = &g_array_index(findings->list, LvFinding, i);
    const LvCell cells[] = {{.term = &lv_finding_terms[finding->kind]},
                            {.ticks = finding->ticks},
                            {.text = finding->summary}};
    lv_table_add_row(table, cells, finding->origin);
  }
  lv_table_add_notes(table, findings->notes);
  const LvScope *scope = request->scope;
  if (scope->containers || scope->type_name != LV_NONE || !lv_scope_has_whole_range(scope, trace))
    lv_table_add_note(table, "%s", _("Findings are always about the whole run."));
  return table;
}

const LvAnalysis lv_findings_analysis = {
    .name = "findings",
    .summary = N_("Say what stands out, and how much time is at stake"),
    .corrects_clocks = true,
    .writes_sentences = true,
    .run = run,
};
