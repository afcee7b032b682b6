#include "analysis/table.h"

#include <glib/gi18n.h>
#include <math.h>

#include "analysis/names.h"
#include "analysis/real-digits.h"

#define TEXT_CHUNK_SIZE 4096

/* A column keeps only the bytes of the member that it uses. */
static unsigned cell_size(LvCellKind kind) {
  if (kind >= LV_CELL_TIME)
    return sizeof(LvCell);
  return kind <= LV_CELL_TERM || lv_cell_kind_is_number(kind) ? sizeof(uint64_t) : sizeof(LvId);
}

LvTable *lv_table_new(LvTrace *trace, const LvTableColumn *columns, unsigned n_columns) {
  LvTable *table = g_atomic_rc_box_new(LvTable);
  *table = (LvTable){
      .trace = lv_trace_ref(trace),
      .columns = g_memdup2(columns, n_columns * sizeof *columns),
      .n_columns = n_columns,
      .notes = g_ptr_array_new_with_free_func(g_free),
      .cells = g_new(GArray *, n_columns),
      .origins = g_array_new(FALSE, FALSE, sizeof(LvRowOrigin)),
      .texts = g_string_chunk_new(TEXT_CHUNK_SIZE),
  };
  for (unsigned column = 0; column < n_columns; column++)
    table->cells[column] = g_array_new(FALSE, FALSE, cell_size(columns[column].kind));
  return table;
}

LvTable *lv_table_ref(LvTable *table) {
  return g_atomic_rc_box_acquire(table);
}

static void clear(void *data) {
  LvTable *table = data;
  for (unsigned column = 0; column < table->n_columns; column++)
    g_array_unref(table->cells[column]);
  g_free(table->cells);
  g_ptr_array_unref(table->notes);
  g_array_unref(table->origins);
  g_string_chunk_free(table->texts);
  g_clear_pointer(&table->row_traces, g_ptr_array_unref);
  g_free(table->columns);
  lv_trace_unref(table->trace);
}

void lv_table_free(LvTable *table) {
  g_atomic_rc_box_release_full(table, clear);
}

