#include "analysis/counters/counters.h"

#include <glib/gi18n.h>
#include <math.h>

#include "analysis/counters/counter-advice.h"
#include "analysis/counters/counter-notes.h"
#include "analysis/names.h"

#define MAX_OWN_COLUMNS 12

/* The columns of a table, and the cells of the row that is being made. */
typedef struct {
  LvTableColumn *columns;
  LvCell *cells;
  unsigned n_columns;
  char runs[sizeof "+32" * LV_MAX_JOINED_RUNS]; /* the text of that cell */
} Line;

static void put(Line *line, const char *id, const char *title, LvCellKind kind, LvCell cell) {
  line->columns[line->n_columns] = (LvTableColumn){id, title, kind};
  line->cells[line->n_columns++] = cell;
}

static void put_state(Line *line, const LvCounterReport *report, const LvCounterRow *row) {
  const LvTrace *trace = row->subject.trace;
  const LvId value = trace->paths[row->subject.path].value;
  if (report->grouping == LV_COUNTERS_BY_THREAD)
    return;
  put(line, "type", N_("Type"), LV_CELL_NAME, (LvCell){.id = row->subject.type});
  put(line, "state", N_("State"), LV_CELL_NAME,
      (LvCell){.id = value != LV_NONE ? trace->values[value].name : LV_EMPTY_STRING});
}

static void put_place(Line *line, const LvCounterReport *report, const LvCounterRow *row) {
  if (report->grouping == LV_COUNTERS_BY_PATH)
    put(line, "path", N_("Call path"), LV_CELL_CALL_PATH, (LvCell){.id = row->subject.path});
  else if (report->grouping != LV_COUNTERS_BY_STATE)
    put(line, "container", N_("Container"), LV_CELL_CONTAINER,
        (LvCell){.id = row->subject.own_container});
}

static const LvTerm *basis_of(LvMetricValue value) {
  static const LvTerm terms[] = {{"", N_("no data")},
                                 {"measured", N_("Measured")},
                                 {"scaled", N_("Scaled")},
                                 {"estimated", N_("Estimated")}};
  if (value.runs == 0)
    return &terms[0];
  return &terms[value.is_estimate ? 3 : 1 + (value.anchor != LV_ANCHOR_NONE)];
}

static void put_anchor(Line *line, const char *id, const char *title, LvAnchor anchor) {
  const char *other = anchor == LV_ANCHOR_TIME ? "time" : "";
  put(line, id, title, LV_CELL_TEXT,
      (LvCell){.text = anchor < LV_ANCHOR_TIME ? lv_anchor_counters[anchor] : other});
}

static void put_source(Line *line, const LvCounterReport *report, const LvCounterRow *row,
                       LvMetricValue value) {
  put(line, "basis", N_("Basis"), LV_CELL_TERM, (LvCell){.term = basis_of(value)});
  put_anchor(line, "anchor", N_("Scaled by"), value.anchor);
  if (report->traces->len == 1)
    return;
  char *end = line->runs;
  *end = '\0';
  for (guint run = 0; run < report->traces->len; run++)
    if (value.runs >> run & 1)
      end += g_snprintf(end, sizeof "+32", "%s%u", end > line->runs ? "+" : "", run + 1);
  put(line, "runs", N_("From runs"), LV_CELL_TEXT, (LvCell){.text = line->runs});
  put(line, "disagreement", N_("Disagreement"), LV_CELL_RATIO,
      (LvCell){.ratio = row->disagreement});
  put_anchor(line, "disagreement_in", N_("Disagreement in"), row->compared);
}

static bool has_sources(const LvCounterReport *report) {
  for (guint i = 0; i < report->metrics->len; i++)
    if (lv_counter_report_estimates(report, i))
      return true;
  return report->traces->len > 1;
}

/* For the columns alone. */
static LvCounterRow blank_row(const LvCounterReport *report) {
  return (LvCounterRow){.subject = {.trace = report->trace, .container_trace = report->trace}};
}

static void put_time(Line *line, LvTickSum ticks, bool has_data) {
  put(line, "time", N_("Measured time"), LV_CELL_DURATION,
      (LvCell){.ticks = has_data || ticks > 0 ? ticks : LV_NO_TICKS});
}

static LvCell value_cell(const LvMetric *metric, LvMetricValue value) {
  const double amount = (double)value.amount;
  return (LvCell){
      .quantity = {metric->unit == LV_CELL_COUNT ? rint(amount) : amount, metric->unit}};
}

static LvRowOrigin origin_of(const LvCounterReport *report, const LvCounterRow *row) {
  const LvCounterSubject *subject = &row->subject;
  LvRowOrigin origin = LV_NO_ORIGIN;
  if (subject->container_trace == report->trace)
    origin.container = subject->container;
  if (subject->trace != report->trace)
    return origin;
  origin.value = report->trace->paths[subject->path].value;
  if (report->grouping == LV_COUNTERS_BY_PATH && subject->path != LV_EMPTY_PATH)
    origin.path = subject->path;
  return origin;
}

static void add_notes(LvTable *table, const LvCounterReport *report, LvOptionValues options) {
  lv_counter_report_note(report, table);
  lv_counters_advise(table, report->metrics, report->counters,
                     lv_option_text(&lv_counters_advice, options) != NULL);
}

