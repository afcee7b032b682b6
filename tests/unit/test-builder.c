/* The store, series, strings, containers and categories. */
#include "fixture.h"

#include <sys/mman.h>
#include <unistd.h>

#include "model/parallel.h"

#define N_STRINGS 20000

static void test_series_widths(void) {
  enum {
    N_ROWS = 1000,
    N_COLUMNS = 10
  };
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(LvStore) store = lv_store_new(NULL);
  LvSlab slab = lv_slab_new(store);
  LvSeriesWriter writer = {0};
  static int64_t rows[N_ROWS][N_COLUMNS];
  for (int row = 0; row < N_ROWS; row++) {
    rows[row][0] = row / 3;
    /* Columns of each width, which come into use one after the other. */
    for (int column = 1; column <= MIN(row / 90, 8); column++)
      rows[row][column] = fixture_random(random, -1, (int64_t)1 << (8 * column - 2));
    rows[row][9] = row < 900 ? 0 : row % 2 ? INT64_MAX : INT64_MIN;
    lv_series_writer_add(&writer, &slab, rows[row], N_COLUMNS);
  }
  const LvSeries series = lv_series_open(slab.base, lv_series_writer_finish(&writer, &slab));
  for (int row = 0; row < N_ROWS; row++) {
    int64_t found[N_COLUMNS];
    lv_series_get_row(&series, row, N_COLUMNS, found);
    g_assert_cmpmem(found, sizeof found, rows[row], sizeof found);
    g_assert_cmpint(lv_series_get(&series, row, row % N_COLUMNS), ==, rows[row][row % N_COLUMNS]);
    g_assert_cmpuint(lv_series_seek(&series, 0, row), ==, MIN(3 * row, N_ROWS));
    g_assert_cmpuint(lv_series_seek(&series, row, 100), ==, MAX(row, 300));
  }
}

static void test_other_process(void) {
  const int fd = memfd_create("test", 0);
  g_autoptr(LvStore) store = lv_store_new_in_file(fd, NULL);
  Fixture fixture = {store, lv_builder_new(store), NULL};
  fixture_add_container(&fixture, LV_ROOT, "kept");
  g_autoptr(GError) error = NULL;
  g_assert_null(lv_trace_open(lv_store_open(fd, NULL), "", &error));
  g_assert_nonnull(error);

  lv_builder_finish(fixture.builder);
  lv_builder_free(fixture.builder);
  g_autoptr(LvTrace) trace = lv_trace_open(lv_store_open(fd, NULL), "", NULL);
  close(fd);
  g_assert_true(trace->store != lv_store_base(store));
  g_assert_cmpstr(lv_trace_string(trace, trace->containers[1].name), ==, "kept");
}

typedef struct {
  LvBuilder *builder;
  LvId ids[4][N_STRINGS];
} Interning;

static void intern_all(size_t item, unsigned worker, void *data) {
  Interning *interning = data;
  for (int i = 0; i < N_STRINGS; i++) {
    g_autofree char *text = g_strdup_printf("%0*d", i % 20, i);
    interning->ids[item][i] = lv_builder_string(interning->builder, text, -1);
  }
}

static void test_strings_from_threads(void) {
  Fixture fixture = fixture_new();
  g_autofree Interning *interning = g_new(Interning, 1);
  interning->builder = fixture.builder;
  lv_parallel_for(4, intern_all, interning);
  const LvId latin = lv_builder_string(fixture.builder, "caf\xe9", -1);
  g_assert_cmpuint(latin, !=, lv_builder_string(fixture.builder, "caf\xe8", -1));
  g_autoptr(LvTrace) trace = fixture_finish(&fixture);
  g_assert_cmpstr(lv_trace_string(trace, latin), ==, "caf\uFFFD");
  for (int i = 0; i < N_STRINGS; i++) {
    g_autofree char *text = g_strdup_printf("%0*d", i % 20, i);
    g_assert_cmpstr(lv_trace_string(trace, interning->ids[0][i]), ==, text);
    g_assert_cmpuint(interning->ids[1 + i % 3][i], ==, interning->ids[0][i]);
  }
}

