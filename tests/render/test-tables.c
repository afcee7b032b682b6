/* Long tables are stored, sorted and written as they would be a cell at a time. */
#include <errno.h>
#include <math.h>

#include "analysis/tables/table-cells.h"
#include "analysis/tables/table-order.h"
#include "analysis/tables/table-writers.h"
#include "sketch.h"

/* Enough for several rounds of blocks. */
#define N_ROWS 40000

enum {
  WORDS,
  TICKS,
  REAL,
};

static LvRowOrigin origin_of(size_t row) {
  LvRowOrigin origin = LV_NO_ORIGIN;
  origin.peer = (LvId)row;
  origin.longest = row % 7 == 3 && row < N_ROWS / 2 ? (LvTime)row : 0;
  return origin;
}

static LvTable *make_table(void) {
  static const LvTableColumn columns[] = {{"words", "Words", LV_CELL_TEXT},
                                          {"ticks", "Ticks", LV_CELL_DURATION},
                                          {"real", "Real", LV_CELL_REAL}};
  Sketch sketch = sketch_begin();
  g_autoptr(LvTrace) trace = sketch_finish(&sketch);
  LvTable *table = lv_table_new(trace, columns, G_N_ELEMENTS(columns));
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (size_t row = 0; row < N_ROWS; row++) {
    const int number = g_rand_int_range(random, 0, 3000);
    char words[64];
    g_snprintf(words, sizeof words, "task%s%d",
               number % 5 ? "" : "withaverylongandwindingnamebefore", number);
    const LvCell cells[] = {{.text = number % 97 ? words : ""},
                            {.ticks = number % 89 ? g_rand_int(random) >> row % 32 : LV_NO_TICKS},
                            {.real = number % 83 ? (number - 1500) / 8.0 : NAN}};
    lv_table_add_row(table, cells, origin_of(row));
  }
  return table;
}

static char *dup_written(const LvTable *table, LvTableFormat format) {
  g_autofree char *text = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&text, &size);
  lv_table_write(table, format, out);
  fclose(out);
  return g_strndup(text, size);
}

static void test_origins(void) {
  g_autoptr(LvTable) table = make_table();
  for (size_t row = 0; row < N_ROWS; row++) {
    const LvRowOrigin kept = lv_table_origin(table, row);
    const LvRowOrigin given = origin_of(row);
    g_assert_cmpmem(&kept, sizeof kept, &given, sizeof given);
  }
}

static void test_exact(void) {
  g_autoptr(LvTable) table = make_table();
  g_autoptr(GString) csv = g_string_new("words,ticks,real\n");
  g_autoptr(GString) json = g_string_new("[");
  for (size_t row = 0; row < N_ROWS; row++) {
    for (unsigned column = WORDS; column <= REAL; column++) {
      lv_table_append_cell_exact(table, row, column, lv_table_own_cell(table, row, column), csv);
      g_string_append_c(csv, column == REAL ? '\n' : ',');
    }
    lv_table_append_json_members(table, row, g_string_append(json, "\n  {"));
    g_string_append(json, row + 1 < N_ROWS ? "}," : "}\n]\n");
  }
  g_autofree char *written_csv = dup_written(table, LV_TABLE_CSV);
  g_autofree char *written_json = dup_written(table, LV_TABLE_JSON);
  g_assert_true(g_str_equal(written_csv, csv->str));
  g_assert_true(g_str_equal(written_json, json->str));
}

static void test_text(void) {
  g_autoptr(LvTable) table = make_table();
  g_autofree char *text = dup_written(table, LV_TABLE_TEXT);
  const char *line = strchr(text, '\n') + 1;
  const glong width = line - text - 1;
  for (size_t row = 0; row < N_ROWS; row++) {
    g_autofree char *words = lv_table_dup_display(table, row, WORDS);
    g_autofree char *ticks = lv_table_dup_display(table, row, TICKS);
    g_autofree char *real = lv_table_dup_display(table, row, REAL);
    const char *end = strchr(line, '\n');
    g_autofree char *own = g_strndup(line, end - line);
    g_assert_cmpint(g_utf8_strlen(own, -1), ==, width);
    g_assert_true(g_str_has_prefix(own, words) && strstr(own, ticks) &&
                  g_str_has_suffix(own, real));
    line = end + 1;
  }
  g_assert_cmpstr(line, ==, "");
}

static void test_full_disk(void) {
  g_autoptr(LvTable) table = make_table();
  FILE *out = fopen("/dev/full", "w");
  if (!out) {
    g_test_skip("There is no full device.");
    return;
  }
  errno = 0;
  lv_table_write(table, LV_TABLE_CSV, out);
  g_assert_cmpint(errno, ==, ENOSPC);
  g_assert_true(ferror(out));
  fclose(out);
}

/* A number that orders a column's cells; NaN for no data. */
static double amount_of(const LvTable *table, uint32_t row, unsigned column) {
  if (column != WORDS)
    return lv_table_quantity(table, row, column).amount;
  const char *words = lv_table_cell(table, row, column).text;
  const size_t n_letters = strcspn(words, "0123456789");
  return *words ? 1e6 * (double)n_letters + g_ascii_strtod(words + n_letters, NULL) : NAN;
}

static void test_order(void) {
  g_autoptr(LvTable) table = make_table();
  for (unsigned i = 0; i < 2 * table->n_columns; i++) {
    LvTableOrder *order = lv_table_order_new(table, (int)i / 2, i % 2, NULL);
    for (uint32_t place = 1; place < N_ROWS; place++) {
      const uint32_t above = lv_table_order_child(order, LV_TABLE_TOP, place - 1);
      const uint32_t below = lv_table_order_child(order, LV_TABLE_TOP, place);
      const double a = amount_of(table, above, i / 2);
      const double b = amount_of(table, below, i / 2);
      if (a == b || isnan(a))
        g_assert_true(above < below && isnan(a) == isnan(b));
      else
        g_assert_true(isnan(b) || (i % 2 ? a > b : a < b));
    }
    lv_table_order_unref(order);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/tables/origins", test_origins);
  g_test_add_func("/tables/exact", test_exact);
  g_test_add_func("/tables/text", test_text);
  g_test_add_func("/tables/full-disk", test_full_disk);
  g_test_add_func("/tables/order", test_order);
  return g_test_run();
}
