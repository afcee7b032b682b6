#include "render/charts/matrix.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/messages/message-matrix.h"
#include "analysis/messages/message-sums.h"
#include "analysis/messages/messages.h"
#include "render/charts/plots.h"
#include "render/charts/way-out.h"

/* Amounts further apart than this get a logarithmic scale. */
#define WIDEST_LINEAR_SPREAD 1000
#define LEAST_CLASSES 9

typedef enum {
  MEASURE_AUTOMATIC,
  MEASURE_BYTES,
  MEASURE_COUNT,
  MEASURE_TIME,
  MEASURE_BANDWIDTH,
} Measure;

static const LvTerm measures[] = {
    [MEASURE_AUTOMATIC] = {"auto", N_("Automatic")},
    [MEASURE_BYTES] = {"bytes", N_("Bytes")},
    [MEASURE_COUNT] = {"count", N_("Count")},
    [MEASURE_TIME] = {"time", N_("Time")},
    [MEASURE_BANDWIDTH] = {"bandwidth", N_("Bandwidth")},
    {NULL, NULL},
};

static const LvOption measure_option = {
    .name = "measure",
    .title = N_("Show"),
    .summary = N_("The figure to draw"),
    .choices = measures,
};

typedef struct {
  LvChart chart;
  LvMessagesGrouping grouping;
  unsigned column; /* the one drawn */
  size_t n_blank;  /* rows with no data in it */
  LvMessageMatrix matrix;
  GStrv labels[2];
  const char *remark;
  char *place;                                      /* of a block */
  uint32_t row_of_class[LV_UNKNOWN_SIZE_CLASS + 1]; /* or LV_NONE */
  unsigned first_class;
  unsigned n_classes;
} Matrix;

static size_t count_blank(const LvTable *table, unsigned column) {
  size_t n_blank = 0;
  for (size_t row = 0; row < table->n_rows; row++)
    n_blank += isnan(lv_table_quantity(table, row, column).amount) != 0;
  return n_blank;
}

static const char *choose_column(const Matrix *self) {
  const LvTable *table = self->chart.table;
  const Measure measure = lv_option_choice(&measure_option, (LvOptionValues)self->chart.options);
  if (self->grouping == LV_MESSAGES_BY_COLLECTIVE) {
    if (measure == MEASURE_COUNT)
      return "calls";
    return measure == MEASURE_BYTES ? "bytes" : "time";
  }
  if (measure != MEASURE_AUTOMATIC)
    return measures[measure].id;
  return self->grouping == LV_MESSAGES_BY_PAIR &&
                 count_blank(table, lv_table_column(table, "bytes")) == 0
             ? "bytes"
             : "count";
}

static char *dup_side_label(const Matrix *self, const bool *shared, LvMatrixSide side) {
  const guint n = self->matrix.groups[side]->len;
  LvContainerGroup all = *lv_message_matrix_group(&self->matrix, side, 0);
  all.last_branch = lv_message_matrix_group(&self->matrix, side, n - 1)->last_branch;
  return lv_container_group_dup_label(self->chart.table->trace, shared, &all);
}

static void label_groups(Matrix *self) {
  const LvTrace *trace = self->chart.table->trace;
  g_autofree bool *shared = lv_container_names_find_shared(trace);
  for (LvMatrixSide side = LV_SENDERS; side <= LV_RECEIVERS; side++) {
    self->labels[side] = g_new0(char *, self->matrix.groups[side]->len + 1);
    for (guint i = 0; i < self->matrix.groups[side]->len; i++)
      self->labels[side][i] = lv_container_group_dup_label(
          trace, shared, lv_message_matrix_group(&self->matrix, side, i));
  }
  if (self->matrix.is_block && self->labels[LV_SENDERS][0] && self->labels[LV_RECEIVERS][0]) {
    g_autofree char *senders = dup_side_label(self, shared, LV_SENDERS);
    g_autofree char *receivers = dup_side_label(self, shared, LV_RECEIVERS);
    self->place = g_strconcat(senders, " × ", receivers, NULL);
  }
}

/* The histogram runs from the least class that occurs to the greatest, or some way around them. */
static void index_classes(Matrix *self) {
  const LvTable *table = self->chart.table;
  unsigned last_class = 0;
  self->first_class = LV_UNKNOWN_SIZE_CLASS;
  memset(self->row_of_class, 0xff, sizeof self->row_of_class);
  for (uint32_t row = 0; row < table->n_rows; row++) {
    const uint64_t size = lv_table_cell(table, row, lv_table_column(table, "min_size")).count;
    const unsigned size_class = size == 0 ? 0 : g_bit_storage(size);
    self->row_of_class[size_class] = row;
    if (size_class != LV_UNKNOWN_SIZE_CLASS) {
      self->first_class = MIN(self->first_class, size_class);
      last_class = MAX(last_class, size_class);
    }
  }
  if (last_class < self->first_class)
    return;
  const unsigned n_occurring = last_class + 1 - self->first_class;
  self->n_classes = MAX(n_occurring, LEAST_CLASSES);
  self->first_class -= MIN(self->first_class, (self->n_classes - n_occurring) / 2);
  self->first_class = MIN(self->first_class, LV_UNKNOWN_SIZE_CLASS - self->n_classes);
}

