#include "render/charts/histogram-chart.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/container-groups.h"
#include "analysis/histogram.h"
#include "analysis/names.h"
#include "render/category-colors.h"
#include "render/charts/plots.h"

enum {
  MEASURE_COUNT,
  MEASURE_TIME
};

static const LvOption measure = {
    .name = "measure",
    .title = N_("Show"),
    .summary = N_("The figure to draw"),
    .choices = (const LvTerm[]){[MEASURE_COUNT] = {"count", N_("Count")},
                                [MEASURE_TIME] = {"time", N_("Time")},
                                {NULL, NULL}},
};

typedef struct {
  LvChart chart;
  LvHistogramLayout layout;
  unsigned column;    /* of the table, that is drawn */
  GArray *first_rows; /* of size_t: in the table, for each row of the map, and then its end */
  double *amounts;    /* row after row; the columns are one such row */
  bool *shared_names;
} Histogram;

static uint32_t count_rows(const Histogram *self) {
  return self->first_rows->len - 1;
}

static size_t first_row(const Histogram *self, uint32_t row) {
  return g_array_index(self->first_rows, size_t, row);
}

static uint32_t bin_of(const Histogram *self, size_t table_row) {
  return lv_bins_find(&self->layout.bins, lv_table_origin(self->chart.table, table_row).shortest);
}

static bool compute(LvChart *chart, const LvRequest *request, double width, double height,
                    GError **error) {
  Histogram *self = (Histogram *)chart;
  LvTable *table = chart->table = lv_histogram_measure(request, &self->layout, error);
  if (!table)
    return false;
  if (self->layout.origin.value == LV_NONE && table->n_rows > 0)
    lv_chart_set_chosen(chart, &lv_histogram_state, lv_histogram_state.choices[0].id);
  self->column =
      lv_table_column(table, measure.choices[lv_option_choice(&measure, request->options)].id);
  self->first_rows = g_array_new(FALSE, FALSE, sizeof(size_t));
  for (size_t row = 0; row <= table->n_rows; row++)
    if (row == 0 || row == table->n_rows ||
        lv_table_origin(table, row).container != lv_table_origin(table, row - 1).container)
      g_array_append_val(self->first_rows, row);

  self->shared_names = lv_container_names_find_shared(table->trace);

  const size_t n_bins = self->layout.bins.n;
  self->amounts = g_new(double, count_rows(self) * n_bins);
  for (uint32_t row = 0; row < count_rows(self); row++) {
    double *amounts = self->amounts + row * n_bins;
    for (size_t bin = 0; bin < n_bins; bin++)
      amounts[bin] = NAN;
    for (size_t i = first_row(self, row); i < first_row(self, row + 1); i++)
      amounts[bin_of(self, i)] = lv_table_quantity(table, i, self->column).amount;
  }
  return true;
}

static void clear(LvChart *chart) {
  Histogram *self = (Histogram *)chart;
  lv_bins_clear(&self->layout.bins);
  g_clear_pointer(&self->first_rows, g_array_unref);
  g_free(self->amounts);
  g_free(self->shared_names);
}

static char *dup_edge(uint32_t index, const void *data) {
  const Histogram *self = data;
  return lv_bins_dup_label(&self->layout.bins, self->chart.table->trace, index);
}

static char *dup_container(uint32_t row, const void *data) {
  const Histogram *self = data;
  const LvTable *table = self->chart.table;
  return lv_container_dup_label(table->trace, self->shared_names,
                                lv_table_origin(table, first_row(self, row)).container);
}

static char *dup_subject(const Histogram *self) {
  const LvTrace *trace = self->chart.table->trace;
  const LvId value = self->layout.origin.value;
  return value == LV_NONE ? g_strdup(_("Useful bursts"))
                          : lv_name_dup_display(lv_trace_string(trace, trace->values[value].name));
}

