#include "render/charts/io-chart.h"

#include <glib/gi18n-lib.h>

#include "analysis/container-groups.h"
#include "analysis/io/io.h"
#include "render/charts/plots.h"

#define N_SLICES 200
#define GAP 20.0
#define BARS_SHARE 0.55
#define MEAN_FADE 0.2
#define PEAK_FADE 0.55

/* Logical pixels that are enough for a bar, for the bars' axis and legend, and for the columns. */
#define BAR_ROOM 26.0
#define AXIS_ROOM 64.0
#define CROWD_ROOM 120.0

/* A sheet this much wider than high may have its plots beside each other. */
#define WIDE_ASPECT 2.0

enum {
  PLOT_BARS,
  PLOT_CROWD
};

static const LvOption by = {
    .name = "by",
    .title = N_("By"),
    .summary = N_("What each row stands for"),
    .choices = (const LvTerm[]){{"path", N_("Caller")},
                                {"operation", N_("Operation")},
                                {"file", N_("File")},
                                {"container", N_("Container")},
                                {NULL, NULL}},
};

/* For each choice, with the column that tells a row's bar. */
static const struct {
  LvIoGrouping grouping;
  const char *column;
} choices[] = {{LV_IO_BY_PATH, "caller"},
               {LV_IO_BY_OPERATION, "operation"},
               {LV_IO_BY_FILE, "file"},
               {LV_IO_BY_CONTAINER, "container"}};

/* The table's rows that have one id in a column. */
typedef struct {
  size_t first_row;
  double seconds;
  LvId value; /* of its first row that has one: lone records have none */
} Group;

/* The rows of one operation in one bar. */
typedef struct {
  LvPlotSegment segment;
  size_t first_row;
  size_t n_rows;
} Piece;

typedef struct {
  LvChart chart;
  LvTable *crowd;
  unsigned column;
  GArray *bars; /* of Group, like `operations`: the most time first */
  GArray *operations;
  GArray *pieces;
  bool *shared_names;
} Io;

static double seconds_of(const LvTable *table, size_t row) {
  return lv_chart_amount(table, row, "time");
}

static int compare_groups(const void *a, const void *b) {
  return LV_COMPARE(((const Group *)b)->seconds, ((const Group *)a)->seconds);
}

/* Sets each row's index among the groups. */
static GArray *list_groups(const LvTable *table, unsigned column, uint32_t *group_of_row) {
  GArray *groups = g_array_new(FALSE, FALSE, sizeof(Group));
  g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
  for (size_t row = 0; row < table->n_rows; row++) {
    void *id = GUINT_TO_POINTER(lv_table_cell(table, row, column).id);
    if (!g_hash_table_contains(numbers, id)) {
      g_hash_table_insert(numbers, id, GUINT_TO_POINTER(groups->len));
      g_array_append_vals(groups, &(Group){row, 0, LV_NONE}, 1);
    }
    group_of_row[row] = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, id));
    Group *group = &g_array_index(groups, Group, group_of_row[row]);
    group->seconds += seconds_of(table, row);
    if (group->value == LV_NONE)
      group->value = lv_table_origin(table, row).value;
  }
  g_array_sort(groups, compare_groups);
  g_autofree uint32_t *places = g_new0(uint32_t, groups->len + 1);
  for (uint32_t i = 0; i < groups->len; i++)
    places[group_of_row[g_array_index(groups, Group, i).first_row]] = i;
  for (size_t row = 0; row < table->n_rows; row++)
    group_of_row[row] = places[group_of_row[row]];
  return groups;
}

static void arrange(Io *self) {
  const LvTable *table = self->chart.table;
  g_autofree uint32_t *bars = g_new0(uint32_t, table->n_rows + 1);
  g_autofree uint32_t *keys = g_new0(uint32_t, table->n_rows + 1);
  self->bars = list_groups(table, self->column, bars);
  self->operations = list_groups(table, lv_table_column(table, "operation"), keys);
  self->pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
  for (size_t row = 0; row < table->n_rows; row++) {
    const Piece piece = {{bars[row], keys[row], seconds_of(table, row)}, row, 1};
    g_array_append_val(self->pieces, piece);
  }
  g_array_sort(self->pieces, lv_plot_segment_compare);

  Piece *pieces = (Piece *)self->pieces->data;
  guint n_kept = 0;
  for (guint i = 0; i < self->pieces->len; i++) {
    if (n_kept > 0 && lv_plot_segment_compare(&pieces[n_kept - 1], &pieces[i]) == 0) {
      pieces[n_kept - 1].segment.amount += pieces[i].segment.amount;
      pieces[n_kept - 1].n_rows++;
    } else {
      pieces[n_kept++] = pieces[i];
    }
  }
  g_array_set_size(self->pieces, n_kept);
}

