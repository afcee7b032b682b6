#include "analysis/counters.h"

#include <glib/gi18n.h>
#include <math.h>

#include "analysis/names.h"

#define MAX_OWN_COLUMNS 7

/* The columns of a table, and the cells of the row that is being made. */
typedef struct {
  LvTableColumn *columns;
  LvCell *cells;
  unsigned n_columns;
} Line;

static void put(Line *line, const char *id, const char *title, LvCellKind kind, LvCell cell) {
  line->columns[line->n_columns] = (LvTableColumn){id, title, kind};
  line->cells[line->n_columns++] = cell;
}

static void put_state(Line *line, const LvCounterReport *report, const LvCounterRow *row) {
  const LvTrace *trace = report->trace;
  const LvId value = trace->paths[row->path].value;
  if (report->grouping == LV_COUNTERS_BY_THREAD)
    return;
  put(line, "type", N_("Type"), LV_CELL_NAME, (LvCell){.id = row->type});
  put(line, "state", N_("State"), LV_CELL_NAME,
      (LvCell){.id = value != LV_NONE ? trace->values[value].name : LV_EMPTY_STRING});
}

static void put_place(Line *line, const LvCounterReport *report, const LvCounterRow *row) {
  if (report->grouping == LV_COUNTERS_BY_PATH)
    put(line, "path", N_("Call path"), LV_CELL_CALL_PATH, (LvCell){.id = row->path});
  else if (report->grouping != LV_COUNTERS_BY_STATE)
    put(line, "container", N_("Container"), LV_CELL_CONTAINER, (LvCell){.id = row->container});
}

static void put_time(Line *line, LvTickSum ticks, bool has_data) {
  put(line, "time", N_("Measured time"), LV_CELL_DURATION,
      (LvCell){.ticks = has_data || ticks > 0 ? ticks : LV_NO_TICKS});
}

static LvCell value_cell(const LvMetric *metric, LvMetricValue value) {
  return (LvCell){.quantity = {.amount = (double)value.amount, .kind = metric->unit}};
}

static LvRowOrigin origin_of(const LvCounterReport *report, const LvCounterRow *row) {
  LvRowOrigin origin = LV_NO_ORIGIN;
  origin.container = row->container;
  origin.value = report->trace->paths[row->path].value;
  if (report->grouping == LV_COUNTERS_BY_PATH && row->path != LV_EMPTY_PATH)
    origin.path = row->path;
  return origin;
}

static void note_metric(LvTable *table, const LvCounterReport *report, guint index) {
  const LvMetric *metric = report->metrics->pdata[index];
  bool has_data = false;
  bool exceeds = false;
  for (guint i = 0; i < report->rows->len; i++) {
    const LvMetricValue value = ((LvCounterRow *)report->rows->pdata[i])->values[index];
    has_data |= value.ticks > 0 || !isnan(value.amount);
    exceeds |= metric->unit == LV_CELL_RATIO && value.amount > 1;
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

static void add_notes(LvTable *table, const LvCounterReport *report) {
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
  g_autoptr(GString) impossible = g_string_new(NULL);
  for (guint i = 0; i < report->impossible->len; i++)
    g_string_append_printf(impossible, "%s%s", i > 0 ? ", " : "",
                           (char *)report->impossible->pdata[i]);
  if (impossible->len > 0)
    lv_table_add_note(table,
                      _("These counters have impossibly large readings, which are left out, and "
                        "their other readings may be wrong too: %s."),
                      impossible->str);
}

static void put_long_row(Line *line, const LvCounterReport *report, const LvCounterRow *row,
                         const LvMetric *metric, LvMetricValue value) {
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
}

static LvTable *tabulate_long(const LvCounterReport *report) {
  LvTableColumn columns[MAX_OWN_COLUMNS];
  LvCell cells[MAX_OWN_COLUMNS];
  Line line = {columns, cells, 0};
  put_long_row(&line, report, &(LvCounterRow){0}, &(LvMetric){0}, (LvMetricValue){0});
  LvTable *table = lv_table_new(report->trace, columns, line.n_columns);
  for (guint index = 0; index < report->rows->len; index++) {
    const LvCounterRow *row = report->rows->pdata[index];
    for (guint i = 0; i < report->metrics->len; i++) {
      put_long_row(&line, report, row, report->metrics->pdata[i], row->values[i]);
      lv_table_add_row(table, cells, origin_of(report, row));
    }
  }
  add_notes(table, report);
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

LvTable *lv_counters_tabulate_wide(const LvCounterReport *report) {
  const GPtrArray *metrics = report->metrics;
  g_autofree LvTableColumn *columns = g_new(LvTableColumn, MAX_OWN_COLUMNS + metrics->len);
  g_autofree LvCell *cells = g_new(LvCell, MAX_OWN_COLUMNS + metrics->len);
  Line line = {columns, cells, 0};
  put_wide_start(&line, report, &(LvCounterRow){0});
  for (guint i = 0; i < metrics->len; i++)
    columns[line.n_columns + i] = column_of(metrics->pdata[i]);
  LvTable *table = lv_table_new(report->trace, columns, line.n_columns + metrics->len);
  for (guint index = 0; index < report->rows->len; index++) {
    const LvCounterRow *row = report->rows->pdata[index];
    put_wide_start(&line, report, row);
    for (guint i = 0; i < metrics->len; i++)
      cells[line.n_columns + i] = value_cell(metrics->pdata[i], row->values[i]);
    lv_table_add_row(table, cells, origin_of(report, row));
  }
  add_notes(table, report);
  return table;
}

LvCounterReport *lv_counters_report(const LvRequest *request, GError **error) {
  g_auto(GStrv) definitions = lv_option_dup_texts(&lv_counters_metric, request->options);
  return lv_counter_report_new(request, lv_option_choice(&lv_counters_by, request->options),
                               lv_metrics_list(request->trace, (const char *const *)definitions),
                               error);
}

static LvTable *run(const LvRequest *request, GError **error) {
  g_autoptr(LvCounterReport) report = lv_counters_report(request, error);
  return report ? tabulate_long(report) : NULL;
}

static const LvTerm groupings[] = {
    [LV_COUNTERS_BY_STATE] = {"state", N_("State")},
    [LV_COUNTERS_BY_CONTAINER] = {"container", N_("Container")},
    [LV_COUNTERS_BY_PATH] = {"path", N_("Call path")},
    [LV_COUNTERS_BY_THREAD] = {"thread", N_("Whole thread")},
    {NULL, NULL},
};

const LvOption lv_counters_by = {
    .name = "by",
    .title = N_("By"),
    .summary = N_("What each row stands for"),
    .choices = groupings,
};

const LvOption lv_counters_metric = {
    .name = "metric",
    .title = N_("Formula"),
    .summary = N_("Add a metric made of counters, numbers, time, + - * / and parentheses"),
    .placeholder = N_("NAME=FORMULA"),
    .kind = LV_OPTION_TEXT,
    .repeats = true,
    .check = lv_metric_check_definition,
};

const LvAnalysis lv_counters_analysis = {
    .name = "counters",
    .summary = N_("List counts, IPC and miss ratios for each state"),
    .options = (const LvOption *const[]){&lv_counters_by, &lv_counters_metric, NULL},
    .run = run,
};
