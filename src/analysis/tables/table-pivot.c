#include "analysis/tables/table-pivot.h"

enum {
  COLUMN_TRACE,
  COLUMN_METRIC,
  COLUMN_VALUE,
  N_COLUMNS
};

static bool has_figures_by_trace(const LvTable *table) {
  return table->n_columns == N_COLUMNS && g_str_equal(table->columns[COLUMN_TRACE].id, "trace") &&
         table->columns[COLUMN_METRIC].kind == LV_CELL_TERM;
}

/* The same trace may be given twice, so its name does not tell where its rows end. */
static size_t count_metrics(const LvTable *table) {
  for (size_t row = 1; row < table->n_rows; row++)
    if (lv_table_cell(table, row, COLUMN_METRIC).term ==
        lv_table_cell(table, 0, COLUMN_METRIC).term)
      return row;
  return table->n_rows;
}

LvTable *lv_table_pivot_traces(const LvTable *table) {
  const size_t n_metrics = has_figures_by_trace(table) ? count_metrics(table) : 0;
  if (n_metrics == 0 || n_metrics == table->n_rows)
    return NULL;
  const unsigned n_traces = (unsigned)(table->n_rows / n_metrics);
  g_autofree LvTableColumn *columns = g_new(LvTableColumn, 1 + n_traces);
  columns[0] = table->columns[COLUMN_METRIC];
  for (unsigned i = 0; i < n_traces; i++) {
    g_autofree char *name = lv_table_dup_display(table, i * n_metrics, COLUMN_TRACE);
    columns[1 + i] = table->columns[COLUMN_VALUE];
    columns[1 + i].title = g_intern_string(name);
  }
  LvTable *pivot = lv_table_new(table->trace, columns, 1 + n_traces);
  g_autofree LvCell *cells = g_new(LvCell, 1 + n_traces);
  for (size_t row = 0; row < n_metrics; row++) {
    cells[0] = lv_table_cell(table, row, COLUMN_METRIC);
    for (unsigned i = 0; i < n_traces; i++)
      cells[1 + i] = lv_table_cell(table, i * n_metrics + row, COLUMN_VALUE);
    lv_table_add_row(pivot, cells, LV_NO_ORIGIN);
  }
  return pivot;
}
