#include "render/charts/compare-bars.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/numbering.h"
#include "render/charts/chart.h"

static LvQuantity quantity_in(const LvTable *table, size_t row, const char *id) {
  return lv_table_quantity(table, row, lv_table_column(table, id));
}

static const char *text_in(const LvTable *table, size_t row, const char *id) {
  return lv_table_cell(table, row, lv_table_column(table, id)).text;
}

static bool has_many_runs(const LvTable *table) {
  return g_str_equal(table->columns[table->n_columns - 1].id, "trace");
}

static bool has_several_types(const LvTable *table) {
  if (!g_str_equal(table->columns[0].id, "type"))
    return false;
  LvId first = LV_NONE;
  for (size_t row = 0; row < table->n_rows; row++) {
    const LvId type = lv_table_cell(table, row, 0).id;
    if (first == LV_NONE)
      first = type;
    else if (type != LV_NONE && type != first)
      return true;
  }
  return false;
}

static void append_cell(GString *label, const LvTable *table, size_t row, const char *id) {
  g_autofree char *text = lv_chart_dup_cell(table, row, id);
  g_string_append_printf(label, "%s%s", label->len > 0 ? " · " : "",
                         *text != '\0' ? text : _("Between calls"));
}

static char *dup_row_label(const LvCompareBars *bars, size_t row) {
  static const char *const subjects[] = {
      [LV_COMPARE_BY_STATE] = "state",       [LV_COMPARE_BY_CONTAINER] = "state",
      [LV_COMPARE_BY_PATH] = "path",         [LV_COMPARE_BY_WAITS] = "kind",
      [LV_COMPARE_BY_COUNTERS] = "state",    [LV_COMPARE_BY_IO] = "operation",
      [LV_COMPARE_BY_EFFICIENCY] = "metric",
  };
  const LvTable *table = bars->table;
  GString *label = g_string_new(NULL);
  if (bars->grouping == LV_COMPARE_BY_CONTAINER)
    append_cell(label, table, row, "container");
  append_cell(label, table, row, subjects[bars->grouping]);
  if (bars->tells_types)
    append_cell(label, table, row, "type");
  if (!bars->is_paired && has_many_runs(table))
    append_cell(label, table, row, "trace");
  g_autofree char *side = lv_chart_dup_cell(table, row, "only_in");
  if (!bars->is_paired && *side != '\0')
    /* Translators: the run, A or B. */
    g_string_append_printf(g_string_append_c(label, ' '), _("(only %s)"), side);
  return g_string_free(label, FALSE);
}

char *lv_compare_bars_dup_label(uint32_t item, const void *data) {
  const LvCompareBars *bars = data;
  return dup_row_label(bars, g_array_index(bars->item_rows, uint32_t, item));
}

static void add_segment(LvCompareBars *bars, LvPlotSegment segment, uint32_t row) {
  g_array_append_val(bars->segments, segment);
  g_array_append_val(bars->segment_rows, row);
}

static void list_changes(LvCompareBars *bars) {
  const unsigned column = lv_table_column(bars->table, "change");
  for (uint32_t row = 0; row < bars->table->n_rows; row++) {
    const double change = lv_table_quantity(bars->table, row, column).amount;
    if (change == 0)
      break;
    add_segment(bars, (LvPlotSegment){bars->item_rows->len, change > 0, change}, row);
    g_array_append_val(bars->item_rows, row);
  }
}

