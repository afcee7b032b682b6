#include "analysis/table.h"

#include <glib/gi18n.h>

#include "analysis/names.h"
#include "analysis/tables/table-cells.h"
#include "analysis/tables/table-rows.h"

LvTable *lv_table_new_computed(LvTrace *trace, const LvTableColumn *columns, unsigned n_columns,
                               size_t n_rows, const LvTableSource *source, void *data) {
  LvTable *table = g_atomic_rc_box_new(LvTable);
  *table = (LvTable){
      .trace = lv_trace_ref(trace),
      .columns = g_memdup2(columns, n_columns * sizeof *columns),
      .n_columns = n_columns,
      .n_rows = n_rows,
      .notes = g_ptr_array_new_with_free_func(g_free),
      .source = source,
      .data = data,
  };
  return table;
}

LvTable *lv_table_new(LvTrace *trace, const LvTableColumn *columns, unsigned n_columns) {
  return lv_table_new_computed(trace, columns, n_columns, 0, &lv_table_rows_source,
                               lv_table_rows_new(columns, n_columns));
}

LvTable *lv_table_ref(LvTable *table) {
  return g_atomic_rc_box_acquire(table);
}

static void clear(void *data) {
  LvTable *table = data;
  table->source->free(table->data);
  g_ptr_array_unref(table->notes);
  g_clear_pointer(&table->row_traces, g_ptr_array_unref);
  g_free(table->columns);
  lv_trace_unref(table->trace);
}

void lv_table_free(LvTable *table) {
  g_atomic_rc_box_release_full(table, clear);
}

void lv_table_add_row(LvTable *table, const LvCell *cells, LvRowOrigin origin) {
  g_return_if_fail(table->source == &lv_table_rows_source);
  lv_table_rows_add(table->data, cells, &origin);
  table->n_rows++;
}

void lv_table_add_foreign_row(LvTable *table, LvTrace *trace, const LvCell *cells,
                              LvRowOrigin origin) {
  if (trace != table->trace) {
    if (table->row_traces == NULL)
      table->row_traces = g_ptr_array_new_with_free_func((GDestroyNotify)lv_trace_unref);
    while (table->row_traces->len < table->n_rows)
      g_ptr_array_add(table->row_traces, lv_trace_ref(table->trace));
    g_ptr_array_add(table->row_traces, lv_trace_ref(trace));
  }
  lv_table_add_row(table, cells, origin);
}

LvTrace *lv_table_row_trace(const LvTable *table, size_t row) {
  const GPtrArray *traces = table->row_traces;
  return traces != NULL && row < traces->len ? traces->pdata[row] : table->trace;
}

void lv_table_add_note(LvTable *table, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *note = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_ptr_array_add(table->notes, lv_name_dup_printable(note));
}

void lv_table_add_notes(LvTable *table, const GPtrArray *notes) {
  for (guint i = 0; i < notes->len; i++)
    lv_table_add_note(table, "%s", (const char *)notes->pdata[i]);
}

void lv_table_add_count_note(LvTable *table, const char *what, uint64_t count) {
  g_autofree char *number = lv_format_count(count);
  /* Translators: what a trace lacks, and how often. */
  lv_table_add_note(table, _("%s: %s."), what, number);
}

unsigned lv_table_column(const LvTable *table, const char *id) {
  for (unsigned column = 0; column < table->n_columns; column++) {
    if (g_str_equal(table->columns[column].id, id))
      return column;
  }
  g_return_val_if_reached(0);
}

LvCell lv_table_cell(const LvTable *table, size_t row, unsigned column) {
  const LvCellKind kind = table->columns[column].kind;
  const bool is_id = kind == LV_CELL_NAME || kind == LV_CELL_CONTAINER || kind == LV_CELL_CALL_PATH;
  return is_id && lv_table_row_trace(table, row) != table->trace
             ? (LvCell){.id = LV_NONE}
             : lv_table_own_cell(table, row, column);
}

LvRowOrigin lv_table_origin(const LvTable *table, size_t row) {
  return table->source->origin(table->data, row);
}
