#include "analysis/counters/counter-notes.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_DISAGREEMENT 0.05

static void note_disagreement(LvTable *table, const LvCounterReport *report) {
  guint n_above = 0;
  double most = 0;
  for (guint i = 0; i < report->rows->len; i++) {
    const LvCounterRow *row = report->rows->pdata[i];
    n_above += row->disagreement > MAX_DISAGREEMENT;
    most = fmax(most, row->disagreement);
  }
  g_autofree char *shown = lv_format_ratio(most);
  if (n_above > 0)
    lv_table_add_note(
        table,
        ngettext("The runs disagree by more than 5 percent in %u place, by up to %s. "
                 "Values from several runs are unsure there.",
                 "The runs disagree by more than 5 percent in %u places, by up to %s. "
                 "Values from several runs are unsure there.",
                 n_above),
        n_above, shown);
}

static void note_runs(LvTable *table, const LvCounterReport *report) {
  const guint n_runs = report->traces->len;
  g_autoptr(GString) names = g_string_new(NULL);
  for (guint run = 0; run < n_runs; run++) {
    const LvTrace *trace = report->traces->pdata[run];
    g_string_append_printf(names, "%s%u = %s", run > 0 ? ", " : "", run + 1, trace->file_text);
  }
  lv_table_add_note(table, _("The runs are %s. Times are those of the first that has the row."),
                    names->str);
  guint n_partial = 0;
  for (guint i = 0; i < report->rows->len; i++) {
    const uint32_t runs = ((LvCounterRow *)report->rows->pdata[i])->runs;
    n_partial += runs != 0 && runs != UINT32_MAX >> (LV_MAX_JOINED_RUNS - n_runs);
  }
  if (n_partial > 0)
    lv_table_add_note(table,
                      ngettext("%u place was measured in only some of the runs.",
                               "%u places were measured in only some of the runs.", n_partial),
                      n_partial);
}

bool lv_counter_report_estimates(const LvCounterReport *report, guint metric) {
  if (((LvMetric *)report->metrics->pdata[metric])->n_counters < 2)
    return false;
  for (guint i = 0; i < report->rows->len; i++)
    if (((LvCounterRow *)report->rows->pdata[i])->values[metric].is_estimate)
      return true;
  return false;
}

static void note_estimates(LvTable *table, const LvCounterReport *report) {
  g_autoptr(GString) names = g_string_new(NULL);
  for (guint i = 0; i < report->metrics->len; i++)
    if (lv_counter_report_estimates(report, i))
      g_string_append_printf(names, "%s%s", names->len > 0 ? ", " : "",
                             ((LvMetric *)report->metrics->pdata[i])->name);
  if (names->len > 0)
    lv_table_add_note(table,
                      _("These are estimates where their counters were not measured together: %s."),
                      names->str);
}

static void note_metric(LvTable *table, const LvCounterReport *report, guint index) {
  const LvMetric *metric = report->metrics->pdata[index];
  bool has_data = false;
  bool exceeds = false;
  for (guint i = 0; i < report->rows->len && (!has_data || metric->unit == LV_CELL_RATIO); i++) {
    const LvMetricValue value = ((LvCounterRow *)report->rows->pdata[i])->values[index];
    has_data |= value.ticks > 0 || !isnan(value.amount);
    exceeds |= metric->unit == LV_CELL_RATIO && value.amount > 1 && !value.is_estimate;
  }
  g_autofree char *equation = lv_metric_dup_equation(metric);
  if (lv_metric_find_lack(metric))
    lv_table_add_note(table, _("%s has no data, since the trace has no counter “%s”."),
                      metric->name, lv_metric_find_lack(metric));
  else if (!has_data && metric->n_counters > 1 && report->rows->len > 0)
    lv_table_add_note(table, _("%s has no data, since its counters were not measured together."),
                      equation);
  else if (exceeds)
    lv_table_add_note(table,
                      _("%s is above 1 in places: on this processor, the first counter also counts "
                        "events that the second does not."),
                      equation);
}

void lv_counter_report_note(const LvCounterReport *report, LvTable *table) {
  if (report->traces->len > 1) {
    note_disagreement(table, report);
    note_runs(table, report);
  }
  note_estimates(table, report);
  const GPtrArray *metrics = report->metrics;
  bool has_counters = false;
  for (guint i = 0; i < metrics->len; i++) {
    has_counters |= !lv_metric_find_lack(metrics->pdata[i]);
    note_metric(table, report, i);
  }
  if (report->rows->len == 0)
    lv_table_add_note(table, "%s",
                      has_counters ? _("No counter was measured in this part of the trace.")
                                   : _("The trace has no counters that count, such as PAPI’s."));
  g_autofree char *impossible = g_strjoinv(", ", (char **)report->impossible->pdata);
  if (report->impossible->len > 0)
    lv_table_add_note(table,
                      _("These counters have impossibly large readings, which are left out, and "
                        "their other readings may be wrong too: %s."),
                      impossible);
}