/* The row's figures for the first run and for its own; false if it is not to be drawn. */
static bool read_pair(LvCompareBars *bars, uint32_t row, const char *metric, double *amounts) {
  const LvTable *table = bars->table;
  const bool is_time = bars->grouping == LV_COMPARE_BY_WAITS || bars->grouping == LV_COMPARE_BY_IO;
  if (metric != NULL && !g_str_equal(text_in(table, row, "metric"), metric))
    return false;
  const LvQuantity a = quantity_in(table, row, is_time ? "time_a" : "value_a");
  const LvQuantity b = quantity_in(table, row, is_time ? "time_b" : "value_b");
  const LvCellKind unit = isnan(a.amount) ? b.kind : a.kind;
  amounts[0] = a.amount;
  amounts[1] = b.amount;
  if (is_time)
    return a.amount != 0 || b.amount != 0;
  if ((isnan(a.amount) && isnan(b.amount)) ||
      (bars->grouping == LV_COMPARE_BY_EFFICIENCY && unit != LV_CELL_RATIO))
    return false;
  bars->unit = unit;
  return true;
}

static void set_segment(LvCompareBars *bars, size_t index, double amount, uint32_t row) {
  g_array_index(bars->segments, LvPlotSegment, index).amount = amount;
  g_array_index(bars->segment_rows, uint32_t, index) = row;
}

/* A wait that is 0 both in the first run and in another has no row that is drawn. */
static void add_item(LvCompareBars *bars, uint32_t row, uint32_t n_runs, double first) {
  const double absent = bars->grouping == LV_COMPARE_BY_WAITS && first == 0 ? 0 : NAN;
  for (uint32_t run = 0; run < n_runs; run++)
    add_segment(bars, (LvPlotSegment){bars->item_rows->len, run, run == 0 ? first : absent}, row);
  g_array_append_val(bars->item_rows, row);
}

/* With many runs, the rows that have one label share an item. */
static void list_pairs(LvCompareBars *bars, GStrv runs, const char *metric) {
  const LvTable *table = bars->table;
  const uint32_t n_runs = g_strv_length(runs);
  g_autoptr(LvNumbering) labels = lv_numbering_new();
  double amounts[2];
  for (uint32_t row = 0; row < table->n_rows; row++) {
    if (!read_pair(bars, row, metric, amounts))
      continue;
    g_autofree char *label = n_runs > 2 ? dup_row_label(bars, row) : NULL;
    const uint32_t item = label != NULL ? lv_numbering_text(labels, label) : bars->item_rows->len;
    if (item == bars->item_rows->len)
      add_item(bars, row, n_runs, amounts[0]);
    for (uint32_t run = 1; run < n_runs; run++) {
      if (n_runs == 2 || g_str_equal(runs[run], text_in(table, row, "trace")))
        set_segment(bars, (size_t)item * n_runs + run, amounts[1], row);
    }
  }
}

LvCompareBars lv_compare_bars_new(const LvTable *table, LvCompareGrouping grouping, GStrv runs,
                                  const char *metric) {
  LvCompareBars bars = {.table = table,
                        .grouping = grouping,
                        .is_paired = grouping >= LV_COMPARE_BY_WAITS,
                        .tells_types = has_several_types(table),
                        .unit = LV_CELL_DURATION,
                        .segments = g_array_new(FALSE, FALSE, sizeof(LvPlotSegment)),
                        .segment_rows = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
                        .item_rows = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
  if (bars.is_paired)
    list_pairs(&bars, runs, metric);
  else
    list_changes(&bars);
  return bars;
}

void lv_compare_bars_clear(LvCompareBars *bars) {
  g_clear_pointer(&bars->segments, g_array_unref);
  g_clear_pointer(&bars->segment_rows, g_array_unref);
  g_clear_pointer(&bars->item_rows, g_array_unref);
}

GStrv lv_compare_bars_list_metrics(const LvTable *table) {
  g_autoptr(GStrvBuilder) names = g_strv_builder_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (int pass = 0; pass < 2; pass++) {
    for (size_t row = 0; row < table->n_rows; row++) {
      const char *name = text_in(table, row, "metric");
      if ((pass == 1 || !isnan(quantity_in(table, row, "change").amount)) &&
          g_hash_table_add(seen, (gpointer)name))
        g_strv_builder_add(names, name);
    }
  }
  return g_strv_builder_end(names);
}