/* An empty chart would offer no way out. */
static void leave_block(Matrix *self, const LvRequest *request) {
  g_auto(GStrv) options = lv_option_values_replace(request->options, lv_messages_block.name, NULL);
  LvRequest whole = *request;
  whole.options = (LvOptionValues)options;
  lv_message_matrix_clear(&self->matrix);
  lv_table_free(self->chart.table);
  self->chart.table = lv_message_matrix_compute(&self->matrix, &whole);
  self->remark = _("The chosen part has nothing in this range, so all is shown.");
}

static bool compute(LvChart *chart, const LvRequest *request, double width, double height,
                    GError **error) {
  Matrix *self = (Matrix *)chart;
  self->grouping = lv_option_choice(&lv_messages_by, request->options);
  chart->table = self->grouping == LV_MESSAGES_BY_PAIR
                     ? lv_message_matrix_compute(&self->matrix, request)
                     : lv_messages_analysis.run(request, error);
  if (self->matrix.is_block && chart->table->n_rows == 0)
    leave_block(self, request);
  if (chart->table == NULL || g_cancellable_set_error_if_cancelled(request->cancellable, error))
    return false;
  self->column = lv_table_column(chart->table, choose_column(self));
  self->n_blank = count_blank(chart->table, self->column);
  if (self->grouping == LV_MESSAGES_BY_PAIR)
    label_groups(self);
  else if (self->grouping == LV_MESSAGES_BY_SIZE)
    index_classes(self);
  if (chart->table->n_rows == 0 && self->grouping != LV_MESSAGES_BY_COLLECTIVE)
    lv_table_add_note(chart->table, _("No messages are sent in this range."));
  return true;
}

static void clear(LvChart *chart) {
  Matrix *self = (Matrix *)chart;
  lv_message_matrix_clear(&self->matrix);
  g_strfreev(self->labels[LV_SENDERS]);
  g_strfreev(self->labels[LV_RECEIVERS]);
  g_free(self->place);
}

static double amount_of(const Matrix *self, uint32_t row) {
  return row == LV_NONE ? NAN : lv_table_quantity(self->chart.table, row, self->column).amount;
}

static LvCellKind unit_of(const Matrix *self) {
  return lv_table_quantity(self->chart.table, 0, self->column).kind;
}

static const char *title_of(const Matrix *self) {
  return _(self->chart.table->columns[self->column].title);
}

static char *dup_group_label(uint32_t index, const void *labels) {
  return g_strdup(((char *const *)labels)[index]);
}

static LvPlotSteps steps_of(const Matrix *self, LvMatrixSide side, const char *title) {
  return (LvPlotSteps){.title = title,
                       .n = self->matrix.groups[side]->len,
                       .label = dup_group_label,
                       .data = self->labels[side]};
}

static void draw_pairs(const Matrix *self, const LvChartSheet *sheet, LvRect area, cairo_t *cr) {
  LvGrid grid = {.rows = steps_of(self, LV_SENDERS, _("Sender")),
                 .columns = steps_of(self, LV_RECEIVERS, _("Receiver")),
                 .unit = unit_of(self),
                 .unit_title = title_of(self)};
  const size_t n_cells = (size_t)grid.rows.n * grid.columns.n;
  g_autofree double *amounts = g_new(double, n_cells);
  double least = INFINITY;
  double most = 0;
  for (size_t i = 0; i < n_cells; i++) {
    amounts[i] = amount_of(self, self->matrix.rows[i]);
    least = amounts[i] > 0 ? fmin(least, amounts[i]) : least;
    most = fmax(most, amounts[i]);
  }
  grid.amounts = amounts;
  grid.is_logarithmic = most > WIDEST_LINEAR_SPREAD * least;
  grid.is_square = sheet->is_paper && grid.rows.n == grid.columns.n;
  lv_way_out_draw(self->place,
                  self->n_blank > 0 ? _("Pairs for which this figure is unknown are left empty.")
                                    : self->remark,
                  sheet, &area, cr);
  lv_plot_grid(&grid, sheet, area, 0, cr);
}

static char *dup_class_edge(uint32_t index, const void *data) {
  const unsigned size_class = ((const Matrix *)data)->first_class + index;
  return lv_format_bytes(size_class == 0 ? 0 : (uint64_t)1 << (size_class - 1));
}

static char *dup_unknown_label(uint32_t index, const void *data) {
  return g_strdup(_("Without size"));
}

static uint32_t row_of_bin(const Matrix *self, uint32_t bin) {
  return self->row_of_class[self->first_class + bin];
}

static char *dup_unsized_remark(const Matrix *self) {
  const LvTable *table = self->chart.table;
  const uint32_t row = self->row_of_class[LV_UNKNOWN_SIZE_CLASS];
  if (row == LV_NONE || self->n_classes == 0)
    return NULL;
  g_autofree char *count = lv_chart_dup_cell(table, row, "count");
  return g_strdup_printf(_("%s: %s"), _("Without size"), count);
}

