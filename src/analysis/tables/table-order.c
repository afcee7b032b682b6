#include "analysis/tables/table-order.h"

#include <math.h>

#include "analysis/names.h"
#include "analysis/radix-sort.h"
#include "model/parallel.h"

#define ROWS_PER_JOB 1024

/* Node 0 is the top, and node `row + 1` is that row, so LV_TABLE_TOP + 1 wraps round to it. */
struct LvTableOrder {
  LvTable *table;
  uint32_t *parents;
  uint32_t *places;
  uint32_t *children; /* grouped by parent */
  uint32_t *starts;   /* of each node's group, and the end of the last */
};

typedef struct {
  const LvTable *table;
  unsigned column;
  bool is_descending;
  GCancellable *cancellable;
  double *numbers; /* or else `texts`, where NULL is no data */
  char **texts;
  size_t n_shared; /* bytes with which all texts begin */
} Keys;

char *lv_table_dup_listed(const LvTable *table, size_t row, unsigned column) {
  if (!table->is_tree || table->columns[column].kind != LV_CELL_CALL_PATH)
    return lv_table_dup_display(table, row, column);
  const LvTrace *trace = table->trace;
  const LvId value = trace->paths[lv_table_cell(table, row, column).id].value;
  return lv_name_dup_display(value == LV_NONE ? ""
                                              : lv_trace_string(trace, trace->values[value].name));
}

static double number_key(const LvTable *table, size_t row, unsigned column) {
  /* Times since 1970 would lose their last digits. */
  if (table->columns[column].kind == LV_CELL_TIME)
    return (double)(lv_table_cell(table, row, column).ticks - table->trace->info.start);
  return lv_table_quantity(table, row, column).amount;
}

/* In it, "rank-9" comes before "rank-10". */
static char *dup_text_key(const LvTable *table, size_t row, unsigned column) {
  g_autofree char *text = lv_table_dup_listed(table, row, column);
  g_autofree char *folded = g_utf8_casefold(text, -1);
  return *text == '\0' ? NULL : g_utf8_collate_key_for_filename(folded, -1);
}

static int compare_rows(const void *first, const void *second, void *data) {
  const Keys *keys = data;
  const uint32_t a = *(const uint32_t *)first;
  const uint32_t b = *(const uint32_t *)second;
  if (keys->numbers != NULL) {
    const double x = keys->numbers[a];
    const double y = keys->numbers[b];
    if (isnan(x) || isnan(y))
      return (isnan(x) != 0) - (isnan(y) != 0);
    return keys->is_descending ? LV_COMPARE(y, x) : LV_COMPARE(x, y);
  }
  const char *x = keys->texts[a];
  const char *y = keys->texts[b];
  if (x == NULL || y == NULL)
    return (x == NULL) - (y == NULL);
  return keys->is_descending ? strcmp(y, x) : strcmp(x, y);
}

/* A whole number that agrees with compare_rows, but may tie where that does not. */
static uint64_t rank_row(const void *item, void *data) {
  const Keys *keys = data;
  const uint32_t row = *(const uint32_t *)item;
  if (keys->numbers != NULL ? isnan(keys->numbers[row]) : keys->texts[row] == NULL)
    return UINT64_MAX;
  uint64_t rank = 0;
  if (keys->numbers != NULL) {
    rank = lv_sort_key_rising(keys->numbers[row]);
  } else {
    const char *rest = keys->texts[row] + keys->n_shared;
    memcpy(&rank, rest, strnlen(rest, sizeof rank));
    rank = GUINT64_FROM_BE(rank);
  }
  return keys->is_descending ? ~rank : rank;
}

static void make_keys(size_t first, size_t end, unsigned worker, void *data) {
  const Keys *keys = data;
  if (g_cancellable_is_cancelled(keys->cancellable))
    return;
  for (size_t row = first; row < end; row++) {
    if (keys->numbers != NULL)
      keys->numbers[row] = number_key(keys->table, row, keys->column);
    else
      keys->texts[row] = dup_text_key(keys->table, row, keys->column);
  }
}

static size_t count_shared_bytes(char *const *texts, size_t n_texts) {
  const char *first = NULL;
  size_t n_shared = 0;
  for (size_t i = 0; i < n_texts; i++) {
    if (texts[i] == NULL)
      continue;
    if (first == NULL)
      n_shared = strlen(first = texts[i]);
    while (strncmp(first, texts[i], n_shared) != 0)
      n_shared--;
  }
  return n_shared;
}

