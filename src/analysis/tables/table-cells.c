#include "analysis/tables/table-cells.h"

#include <glib/gi18n.h>
#include <math.h>

#include "analysis/decimal-digits.h"
#include "analysis/names.h"
#include "analysis/real-digits.h"
#include "model/path-text.h"

static void append_printable(GString *out, const char *name) {
  g_autofree char *shown = lv_name_dup_printable(name);
  g_string_append(out, shown);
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
  const LvCell cell = lv_table_own_cell(table, row, column);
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

static void append_owned(GString *out, char *text) {
  g_string_append(out, text);
  g_free(text);
}

static void append_duration(GString *out, const LvTrace *trace, LvTickSum ticks) {
  const size_t start = out->len;
  char *room = g_string_set_size(out, start + LV_DURATION_SIZE)->str + start;
  out->len = lv_write_duration(room, trace, ticks) - out->str;
}

/* Rounding to a coarse clock's ticks would turn a short time into none. */
static void append_display_mean(GString *out, const LvTrace *trace, long double ticks) {
  const LvTickSum whole = lv_round_ticks(ticks);
  if (trace->info.ticks_per_second < 1000000000 && ticks != (long double)whole)
    append_owned(out, lv_format_seconds((double)(ticks / trace->info.ticks_per_second)));
  else
    append_duration(out, trace, whole);
}

void lv_table_append_cell_display(const LvTable *table, size_t row, unsigned column, LvCell cell,
                                  GString *out) {
  const LvTrace *trace = table->trace;
  const LvCellKind kind = table->columns[column].kind;
  if (kind == LV_CELL_DURATION && cell.ticks == LV_UNKNOWN_TICKS)
    g_string_append(out, _("unknown"));
  if (!has_data(kind, cell))
    return;
  const LvTerm *stand_in = find_stand_in(kind, cell);
  if (stand_in != NULL) {
    g_string_append(out, _(stand_in->label));
    return;
  }
  switch (kind) {
  case LV_CELL_TEXT:
    append_owned(out, lv_name_dup_printable(cell.text));
    break;
  case LV_CELL_TERM:
    g_string_append(out, _(cell.term->label));
    break;
  case LV_CELL_NAME:
    lv_name_append_display(out, lv_trace_string(lv_table_row_trace(table, row), cell.id));
    break;
  case LV_CELL_CONTAINER:
    lv_append_container_path(out, lv_table_row_trace(table, row), cell.id, append_printable);
    break;
  case LV_CELL_CALL_PATH:
    lv_append_call_path(out, lv_table_row_trace(table, row), cell.id, lv_name_append_display);
    break;
  case LV_CELL_CATEGORY:
    g_string_append(out, lv_category_label(cell.id));
    break;
  case LV_CELL_COUNT:
    append_owned(out, lv_format_count(cell.count));
    break;
  case LV_CELL_BYTES:
    append_owned(out, lv_format_bytes(cell.count));
    break;
  case LV_CELL_BANDWIDTH:
  case LV_CELL_RATIO:
  case LV_CELL_REAL:
    append_owned(out, dup_display_size(cell.real, kind));
    break;
  case LV_CELL_QUANTITY:
    append_owned(out, lv_quantity_dup_display(cell.quantity));
    break;
  case LV_CELL_TIME:
    append_owned(out, cell.ticks == 0
                          ? lv_format_duration(trace, 0)
                          : lv_format_time(trace, (LvTime)cell.ticks, display_resolution(trace)));
    break;
  case LV_CELL_DURATION:
    append_duration(out, trace, cell.ticks);
    break;
  case LV_CELL_MEAN:
    append_display_mean(out, trace, cell.mean);
    break;
  }
}

char *lv_table_dup_display(const LvTable *table, size_t row, unsigned column) {
  g_autoptr(GString) text = g_string_new(NULL);
  lv_table_append_cell_display(table, row, column, lv_table_own_cell(table, row, column), text);
  return g_strdup(text->str);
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
  const int64_t per_second = (int64_t)lv_powers_of_ten[decimals];
  const long double steps = ticks * ((long double)per_second / trace->info.ticks_per_second);
  append_decimal(out, lv_round_ticks(steps), per_second, decimals);
}

void lv_table_append_cell_exact(const LvTable *table, size_t row, unsigned column, LvCell cell,
                                GString *out) {
  const LvTrace *trace = table->trace;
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
    lv_append_container_path(out, lv_table_row_trace(table, row), cell.id, NULL);
    break;
  case LV_CELL_CALL_PATH:
    lv_append_call_path(out, lv_table_row_trace(table, row), cell.id, NULL);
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