static bool compute(LvChart *chart, const LvRequest *request, double width, double height,
                    GError **error) {
  Io *self = (Io *)chart;
  const unsigned choice = lv_option_choice(&by, request->options);
  g_autoptr(LvIoCrowd) crowd = lv_io_crowd_new(request->trace, request->scope);
  chart->table = lv_io_measure(request, choices[choice].grouping, crowd, error);
  if (!chart->table)
    return false;
  self->crowd = lv_io_crowd_tabulate(crowd, N_SLICES);
  self->column = lv_table_column(chart->table, choices[choice].column);
  self->shared_names = lv_container_names_find_shared(request->trace);
  arrange(self);
  return true;
}

static void clear(LvChart *chart) {
  Io *self = (Io *)chart;
  g_clear_pointer(&self->crowd, lv_table_free);
  g_clear_pointer(&self->bars, g_array_unref);
  g_clear_pointer(&self->operations, g_array_unref);
  g_clear_pointer(&self->pieces, g_array_unref);
  g_free(self->shared_names);
}

static char *dup_bar_label(uint32_t bar, const void *data) {
  const Io *self = data;
  const LvTable *table = self->chart.table;
  const size_t row = g_array_index(self->bars, Group, bar).first_row;
  const LvId container = lv_table_origin(table, row).container;
  if (container != LV_NONE)
    return lv_container_dup_label(table->trace, self->shared_names, container);
  g_autofree char *label = lv_table_dup_display(table, row, self->column);
  if (*label != '\0')
    return g_steal_pointer(&label);
  return g_strdup(table->columns[self->column].kind == LV_CELL_CALL_PATH ? _("Unknown caller")
                                                                         : _("Unknown file"));
}

static char *dup_operation(const Io *self, size_t row) {
  const LvTable *table = self->chart.table;
  return lv_chart_dup_cell(table, row, "operation");
}

static void draw_bars(const Io *self, const LvChartSheet *sheet, LvRect area, cairo_t *cr) {
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  g_autofree LvPlotKey *keys = g_new(LvPlotKey, self->operations->len);
  for (guint i = 0, n_spare = 0; i < self->operations->len; i++) {
    const Group *operation = &g_array_index(self->operations, Group, i);
    g_ptr_array_add(names, dup_operation(self, operation->first_row));
    keys[i] = (LvPlotKey){names->pdata[i], operation->value != LV_NONE
                                               ? sheet->palette->value_colors[operation->value]
                                               : lv_plot_color(n_spare++, sheet)};
  }
  g_autofree LvPlotSegment *segments = g_new(LvPlotSegment, self->pieces->len);
  for (guint i = 0; i < self->pieces->len; i++)
    segments[i] = g_array_index(self->pieces, Piece, i).segment;
  const LvStacks stacks = {.items = {.n = self->bars->len, .label = dup_bar_label, .data = self},
                           .segments = segments,
                           .n_segments = self->pieces->len,
                           .keys = keys,
                           .n_keys = self->operations->len,
                           .unit = LV_CELL_DURATION,
                           .unit_title = _("Time in I/O")};
  lv_plot_bars(&stacks, sheet, area, PLOT_BARS, cr);
}

static void draw_crowd(const Io *self, const LvChartSheet *sheet, LvRect area, cairo_t *cr) {
  const LvTable *crowd = self->crowd;
  const uint32_t n_slices = (uint32_t)crowd->n_rows;
  const LvColor color = lv_color_mix(sheet->inks->dim_text, sheet->inks->background, MEAN_FADE);
  const LvPlotKey keys[] = {{_("Mean"), color},
                            {_("Peak"), lv_color_mix(color, sheet->inks->background, PEAK_FADE)}};
  g_autofree LvPlotSegment *segments = g_new(LvPlotSegment, 2 * (size_t)n_slices);
  for (uint32_t i = 0; i < n_slices; i++) {
    const double mean = lv_chart_amount(crowd, i, "mean");
    const double peak = lv_chart_amount(crowd, i, "peak");
    segments[2 * (size_t)i] = (LvPlotSegment){i, 0, mean};
    segments[2 * (size_t)i + 1] = (LvPlotSegment){i, 1, MAX(peak - mean, 0)};
  }
  const LvStacks stacks = {.items = {.n = n_slices,
                                     .trace = crowd->trace,
                                     .from = lv_table_origin(crowd, 0).from,
                                     .to = lv_table_origin(crowd, n_slices - 1).to},
                           .segments = segments,
                           .n_segments = 2 * n_slices,
                           .keys = keys,
                           .n_keys = G_N_ELEMENTS(keys),
                           .unit = LV_CELL_COUNT,
                           .unit_title = _("Ranks in I/O")};
  lv_plot_columns(&stacks, sheet, area, PLOT_CROWD, cr);
}

