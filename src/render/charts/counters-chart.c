#include "render/charts/counters-chart.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/counters/counter-notes.h"
#include "analysis/counters/counters.h"
#include "analysis/names.h"
#include "render/charts/plots.h"

#define MAX_GRID_STATES 40

/* Logical pixels. */
#define MIN_BAR_PITCH 20.0

enum {
  PLOT_ROWS,
  PLOT_GRID
};

/* Containers by states. */
typedef struct {
  GPtrArray *containers; /* of LvCounterRow: the first of each */
  GPtrArray *states;     /* of LvCounterRow: the first of each */
  double *amounts;
  uint32_t *rows; /* of the report, or LV_NONE */
} Grid;

typedef struct {
  LvChart chart;
  LvCounterReport *report;
  guint shown; /* the metric */
  bool has_many_types;
  bool is_estimate;
  Grid grid;
} CountersChart;

const LvOption lv_counters_show = {
    .name = "show",
    .title = N_("Metric"),
    .summary = N_("The metric to draw, such as IPC"),
    .placeholder = N_("NAME"),
    .kind = LV_OPTION_NAME,
};

static const LvCounterRow *row_at(const CountersChart *self, guint index) {
  return self->report->rows->pdata[index];
}

static const LvMetric *metric_at(const CountersChart *self, guint index) {
  return self->report->metrics->pdata[index];
}

/* The formula that was typed last, or else the first metric with data. */
static guint choose_metric(const CountersChart *self, const LvRequest *request) {
  const char *definition = lv_option_text(&lv_counters_metric, request->options);
  if (definition) {
    g_autofree char *name = g_strstrip(g_strndup(definition, strcspn(definition, "=")));
    const guint typed = lv_metrics_find(self->report->metrics, name);
    if (typed != LV_NONE)
      return typed;
  }
  for (guint metric = 0; metric < self->report->metrics->len; metric++)
    for (guint row = 0; row < self->report->rows->len; row++)
      if (!isnan(row_at(self, row)->values[metric].amount))
        return metric;
  return 0;
}

/* LV_NONE where there is no room for another. */
static uint32_t place_state(Grid *grid, const LvCounterRow *row) {
  for (guint i = 0; i < grid->states->len; i++) {
    const LvCounterRow *first = grid->states->pdata[i];
    if (first->key.state == row->key.state && first->key.type == row->key.type)
      return i;
  }
  if (grid->states->len == MAX_GRID_STATES)
    return LV_NONE;
  g_ptr_array_add(grid->states, (void *)row);
  return grid->states->len - 1;
}

static int compare_containers(const void *a, const void *b) {
  return LV_COMPARE((*(LvCounterRow *const *)a)->subject.container_order,
                    (*(LvCounterRow *const *)b)->subject.container_order);
}

static void fill_grid(CountersChart *self) {
  const guint n_rows = self->report->rows->len;
  Grid *grid = &self->grid;
  grid->containers = g_ptr_array_new();
  grid->states = g_ptr_array_new();
  uint32_t last = 0;
  for (guint i = 0; i < n_rows; i++)
    last = MAX(last, row_at(self, i)->key.container);
  g_autofree uint32_t *lines = g_new0(uint32_t, (size_t)last + 1);
  bool is_cut = false;
  for (guint i = 0; i < n_rows; i++) {
    if (lines[row_at(self, i)->key.container]++ == 0)
      g_ptr_array_add(grid->containers, (void *)row_at(self, i));
    is_cut |= place_state(grid, row_at(self, i)) == LV_NONE;
  }
  g_ptr_array_sort(grid->containers, compare_containers);
  for (guint i = 0; i < grid->containers->len; i++)
    lines[((LvCounterRow *)grid->containers->pdata[i])->key.container] = i;
  const size_t n_cells = (size_t)grid->containers->len * grid->states->len;
  grid->amounts = g_new(double, n_cells);
  grid->rows = g_new(uint32_t, n_cells);
  for (size_t cell = 0; cell < n_cells; cell++) {
    grid->amounts[cell] = NAN;
    grid->rows[cell] = LV_NONE;
  }
  for (guint i = 0; i < n_rows; i++) {
    const uint32_t column = place_state(grid, row_at(self, i));
    const size_t cell = (size_t)lines[row_at(self, i)->key.container] * grid->states->len + column;
    if (column == LV_NONE)
      continue;
    grid->amounts[cell] = (double)row_at(self, i)->values[self->shown].amount;
    grid->rows[cell] = i;
  }
  if (is_cut)
    lv_table_add_note(self->chart.table, _("The chart shows only the states that last longest."));
}