static void test_container_tree(void) {
  Fixture fixture = fixture_new();
  const LvId a = fixture_add_container(&fixture, LV_ROOT, "a");
  const LvId b = fixture_add_container(&fixture, LV_ROOT, "b");
  const LvId a1 = fixture_add_container(&fixture, a, "x/y");
  const LvId a2 = fixture_add_container(&fixture, a, "2");
  const LvId leaf = fixture_add_container(&fixture, a1, "leaf");
  lv_writer_cover(fixture.writer, 0);
  lv_writer_end_container(fixture.writer, a2, 3);
  lv_writer_end_container(fixture.writer, a, 5);
  lv_writer_cover(fixture.writer, 9);
  g_autoptr(LvTrace) trace = fixture_finish(&fixture);

  const LvId preorder[] = {LV_ROOT, a, a1, leaf, a2, b};
  const LvTime ends[] = {9, 5, 5, 5, 3, 9};
  g_assert_cmpmem(trace->preorder, trace->n_containers * sizeof(LvId), preorder, sizeof preorder);
  for (size_t i = 0; i < G_N_ELEMENTS(ends); i++)
    g_assert_cmpint(trace->containers[preorder[i]].end, ==, ends[i]);
  g_assert_cmpuint(trace->containers[a].n_descendants, ==, 3);
  g_autofree char *path = lv_trace_dup_container_path(trace, leaf);
  g_assert_cmpstr(path, ==, "a/x\\/y/leaf");
}

static void test_categories(void) {
  static const char *const cases[][2] = {
      {"PMPI_Waitall", "mpi_point_to_point"},
      {"mpi_allreduce_", "mpi_collective"},
      {"MPI_Alloc_mem", "mpi_other"},
      {"MPI_Init", "mpi_other"},
      {"MPI_File_write_all", "io"},
      {"fsync", "io"},
      {"write_output", "useful"},
      {"!$omp implicit barrier @a.c:3", "openmp"},
      {"!$omp for @a.c:3", "useful"},
      {"cudaMemcpy", "accelerator"},
      {"Idle", "idle"},
      {"TRACE BUFFER FLUSH", "overhead"},
      {"", "useful"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    g_assert_cmpstr(lv_category_id(lv_category_of_name(cases[i][0])), ==, cases[i][1]);
}

static void test_tracks_found_again(void) {
  enum {
    N_CONTAINERS = 5,
    N_TYPES = 12
  };
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  Fixture fixture = fixture_new();
  LvId containers[N_CONTAINERS];
  LvId types[N_TYPES];
  for (int i = 0; i < N_CONTAINERS; i++)
    containers[i] = fixture_add_container(&fixture, LV_ROOT, "c");
  for (int i = 0; i < N_TYPES; i++)
    types[i] = fixture_add_type(&fixture, (LvType){.kind = LV_KIND_COUNTER});
  LvTrackWriter *known[N_CONTAINERS][N_TYPES] = {0};
  for (int time = 0; time < 2000; time++) {
    const int64_t container = fixture_random(random, 0, N_CONTAINERS - 1);
    const int64_t type = fixture_random(random, 0, N_TYPES - 1);
    LvTrackWriter *track = lv_writer_track(fixture.writer, containers[container], types[type]);
    g_assert_true(!known[container][type] || known[container][type] == track);
    known[container][type] = track;
    lv_writer_set_level(fixture.writer, track, time, 1);
  }
  g_autoptr(LvTrace) trace = fixture_finish(&fixture);
  g_assert_cmpuint(trace->n_tracks, ==, (uint64_t)N_CONTAINERS * N_TYPES);
}

/* Each piece is filled with its own number, which any overlap or lost byte would change. */
static void test_pool(void) {
  enum {
    N_PIECES = 50
  };
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(LvPool) pool = lv_pool_new();
  uint8_t *pieces[N_PIECES] = {0};
  size_t sizes[N_PIECES] = {0};
  for (int step = 0; step < 3000; step++) {
    const int64_t i = fixture_random(random, 0, N_PIECES - 1);
    if (step % 3 == 0) {
      lv_pool_give_back(pool, g_steal_pointer(&pieces[i]), sizes[i]);
      sizes[i] = 0;
    }
    const size_t size = sizes[i] + fixture_random(random, 1, step % 100 == 0 ? 50000 : 200);
    pieces[i] = lv_pool_grow(pool, pieces[i], sizes[i], size);
    g_assert_cmpuint((uintptr_t)pieces[i] % 64, ==, 0);
    for (size_t byte = 0; byte < size; byte++)
      g_assert_cmpint(pieces[i][byte], ==, byte < sizes[i] ? i + 1 : 0);
    memset(pieces[i], (int)i + 1, size);
    sizes[i] = size;
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/builder/series-widths", test_series_widths);
  g_test_add_func("/builder/other-process", test_other_process);
  g_test_add_func("/builder/strings-from-threads", test_strings_from_threads);
  g_test_add_func("/builder/container-tree", test_container_tree);
  g_test_add_func("/builder/categories", test_categories);
  g_test_add_func("/builder/tracks-found-again", test_tracks_found_again);
  g_test_add_func("/builder/pool", test_pool);
  return g_test_run();
}