static void draw_columns(const Histogram *self, LvStacks stacks, const LvChartSheet *sheet,
                         cairo_t *cr) {
  const LvId value = self->layout.origin.value;
  const LvPlotKey key = {NULL, value == LV_NONE
                                   ? lv_category_colors_main(LV_CATEGORY_USEFUL, sheet->theme)
                                   : sheet->palette->value_colors[value]};
  g_autofree LvPlotSegment *segments = g_new(LvPlotSegment, stacks.items.n);
  for (uint32_t bin = 0; bin < stacks.items.n; bin++)
    segments[bin] = (LvPlotSegment){bin, 0, self->amounts[bin]};
  stacks.segments = segments;
  stacks.n_segments = stacks.items.n;
  stacks.keys = &key;
  stacks.n_keys = 1;
  lv_plot_columns(&stacks, sheet, lv_plot_area(sheet), 0, cr);
}

static void draw(const LvChart *chart, const LvChartSheet *sheet, cairo_t *cr) {
  const Histogram *self = (const Histogram *)chart;
  const LvTableColumn *column = &chart->table->columns[self->column];
  g_autofree char *subject = dup_subject(self);
  /* Translators: the title of an axis, with a state's name or “Useful bursts”. */
  g_autofree char *title = g_strdup_printf(_("%s by duration"), subject);
  const LvPlotSteps bins = {title, self->layout.bins.n, dup_edge, self, .labels_edges = true};
  if (!self->layout.is_by_container) {
    draw_columns(self, (LvStacks){bins, .unit = column->kind, .unit_title = _(column->title)},
                 sheet, cr);
    return;
  }
  const LvGrid grid = {.rows = {.n = count_rows(self), .label = dup_container, .data = self},
                       .columns = bins,
                       .amounts = self->amounts,
                       .unit = column->kind,
                       .unit_title = _(column->title)};
  lv_plot_grid(&grid, sheet, lv_plot_area(sheet), 0, cr);
}

/* A drag takes whole columns of the map, unless it stays in one row. */
static void explain(const LvChart *chart, LvSpot first, LvSpot last, LvChartHit *hit) {
  const Histogram *self = (const Histogram *)chart;
  const LvTable *table = chart->table;
  const bool is_map = self->layout.is_by_container;
  const bool is_one_row = is_map && first.item == last.item;
  const uint32_t ends[] = {is_map ? first.part : first.item, is_map ? last.part : last.item};
  const uint32_t high = MIN(MAX(ends[0], ends[1]), self->layout.bins.n - 1);
  const uint32_t low = ends[0] == LV_NONE || ends[1] == LV_NONE ? 0 : MIN(ends[0], ends[1]);
  const size_t first_in_table = is_one_row ? first_row(self, first.item) : 0;
  const size_t end_in_table = is_one_row ? first_row(self, first.item + 1) : table->n_rows;

  const unsigned count_column = lv_table_column(table, "count");
  const unsigned time_column = lv_table_column(table, "time");
  uint64_t count = 0;
  LvTickSum ticks = 0;
  for (size_t row = first_in_table; row < end_in_table; row++) {
    if (bin_of(self, row) - low > high - low)
      continue;
    count += lv_table_cell(table, row, count_column).count;
    ticks += lv_table_cell(table, row, time_column).ticks;
  }
  if (count > 0) {
    hit->origin = self->layout.origin;
    hit->origin.container = is_one_row ? lv_table_origin(table, first_in_table).container : LV_NONE;
    hit->origin.shortest = self->layout.bins.edges[low];
    hit->origin.longest = self->layout.bins.edges[high + 1];
  }

  g_autofree char *subject = is_one_row ? dup_container(first.item, self) : dup_subject(self);
  g_autofree char *from = dup_edge(low, self);
  g_autofree char *to = dup_edge(high + 1, self);
  g_autofree char *count_text = lv_format_count(count);
  g_autofree char *time_text = lv_format_duration(table->trace, ticks);
  GString *text = g_string_append(g_string_new(subject), " · ");
  g_string_append_printf(text, _("%s to %s"), from, to);
  lv_chart_add_line(text, _("Count"), count_text);
  lv_chart_add_line(text, _("Time"), time_text);
  hit->text = g_string_free(text, FALSE);
}

const LvChartKind lv_histogram_chart = {
    .name = "histogram",
    .title = N_("Histogram"),
    .options = (const LvOption *const[]){&lv_histogram_state, &lv_histogram_by, &measure,
                                         &lv_histogram_scale, &lv_histogram_bins, NULL},
    .size = sizeof(Histogram),
    .compute = compute,
    .clear = clear,
    .draw = draw,
    .explain = explain,
};