static void offer_metrics(CountersChart *self) {
  const GPtrArray *metrics = self->report->metrics;
  self->chart.names = g_new0(char *, metrics->len + 1);
  for (guint i = 0; i < metrics->len; i++)
    self->chart.names[i] = g_strdup(metric_at(self, i)->name);
  if (metrics->len > 0)
    lv_chart_set_chosen(&self->chart, &lv_counters_show, metric_at(self, self->shown)->name);
  lv_chart_set_idle(&self->chart, &lv_counters_show, metrics->len == 0);
  lv_chart_set_idle(&self->chart, &lv_counters_by, metrics->len == 0);
  lv_chart_set_idle(&self->chart, &lv_counters_metric, metrics->len == 0);
}

static bool compute(LvChart *chart, const LvRequest *request, double width, double height,
                    GError **error) {
  CountersChart *self = (CountersChart *)chart;
  const char *name = lv_option_text(&lv_counters_show, request->options);
  self->report = lv_counters_report(request, error);
  if (!self->report)
    return false;
  self->shown =
      name && *name ? lv_metrics_find(self->report->metrics, name) : choose_metric(self, request);
  if (self->shown == LV_NONE) {
    lv_metrics_refuse(self->report->metrics, name, error);
    return false;
  }
  offer_metrics(self);
  self->is_estimate =
      self->report->rows->len > 0 && lv_counter_report_estimates(self->report, self->shown);
  chart->table = lv_counters_tabulate_wide(self->report, self->shown, request->options);
  for (guint i = 1; i < self->report->rows->len; i++)
    self->has_many_types |= row_at(self, i)->key.type != row_at(self, 0)->key.type;
  if (self->report->grouping == LV_COUNTERS_BY_CONTAINER)
    fill_grid(self);
  return true;
}

static void clear(LvChart *chart) {
  CountersChart *self = (CountersChart *)chart;
  g_clear_pointer(&self->report, lv_counter_report_free);
  g_clear_pointer(&self->grid.containers, g_ptr_array_unref);
  g_clear_pointer(&self->grid.states, g_ptr_array_unref);
  g_free(self->grid.amounts);
  g_free(self->grid.rows);
}

static char *dup_state(const CountersChart *self, const LvCounterRow *row) {
  const LvTrace *trace = row->subject.trace;
  const LvId value = trace->paths[row->subject.path].value;
  if (value != LV_NONE)
    return lv_name_dup_display(lv_trace_string(trace, trace->values[value].name));
  if (!self->has_many_types || row->subject.type == LV_EMPTY_STRING)
    return g_strdup(_("No state"));
  g_autofree char *type = lv_name_dup_display(lv_trace_string(trace, row->subject.type));
  return g_strdup_printf("%s (%s)", _("No state"), type);
}

static char *label_row(uint32_t index, const void *data) {
  const CountersChart *self = data;
  const LvTable *table = self->chart.table;
  if (self->report->grouping == LV_COUNTERS_BY_THREAD)
    return lv_chart_dup_cell(table, index, "container");
  if (self->report->grouping == LV_COUNTERS_BY_PATH &&
      row_at(self, index)->subject.path != LV_EMPTY_PATH)
    return lv_chart_dup_cell(table, index, "path");
  return dup_state(self, row_at(self, index));
}

static char *label_grid_state(uint32_t index, const void *data) {
  const CountersChart *self = data;
  return dup_state(self, self->grid.states->pdata[index]);
}

static char *label_grid_container(uint32_t index, const void *data) {
  const CountersChart *self = data;
  const LvCounterRow *row = self->grid.containers->pdata[index];
  g_autofree char *path =
      lv_trace_dup_container_path(row->subject.container_trace, row->subject.container);
  return lv_name_dup_printable(path);
}

static void draw_grid(const CountersChart *self, const char *title, const LvChartSheet *sheet,
                      LvRect area, cairo_t *cr) {
  const LvGrid grid = {
      .rows = {.n = self->grid.containers->len, .label = label_grid_container, .data = self},
      .columns = {.n = self->grid.states->len, .label = label_grid_state, .data = self},
      .amounts = self->grid.amounts,
      .unit = metric_at(self, self->shown)->unit,
      .unit_title = title,
  };
  lv_plot_grid(&grid, sheet, area, PLOT_GRID, cr);
}