static void put_long_row(Line *line, const LvCounterReport *report, const LvCounterRow *row,
                         const LvMetric *metric, LvMetricValue value, bool with_source) {
  line->n_columns = 0;
  put_state(line, report, row);
  if (report->grouping == LV_COUNTERS_BY_THREAD)
    put_place(line, report, row);
  put(line, "metric", N_("Metric"), LV_CELL_TEXT, (LvCell){.text = metric->name});
  put(line, "value", N_("Value"), LV_CELL_QUANTITY, value_cell(metric, value));
  if (report->grouping != LV_COUNTERS_BY_THREAD)
    put_place(line, report, row);
  put_time(line, value.ticks, !isnan(value.amount));
  put(line, "formula", N_("Formula"), LV_CELL_TEXT, (LvCell){.text = metric->text});
  if (with_source)
    put_source(line, report, row, value);
}

static LvTable *tabulate_long(const LvCounterReport *report, LvOptionValues options) {
  LvTableColumn columns[MAX_OWN_COLUMNS];
  LvCell cells[MAX_OWN_COLUMNS];
  Line line = {.columns = columns, .cells = cells};
  const bool with_source = has_sources(report);
  const LvCounterRow blank = blank_row(report);
  put_long_row(&line, report, &blank, &(LvMetric){0}, (LvMetricValue){0}, with_source);
  LvTable *table = lv_table_new(report->trace, columns, line.n_columns);
  for (guint index = 0; index < report->rows->len; index++) {
    const LvCounterRow *row = report->rows->pdata[index];
    const LvRowOrigin origin = origin_of(report, row);
    for (guint i = 0; i < report->metrics->len; i++) {
      put_long_row(&line, report, row, report->metrics->pdata[i], row->values[i], with_source);
      lv_table_add_foreign_row(table, (LvTrace *)row->subject.trace, cells, origin);
    }
  }
  add_notes(table, report, options);
  return table;
}

/* A column's strings must be static, and its id is written as it is. */
static LvTableColumn column_of(const LvMetric *metric) {
  g_autofree char *title = lv_name_dup_printable(metric->name);
  g_autofree char *id =
      g_strcanon(g_strdup(title), G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS ":.", '_');
  return (LvTableColumn){g_intern_string(id), g_intern_string(title), LV_CELL_QUANTITY};
}

static void put_wide_start(Line *line, const LvCounterReport *report, const LvCounterRow *row) {
  line->n_columns = 0;
  put_state(line, report, row);
  put_place(line, report, row);
  put_time(line, row->ticks, report->grouping != LV_COUNTERS_BY_THREAD);
}

LvTable *lv_counters_tabulate_wide(const LvCounterReport *report, guint shown,
                                   LvOptionValues options) {
  const GPtrArray *metrics = report->metrics;
  g_autofree LvTableColumn *columns = g_new(LvTableColumn, MAX_OWN_COLUMNS + metrics->len);
  g_autofree LvCell *cells = g_new(LvCell, MAX_OWN_COLUMNS + metrics->len);
  Line line = {.columns = columns, .cells = cells};
  const bool with_source = metrics->len > 0 && has_sources(report);
  const LvCounterRow blank = blank_row(report);
  put_wide_start(&line, report, &blank);
  for (guint i = 0; i < metrics->len; i++)
    columns[line.n_columns++] = column_of(metrics->pdata[i]);
  if (with_source)
    put_source(&line, report, &blank, (LvMetricValue){0});
  LvTable *table = lv_table_new(report->trace, columns, line.n_columns);
  for (guint index = 0; index < report->rows->len; index++) {
    const LvCounterRow *row = report->rows->pdata[index];
    put_wide_start(&line, report, row);
    for (guint i = 0; i < metrics->len; i++)
      cells[line.n_columns++] = value_cell(metrics->pdata[i], row->values[i]);
    if (with_source)
      put_source(&line, report, row, row->values[shown]);
    lv_table_add_foreign_row(table, (LvTrace *)row->subject.trace, cells, origin_of(report, row));
  }
  add_notes(table, report, options);
  return table;
}

LvCounterReport *lv_counters_report(const LvRequest *request, GError **error) {
  g_auto(GStrv) definitions = lv_option_dup_texts(&lv_counters_metric, request->options);
  return lv_counter_report_new(request, lv_option_choice(&lv_counters_by, request->options),
                               (const char *const *)definitions, error);
}

static LvTable *run(const LvRequest *request, GError **error) {
  g_autoptr(LvCounterReport) report = lv_counters_report(request, error);
  return report ? tabulate_long(report, request->options) : NULL;
}

const LvOption lv_counters_by =
    LV_OPTION_BY([LV_COUNTERS_BY_STATE] = {"state", N_("State")},
                 [LV_COUNTERS_BY_CONTAINER] = {"container", N_("Container")},
                 [LV_COUNTERS_BY_PATH] = {"path", N_("Call path")},
                 [LV_COUNTERS_BY_THREAD] = {"thread", N_("Whole thread")});

const LvOption lv_counters_metric = {
    .name = "metric",
    .title = N_("Formula"),
    .summary = N_("Add a metric made of counters, numbers, time, + - * / and parentheses"),
    .placeholder = N_("NAME=FORMULA"),
    .kind = LV_OPTION_TEXT,
    .repeats = true,
    .check = lv_metric_check_definition,
};

const LvOption lv_counters_advice = {
    .name = "advice",
    .title = N_("What to record"),
    .summary = N_("Give the Score-P and Extrae settings for all metrics that lack counters"),
    .kind = LV_OPTION_FLAG,
};

static const LvOption merge_option = {
    .name = "merge",
    .summary = N_("Join the counters of another run of the same program; may repeat"),
    .placeholder = N_("TRACE"),
};

const LvAnalysis lv_counters_analysis = {
    .name = "counters",
    .summary = N_("List counts, IPC and miss ratios for each state"),
    .options =
        (const LvOption *const[]){&lv_counters_by, &lv_counters_metric, &lv_counters_advice, NULL},
    .takes_others = true,
    .others_option = &merge_option,
    .run = run,
};