void lv_table_add_row(LvTable *table, const LvCell *cells, LvRowOrigin origin) {
  for (unsigned column = 0; column < table->n_columns; column++) {
    LvCell cell = cells[column];
    if (table->columns[column].kind == LV_CELL_TEXT)
      cell.text = g_string_chunk_insert_const(table->texts, cell.text);
    g_array_append_vals(table->cells[column], &cell, 1);
  }
  g_array_append_val(table->origins, origin);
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

unsigned lv_table_column(const LvTable *table, const char *id) {
  for (unsigned column = 0; column < table->n_columns; column++) {
    if (g_str_equal(table->columns[column].id, id))
      return column;
  }
  g_return_val_if_reached(0);
}

static LvCell stored_cell(const LvTable *table, size_t row, unsigned column) {
  const size_t size = cell_size(table->columns[column].kind);
  LvCell cell = {0};
  memcpy(&cell, table->cells[column]->data + row * size, size);
  return cell;
}

LvCell lv_table_cell(const LvTable *table, size_t row, unsigned column) {
  const LvCellKind kind = table->columns[column].kind;
  const bool is_id = kind == LV_CELL_NAME || kind == LV_CELL_CONTAINER || kind == LV_CELL_CALL_PATH;
  return is_id && lv_table_row_trace(table, row) != table->trace ? (LvCell){.id = LV_NONE}
                                                                 : stored_cell(table, row, column);
}

LvRowOrigin lv_table_origin(const LvTable *table, size_t row) {
  return g_array_index(table->origins, LvRowOrigin, row);
}

static char *dup_display_container(const LvTrace *trace, LvId container) {
  g_autofree char *path = lv_trace_dup_container_path(trace, container);
  return lv_name_is_plain(path) ? g_steal_pointer(&path) : lv_name_dup_printable(path);
}

static char *dup_display_call_path(const LvTrace *trace, LvId path) {
  const uint32_t depth = trace->paths[path].depth;
  g_autofree LvId *names = g_new(LvId, depth);
  for (uint32_t i = depth; i > 0; i--, path = trace->paths[path].parent)
    names[i - 1] = trace->values[trace->paths[path].value].name;
  GString *text = g_string_new(NULL);
  for (uint32_t i = 0; i < depth; i++) {
    g_autofree char *shown = lv_name_dup_display(lv_trace_string(trace, names[i]));
    if (i > 0)
      g_string_append_c(text, '/');
    for (const char *c = shown; *c != '\0'; c++) {
      if (*c == '/')
        g_string_append_c(text, '\\');
      g_string_append_c(text, *c);
    }
  }
  return g_string_free(text, FALSE);
}

/* Enough to place a time within a millionth of the run. */
static LvTime display_resolution(const LvTrace *trace) {
  return (trace->info.end - trace->info.start) / 1000000;
}

/* The word that takes the place of a container or call path, or NULL. */
static const LvTerm *find_stand_in(LvCellKind kind, LvCell cell) {
  static const LvTerm between_calls = {"(between calls)", N_("Between calls")};
  static const LvTerm unattributed = {"(unattributed)", N_("Unattributed")};
  if (kind != LV_CELL_CONTAINER && kind != LV_CELL_CALL_PATH)
    return NULL;
  if (cell.id == LV_BETWEEN_CALLS)
    return &between_calls;
  return cell.id == LV_UNATTRIBUTED ? &unattributed : NULL;
}

static bool has_data(LvCellKind kind, LvCell cell) {
  switch (kind) {
  case LV_CELL_TERM:
    return cell.term != NULL;
  case LV_CELL_CONTAINER:
  case LV_CELL_CALL_PATH:
    return cell.id != LV_NONE;
  case LV_CELL_COUNT:
  case LV_CELL_BYTES:
    return cell.count != LV_NO_COUNT;
  case LV_CELL_DURATION:
    return cell.ticks > LV_UNKNOWN_TICKS;
  case LV_CELL_QUANTITY:
    return isfinite(cell.quantity.amount);
  case LV_CELL_BANDWIDTH:
  case LV_CELL_RATIO:
  case LV_CELL_REAL:
    return isfinite(cell.real);
  case LV_CELL_MEAN:
    return isfinite(cell.mean);
  default:
    return true;
  }
}

LvQuantity lv_table_quantity(const LvTable *table, size_t row, unsigned column) {
  const LvCellKind kind = table->columns[column].kind;
  const LvCell cell = stored_cell(table, row, column);
  const double per_second = (double)table->trace->info.ticks_per_second;
  if (!has_data(kind, cell))
    return (LvQuantity){NAN, LV_CELL_REAL};
  switch (kind) {
  case LV_CELL_COUNT:
  case LV_CELL_BYTES:
    return (LvQuantity){(double)cell.count, kind};
  case LV_CELL_TIME:
  case LV_CELL_DURATION:
    return (LvQuantity){(double)cell.ticks / per_second, LV_CELL_DURATION};
  case LV_CELL_MEAN:
    return (LvQuantity){(double)cell.mean / per_second, LV_CELL_DURATION};
  case LV_CELL_QUANTITY:
    return cell.quantity;
  default:
    return (LvQuantity){cell.real, kind};
  }
}

static char *dup_display_size(double amount, LvCellKind kind) {
  const bool is_natural = amount < 0x1p63;
  if (kind == LV_CELL_COUNT && is_natural)
    return lv_format_count((uint64_t)llround(amount));
  if (kind == LV_CELL_BYTES && is_natural)
    return lv_format_bytes((uint64_t)llround(amount));
  if (kind == LV_CELL_BANDWIDTH)
    return lv_format_bandwidth(amount);
  if (kind == LV_CELL_RATIO)
    return lv_format_ratio(amount);
  return kind == LV_CELL_DURATION ? lv_format_seconds(amount) : lv_format_real(amount);
}

char *lv_quantity_dup_display(LvQuantity quantity) {
  if (!isfinite(quantity.amount))
    return g_strdup("");
  g_autofree char *size = dup_display_size(fabs(quantity.amount), quantity.kind);
  return quantity.amount < 0 ? g_strconcat("-", size, NULL) : g_steal_pointer(&size);
}

/* Rounding to a coarse clock's ticks would turn a short time into none. */
static char *dup_display_mean(const LvTrace *trace, long double ticks) {
  return trace->info.ticks_per_second < 1000000000 && ticks != roundl(ticks)
             ? lv_format_seconds((double)(ticks / trace->info.ticks_per_second))
             : lv_format_duration(trace, (LvTickSum)roundl(ticks));
}

char *lv_table_dup_display(const LvTable *table, size_t row, unsigned column) {
  const LvTrace *trace = table->trace;
  const LvCell cell = stored_cell(table, row, column);
  if (table->columns[column].kind == LV_CELL_DURATION && cell.ticks == LV_UNKNOWN_TICKS)
    return g_strdup(_("unknown"));
  if (!has_data(table->columns[column].kind, cell))
    return g_strdup("");
  const LvTerm *stand_in = find_stand_in(table->columns[column].kind, cell);
  if (stand_in != NULL)
    return g_strdup(_(stand_in->label));
  switch (table->columns[column].kind) {
  case LV_CELL_TEXT:
    return lv_name_dup_printable(cell.text);
  case LV_CELL_TERM:
    return g_strdup(_(cell.term->label));
  case LV_CELL_REAL:
    return lv_format_real(cell.real);
  case LV_CELL_QUANTITY:
    return lv_quantity_dup_display(cell.quantity);
  case LV_CELL_NAME:
    return lv_name_dup_display(lv_trace_string(lv_table_row_trace(table, row), cell.id));
  case LV_CELL_CONTAINER:
    return dup_display_container(lv_table_row_trace(table, row), cell.id);
  case LV_CELL_CALL_PATH:
    return dup_display_call_path(lv_table_row_trace(table, row), cell.id);
  case LV_CELL_CATEGORY:
    return g_strdup(lv_category_label(cell.id));
  case LV_CELL_COUNT:
    return lv_format_count(cell.count);
  case LV_CELL_BYTES:
    return lv_format_bytes(cell.count);
  case LV_CELL_BANDWIDTH:
    return lv_format_bandwidth(cell.rate);
  case LV_CELL_RATIO:
    return lv_format_ratio(cell.ratio);
  case LV_CELL_TIME:
    return cell.ticks == 0 ? lv_format_duration(trace, 0)
                           : lv_format_time(trace, (LvTime)cell.ticks, display_resolution(trace));
  case LV_CELL_DURATION:
    return lv_format_duration(trace, cell.ticks);
  case LV_CELL_MEAN:
    return dup_display_mean(trace, cell.mean);
  }
  g_return_val_if_reached(NULL);
}

static void append_owned(GString *out, char *text) {
  g_string_append(out, text);
  g_free(text);
}

static void append_decimal(GString *out, LvTickSum number, int64_t per_unit, int decimals) {
  char digits[LV_DECIMAL_SIZE];
  g_string_append_len(out, digits, lv_write_decimal(digits, number, per_unit, decimals) - digits);
}

static void append_real(GString *out, double number) {
  /* Most counts are whole, which is quickest. */
  if (number == trunc(number) && fabs(number) < 1e15) {
    append_decimal(out, (int64_t)number, 1, 0);
    return;
  }
  char digits[LV_REAL_SIZE];
  g_string_append_len(out, digits, lv_write_significant(digits, number, 15, ".") - digits);
}

static void append_mean(GString *out, const LvTrace *trace, long double ticks) {
  const int decimals = lv_exact_decimals(trace);
  int64_t per_second = 1;
  for (int i = 0; i < decimals; i++)
    per_second *= 10;
  const long double steps = ticks * ((long double)per_second / trace->info.ticks_per_second);
  append_decimal(out, (LvTickSum)roundl(steps), per_second, decimals);
}

void lv_table_append_exact(const LvTable *table, size_t row, unsigned column, GString *out) {
  const LvTrace *trace = table->trace;
  const LvCell cell = stored_cell(table, row, column);
  if (!has_data(table->columns[column].kind, cell))
    return;
  const LvTerm *stand_in = find_stand_in(table->columns[column].kind, cell);
  if (stand_in != NULL) {
    g_string_append(out, stand_in->id);
    return;
  }
  switch (table->columns[column].kind) {
  case LV_CELL_TEXT:
    append_owned(out, g_utf8_make_valid(cell.text, -1));
    break;
  case LV_CELL_TERM:
    g_string_append(out, cell.term->id);
    break;
  case LV_CELL_QUANTITY:
    if (cell.quantity.kind == LV_CELL_COUNT && fabs(cell.quantity.amount) >= 1e15 &&
        fabs(cell.quantity.amount) < 0x1p100)
      append_decimal(out, (LvTickSum)cell.quantity.amount, 1, 0);
    else
      append_real(out, cell.quantity.amount);
    break;
  case LV_CELL_NAME:
    g_string_append(out, lv_trace_string(lv_table_row_trace(table, row), cell.id));
    break;
  case LV_CELL_CONTAINER:
    append_owned(out, lv_trace_dup_container_path(lv_table_row_trace(table, row), cell.id));
    break;
  case LV_CELL_CALL_PATH:
    append_owned(out, lv_trace_dup_call_path(lv_table_row_trace(table, row), cell.id));
    break;
  case LV_CELL_CATEGORY:
    g_string_append(out, lv_category_id(cell.id));
    break;
  case LV_CELL_COUNT:
  case LV_CELL_BYTES:
    append_decimal(out, cell.count, 1, 0);
    break;
  case LV_CELL_BANDWIDTH:
  case LV_CELL_RATIO:
  case LV_CELL_REAL:
    append_real(out, cell.real);
    break;
  case LV_CELL_TIME:
  case LV_CELL_DURATION:
    append_decimal(out, cell.ticks, trace->info.ticks_per_second, lv_exact_decimals(trace));
    break;
  case LV_CELL_MEAN:
    append_mean(out, trace, cell.mean);
    break;
  }
}
