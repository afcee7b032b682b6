/* I/O records that lie in no call, or outlast theirs. */
#include "sketch.h"

#include "analysis/io/io.h"

typedef struct {
  const char *operation;
  uint64_t calls;
  LvTime time;
  uint64_t bytes;
  double bytes_per_tick;
} Row;

static LvTrace *make_trace(void) {
  Sketch sketch = sketch_begin();
  const LvId rank = sketch_container(&sketch, LV_ROOT, "rank");
  sketch_call(&sketch, rank, sketch_value(&sketch, sketch.state_type, "solve", 0), 0, 400);
  sketch_call(&sketch, rank, sketch_value(&sketch, sketch.state_type, "MPI_File_iwrite", 0), 500,
              520);
  const LvId type = sketch_type(&sketch, LV_KIND_IO, "I/O");
  const LvId read = sketch_value(&sketch, type, "read", 0);
  const LvId write = sketch_value(&sketch, type, "write", 0);
  const LvIoOperation records[] = {{{100, 0}, {300, 0}, read, LV_EMPTY_STRING, 2000},
                                   {{200, 0}, {350, 0}, write, LV_EMPTY_STRING, 600},
                                   {{510, 0}, {900, 0}, write, LV_EMPTY_STRING, 8000}};
  LvTrackWriter *track = lv_writer_track(sketch.writer, rank, type);
  for (size_t i = 0; i < G_N_ELEMENTS(records); i++)
    lv_writer_io(sketch.writer, track, &records[i]);
  return sketch_finish(&sketch);
}

static void check(LvTime from, LvTime to, const Row *rows, size_t n_rows) {
  g_autoptr(LvTrace) trace = make_trace();
  LvScope scope = lv_scope_whole(trace);
  scope.from = from;
  scope.to = to;
  g_autoptr(LvTable) table =
      lv_io_measure(&(LvRequest){.trace = trace, .scope = &scope}, LV_IO_BY_PATH, NULL, NULL);
  g_assert_cmpuint(table->n_rows, ==, n_rows);
  for (size_t i = 0; i < n_rows; i++) {
    g_assert_cmpstr(lv_trace_string(trace, lv_table_cell(table, i, 0).id), ==, rows[i].operation);
    g_assert_cmpuint(lv_table_cell(table, i, 1).count, ==, rows[i].calls);
    g_assert_cmpint((LvTime)lv_table_cell(table, i, 2).ticks, ==, rows[i].time);
    g_assert_cmpuint(lv_table_cell(table, i, 3).count, ==, rows[i].bytes);
    g_assert_cmpfloat_with_epsilon(lv_table_cell(table, i, 4).rate * lv_trace_seconds(trace, 1),
                                   rows[i].bytes_per_tick, 1e-9);
  }
}

static void test_whole(void) {
  const Row rows[] = {
      {"write", 1, 150, 600, 4}, {"read", 1, 100, 2000, 10}, {"MPI_File_iwrite", 1, 20, 8000, 20}};
  check(0, 900, rows, G_N_ELEMENTS(rows));
}

static void test_cut(void) {
  const Row rows[] = {
      {"write", 1, 150, 600, 4}, {"read", 1, 50, 1500, 10}, {"MPI_File_iwrite", 1, 5, 2000, 20}};
  check(150, 505, rows, G_N_ELEMENTS(rows));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/io/whole", test_whole);
  g_test_add_func("/io/cut", test_cut);
  return g_test_run();
}