static void draw_sizes(const Matrix *self, const LvChartSheet *sheet, LvRect area, cairo_t *cr) {
  const bool has_sizes = self->n_classes > 0;
  const LvPlotKey key = {NULL, lv_plot_color(0, sheet)};
  LvPlotSegment segments[LV_UNKNOWN_SIZE_CLASS];
  LvStacks stacks = {.items = {.title = _("Size"),
                               .n = MAX(self->n_classes, 1),
                               .label = has_sizes ? dup_class_edge : dup_unknown_label,
                               .data = self,
                               .labels_edges = has_sizes},
                     .segments = segments,
                     .keys = &key,
                     .n_keys = 1,
                     .unit = unit_of(self),
                     .unit_title = title_of(self)};
  for (uint32_t bin = 0; bin < stacks.items.n; bin++)
    if (row_of_bin(self, bin) != LV_NONE)
      segments[stacks.n_segments++] =
          (LvPlotSegment){bin, 0, amount_of(self, row_of_bin(self, bin))};
  g_autofree char *remark = dup_unsized_remark(self);
  lv_way_out_draw(NULL, remark, sheet, &area, cr);
  lv_plot_columns(&stacks, sheet, area, 0, cr);
}

static char *dup_collective_label(uint32_t index, const void *table) {
  return lv_table_dup_display(table, index, 0);
}

static void draw_collectives(const Matrix *self, const LvChartSheet *sheet, LvRect area,
                             cairo_t *cr) {
  const LvTable *table = self->chart.table;
  const uint32_t n = (uint32_t)table->n_rows;
  g_autofree LvPlotSegment *segments = g_new(LvPlotSegment, n);
  g_autofree LvPlotKey *keys = g_new(LvPlotKey, n);
  for (uint32_t row = 0; row < n; row++) {
    segments[row] = (LvPlotSegment){row, row, amount_of(self, row)};
    keys[row] = (LvPlotKey){NULL, sheet->palette->value_colors[lv_table_origin(table, row).value]};
  }
  const LvStacks stacks = {.items = {.n = n, .label = dup_collective_label, .data = table},
                           .segments = segments,
                           .n_segments = n,
                           .keys = keys,
                           .n_keys = n,
                           .unit = unit_of(self),
                           .unit_title = title_of(self)};
  lv_plot_bars(&stacks, sheet, area, 0, cr);
}

static void draw(const LvChart *chart, const LvChartSheet *sheet, cairo_t *cr) {
  const Matrix *self = (const Matrix *)chart;
  if (self->grouping == LV_MESSAGES_BY_PAIR)
    draw_pairs(self, sheet, lv_plot_area(sheet), cr);
  else if (self->grouping == LV_MESSAGES_BY_SIZE)
    draw_sizes(self, sheet, lv_plot_area(sheet), cr);
  else
    draw_collectives(self, sheet, lv_plot_area(sheet), cr);
}

/* A cell that cannot be gone into leads out. */
static void explain_cell(const Matrix *self, uint32_t sender, uint32_t receiver, LvChartHit *hit) {
  const LvMessageMatrix *matrix = &self->matrix;
  const uint32_t row = matrix->rows[sender * matrix->groups[LV_RECEIVERS]->len + receiver];
  if (row != LV_NONE)
    lv_chart_explain_row(&self->chart, row, hit);
  g_autofree char *figures = g_steal_pointer(&hit->text);
  g_autofree char *way_in =
      row != LV_NONE ? lv_message_matrix_dup_way_in(matrix, sender, receiver) : NULL;
  hit->text =
      g_strconcat(self->labels[LV_SENDERS][sender], " → ", self->labels[LV_RECEIVERS][receiver],
                  figures != NULL ? strchr(figures, '\n') : NULL, NULL);
  if (way_in != NULL || matrix->is_block)
    hit->option = g_strconcat("block=", way_in != NULL ? way_in : matrix->way_out, NULL);
}

static void explain(const LvChart *chart, LvSpot first, LvSpot last, LvChartHit *hit) {
  const Matrix *self = (const Matrix *)chart;
  if (first.plot == LV_WAY_OUT_PLOT) {
    hit->text = lv_way_out_dup_text();
    hit->option = g_strconcat("block=", self->matrix.way_out, NULL);
  } else if (self->grouping == LV_MESSAGES_BY_COLLECTIVE) {
    lv_chart_explain_row(chart, first.item, hit);
  } else if (self->grouping == LV_MESSAGES_BY_SIZE) {
    if (row_of_bin(self, first.item) != LV_NONE)
      lv_chart_explain_row(chart, row_of_bin(self, first.item), hit);
  } else if (first.part != LV_NONE) {
    explain_cell(self, first.item, first.part, hit);
  }
}

const LvChartKind lv_matrix_chart = {
    .name = "matrix",
    .title = N_("Messages"),
    .options = (const LvOption *const[]){&lv_messages_by, &measure_option, &lv_messages_fold,
                                         &lv_messages_block, NULL},
    .size = sizeof(Matrix),
    .compute = compute,
    .clear = clear,
    .draw = draw,
    .explain = explain,
};