static void draw(const LvChart *chart, const LvChartSheet *sheet, cairo_t *cr) {
  const Io *self = (const Io *)chart;
  LvRect bars = lv_plot_area(sheet);
  LvRect crowd = bars;
  if (self->crowd->n_rows > 0) {
    const double needed = self->bars->len * BAR_ROOM + AXIS_ROOM;
    if (needed + CROWD_ROOM > bars.height && sheet->width > WIDE_ASPECT * sheet->height) {
      bars.width = (int)(bars.width * BARS_SHARE);
      crowd.x += bars.width + GAP;
      crowd.width -= bars.width + GAP;
    } else {
      bars.height = (int)MIN(needed, bars.height * BARS_SHARE);
      crowd.y += bars.height + GAP / 2;
      crowd.height -= bars.height + GAP / 2;
    }
    draw_crowd(self, sheet, crowd, cr);
  }
  draw_bars(self, sheet, bars, cr);
}

static void explain_crowd(const LvTable *crowd, uint32_t first, uint32_t last, LvChartHit *hit) {
  hit->origin.from = lv_table_origin(crowd, first).from;
  hit->origin.to = lv_table_origin(crowd, last).to;
  double area = 0;
  double peak = 0;
  for (uint32_t i = first; i <= last; i++) {
    const LvRowOrigin slice = lv_table_origin(crowd, i);
    area += lv_chart_amount(crowd, i, "mean") * (double)(slice.to - slice.from);
    peak = MAX(peak, lv_chart_amount(crowd, i, "peak"));
  }
  const LvTime length = hit->origin.to - hit->origin.from;
  const LvTime resolution = length / (last - first + 1);
  g_autofree char *from = lv_format_time(crowd->trace, hit->origin.from, resolution);
  g_autofree char *to = lv_format_time(crowd->trace, hit->origin.to, resolution);
  GString *text = g_string_append(g_string_new(_("Ranks in I/O")), " · ");
  g_string_append_printf(text, _("%s to %s"), from, to);
  lv_chart_add_quantity(text, _("Mean"), (LvQuantity){area / (double)length, LV_CELL_REAL});
  lv_chart_add_quantity(text, _("Peak"), (LvQuantity){peak, LV_CELL_COUNT});
  hit->text = g_string_free(text, FALSE);
}

/* For a bar, or a piece that stands for several rows. */
static void explain_sum(const Io *self, uint32_t bar, const Piece *piece, LvChartHit *hit) {
  const LvTable *table = self->chart.table;
  const Group *group = &g_array_index(self->bars, Group, bar);
  const LvRowOrigin origin = lv_table_origin(table, piece ? piece->first_row : group->first_row);
  const LvId id = lv_table_cell(table, group->first_row, self->column).id;
  hit->origin.container = origin.container;
  if (piece || self->column == lv_table_column(table, "operation"))
    hit->origin.value = origin.value;
  else if (table->columns[self->column].kind == LV_CELL_CALL_PATH && id != LV_EMPTY_PATH)
    hit->origin.path = id;

  g_autofree char *label = dup_bar_label(bar, self);
  GString *text = g_string_new(label);
  g_autofree char *operation = piece ? dup_operation(self, piece->first_row) : NULL;
  if (operation)
    g_string_append_printf(text, " · %s", operation);
  lv_chart_add_quantity(
      text, _("Time"),
      (LvQuantity){piece ? piece->segment.amount : group->seconds, LV_CELL_DURATION});
  hit->text = g_string_free(text, FALSE);
}

static void explain(const LvChart *chart, LvSpot first, LvSpot last, LvChartHit *hit) {
  const Io *self = (const Io *)chart;
  if (first.plot == PLOT_CROWD) {
    explain_crowd(self->crowd, MIN(first.item, last.item), MAX(first.item, last.item), hit);
    return;
  }
  const Piece *piece = last.part != LV_NONE ? &g_array_index(self->pieces, Piece, last.part) : NULL;
  if (piece && piece->n_rows == 1)
    lv_chart_explain_row(chart, piece->first_row, hit);
  else
    explain_sum(self, last.item, piece, hit);
}

const LvChartKind lv_io_chart = {
    .name = "io",
    .title = N_("I/O"),
    .options = (const LvOption *const[]){&by, NULL},
    .size = sizeof(Io),
    .compute = compute,
    .clear = clear,
    .draw = draw,
    .explain = explain,
};