static bool sort_rows(uint32_t *rows, const LvTable *table, unsigned column, bool is_descending,
                      GCancellable *cancellable) {
  const bool is_number = lv_cell_kind_is_number(table->columns[column].kind);
  const size_t n_texts = is_number ? 0 : table->n_rows;
  g_autofree double *numbers = is_number ? g_new(double, table->n_rows) : NULL;
  g_autofree char **texts = g_new0(char *, n_texts);
  Keys keys = {table, column, is_descending, cancellable, numbers, texts, 0};
  lv_parallel_for_ranges(table->n_rows, ROWS_PER_JOB, make_keys, &keys);
  const bool is_complete = !g_cancellable_is_cancelled(cancellable);
  if (is_complete) {
    keys.n_shared = count_shared_bytes(texts, n_texts);
    lv_sort_by_key(rows, table->n_rows, sizeof *rows, rank_row, compare_rows, &keys);
  }
  for (size_t i = 0; i < n_texts; i++)
    g_free(texts[i]);
  return is_complete;
}

static uint32_t depth_of(const LvTable *table, uint32_t row) {
  const LvId path = lv_table_origin(table, row).path;
  return path == LV_NONE ? 0 : table->trace->paths[path].depth;
}

static uint32_t *find_parents(const LvTable *table) {
  uint32_t *parents = g_new0(uint32_t, table->n_rows);
  for (uint32_t row = 0; row < table->n_rows; row++) {
    uint32_t parent = table->is_tree ? row - 1 : LV_TABLE_TOP;
    while (parent != LV_TABLE_TOP && depth_of(table, parent) >= depth_of(table, row))
      parent = parents[parent];
    parents[row] = parent;
  }
  return parents;
}

static void group_by_parent(LvTableOrder *order, const uint32_t *sorted) {
  const size_t n_rows = order->table->n_rows;
  order->starts = g_new0(uint32_t, n_rows + 2);
  order->places = g_new0(uint32_t, n_rows);
  order->children = g_new(uint32_t, n_rows);
  uint32_t *counts = order->starts + 1;
  for (size_t i = 0; i < n_rows; i++)
    order->places[sorted[i]] = counts[order->parents[sorted[i]] + 1]++;
  for (size_t node = 0; node <= n_rows; node++)
    order->starts[node + 1] += order->starts[node];
  for (uint32_t row = 0; row < n_rows; row++)
    order->children[order->starts[order->parents[row] + 1] + order->places[row]] = row;
}

LvTableOrder *lv_table_order_new(LvTable *table, int column, bool is_descending,
                                 GCancellable *cancellable) {
  g_autofree uint32_t *sorted = g_new0(uint32_t, table->n_rows);
  for (uint32_t row = 0; row < table->n_rows; row++)
    sorted[row] = row;
  if (column != LV_UNSORTED && !sort_rows(sorted, table, column, is_descending, cancellable))
    return NULL;
  LvTableOrder *order = g_atomic_rc_box_new0(LvTableOrder);
  order->table = lv_table_ref(table);
  order->parents = find_parents(table);
  group_by_parent(order, sorted);
  return order;
}

LvTableOrder *lv_table_order_ref(LvTableOrder *order) {
  return g_atomic_rc_box_acquire(order);
}

static void clear(void *data) {
  LvTableOrder *order = data;
  lv_table_free(order->table);
  g_free(order->parents);
  g_free(order->places);
  g_free(order->children);
  g_free(order->starts);
}

void lv_table_order_unref(LvTableOrder *order) {
  g_atomic_rc_box_release_full(order, clear);
}

LvTable *lv_table_order_table(const LvTableOrder *order) {
  return order->table;
}

uint32_t lv_table_order_n_children(const LvTableOrder *order, uint32_t parent) {
  return order->starts[parent + 2] - order->starts[parent + 1];
}

uint32_t lv_table_order_child(const LvTableOrder *order, uint32_t parent, uint32_t place) {
  return order->children[order->starts[parent + 1] + place];
}

uint32_t lv_table_order_parent(const LvTableOrder *order, uint32_t row) {
  return order->parents[row];
}

uint32_t lv_table_order_place(const LvTableOrder *order, uint32_t row) {
  return order->places[row];
}