static void draw_rows(const CountersChart *self, const char *title, const LvChartSheet *sheet,
                      LvRect area, cairo_t *cr) {
  const guint n_rows = self->report->rows->len;
  const bool by_thread = self->report->grouping == LV_COUNTERS_BY_THREAD;
  const bool is_plain = by_thread || sheet->is_grey;
  g_autofree LvPlotSegment *segments = g_new(LvPlotSegment, n_rows);
  g_autofree LvPlotKey *keys = g_new0(LvPlotKey, n_rows);
  for (guint i = 0; i < n_rows; i++) {
    const LvCounterRow *row = row_at(self, i);
    segments[i] = (LvPlotSegment){i, is_plain ? 0 : i, (double)row->values[self->shown].amount};
    const LvId value = lv_table_origin(self->chart.table, i).value;
    keys[i].color = value == LV_NONE ? sheet->inks->dim_text : sheet->palette->value_colors[value];
  }
  if (is_plain)
    keys[0].color = lv_plot_color(0, sheet);
  const LvStacks stacks = {
      .items = {.n = n_rows, .label = label_row, .data = self},
      .segments = segments,
      .n_segments = n_rows,
      .keys = keys,
      .n_keys = is_plain ? 1 : n_rows,
      .unit = metric_at(self, self->shown)->unit,
      .unit_title = title,
  };
  /* Threads have no order of importance, so none may be cut off. */
  if (by_thread && (n_rows + 2) * MIN_BAR_PITCH > area.height)
    lv_plot_columns(&stacks, sheet, area, PLOT_ROWS, cr);
  else
    lv_plot_bars(&stacks, sheet, area, PLOT_ROWS, cr);
}

static void draw(const LvChart *chart, const LvChartSheet *sheet, cairo_t *cr) {
  const CountersChart *self = (const CountersChart *)chart;
  g_autofree char *equation = lv_metric_dup_equation(metric_at(self, self->shown));
  g_autofree char *title =
      self->is_estimate ? g_strdup_printf(_("%s (estimated)"), equation) : g_strdup(equation);
  const LvRect area = lv_plot_area(sheet);
  if (self->report->grouping == LV_COUNTERS_BY_CONTAINER)
    draw_grid(self, title, sheet, area, cr);
  else
    draw_rows(self, title, sheet, area, cr);
}

static void add_line(GString *text, const char *label, char *value) {
  lv_chart_add_line(text, label, value);
  g_free(value);
}

static void explain_row(const CountersChart *self, guint index, LvChartHit *hit) {
  const LvTable *table = self->chart.table;
  const LvMetric *metric = metric_at(self, self->shown);
  const LvMetricValue value = row_at(self, index)->values[self->shown];
  const unsigned first_metric = lv_table_column(table, "time") + 1;
  g_autofree char *heading = label_row(index, self);
  g_autofree char *name = lv_name_dup_printable(metric->name);
  GString *text = g_string_new(heading);
  if (self->report->grouping == LV_COUNTERS_BY_CONTAINER)
    add_line(text, _("Container"), lv_chart_dup_cell(table, index, "container"));
  add_line(text, name, lv_table_dup_display(table, index, first_metric + self->shown));
  if (metric->formula)
    add_line(text, _("Formula"), lv_name_dup_printable(metric->text));
  if (value.ticks > 0)
    add_line(text, _("Measured time"), lv_format_duration(table->trace, value.ticks));
  for (unsigned i = first_metric + self->report->metrics->len; i < table->n_columns; i++) {
    g_autofree char *cell = lv_table_dup_display(table, index, i);
    if (*cell)
      add_line(text, _(table->columns[i].title), g_steal_pointer(&cell));
  }
  hit->text = g_string_free(text, FALSE);
  hit->origin = lv_table_origin(table, index);
}

static void explain(const LvChart *chart, LvSpot first, LvSpot last, LvChartHit *hit) {
  const CountersChart *self = (const CountersChart *)chart;
  if (first.plot == PLOT_ROWS) {
    explain_row(self, first.item, hit);
  } else if (first.part != LV_NONE) {
    const uint32_t row = self->grid.rows[(size_t)first.item * self->grid.states->len + first.part];
    if (row != LV_NONE)
      explain_row(self, row, hit);
  }
}

const LvChartKind lv_counters_chart = {
    .name = "counters",
    .title = N_("Counters"),
    .options = (const LvOption *const[]){&lv_counters_by, &lv_counters_show, &lv_counters_metric,
                                         &lv_counters_advice, NULL},
    .takes_others = true,
    .size = sizeof(CountersChart),
    .compute = compute,
    .clear = clear,
    .draw = draw,
    .explain = explain,
};
