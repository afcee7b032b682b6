/* The layout of an index. */
#include <sys/mman.h>
#include <unistd.h>

#include "model/series-writer.h"
#include "model/summaries.h"
#include "model/trace-private.h"
#include "readers/index-file.h"
#include "sketch.h"

#define N_RANKS 6
#define N_WRITERS 3
#define N_CALLS 3000
#define RANGE_SIZE ((uint64_t)4 << 20)

static LvTrace *sketch_run(void) {
  Sketch sketch = sketch_begin();
  const LvId values[] = {sketch_value(&sketch, sketch.state_type, "solve", 0),
                         sketch_value(&sketch, sketch.state_type, "MPI_Send", 0)};
  for (LvTime rank = 0; rank < N_RANKS; rank++) {
    const LvId container = sketch_container(&sketch, LV_ROOT, "rank");
    for (LvTime i = 0; i < N_CALLS; i++)
      sketch_call(&sketch, container, values[i % 3 == 0], 100 * i,
                  100 * i + 1 + (i * 7 + rank) % 90);
  }
  return sketch_finish(&sketch);
}

/* What one process of a parallel indexer does: it knows the definitions, its own containers'
 * records and where its range begins, and nothing that the others write. */
static LvExtent write_range(int fd, const LvTrace *run, unsigned writer, LvTrack *tracks) {
  g_autoptr(LvStore) store = lv_store_new_in_file(fd, NULL);
  LvExtent extent = {.offset = (1 + writer) * RANGE_SIZE};
  lv_store_alloc(store, extent.offset);
  LvSlab slab = lv_slab_new(store);
  LvTrace own = *run;
  own.store = lv_store_base(store);
  LvPathTotals totals;
  lv_path_totals_init(&totals, &own);
  for (unsigned i = writer * N_RANKS / N_WRITERS; i < (writer + 1) * N_RANKS / N_WRITERS; i++) {
    const LvSeries records = lv_track_series(run, &run->tracks[i]);
    LvSeriesWriter series = {0};
    for (uint64_t row = 0; row < records.n_rows; row++) {
      int64_t columns[4];
      lv_series_get_row(&records, row, G_N_ELEMENTS(columns), columns);
      lv_series_writer_add(&series, &slab, columns, G_N_ELEMENTS(columns));
    }
    tracks[i].series = lv_series_writer_finish(&series, &slab);
    tracks[i].summary = lv_state_summary_build(&own, &tracks[i], &totals, &slab);
  }
  lv_path_totals_clear(&totals);
  extent.size = lv_store_size(store) - extent.offset;
  g_assert_true(lv_extents_measure(fd, &extent, 1, &(LvWatcher){0}));
  return extent;
}

/* The definitions of `run`, with its own records wiped out. */
static LvExtent write_tables(int fd, const LvTrace *run, const LvTrack *tracks) {
  LvExtent extent = {.size = lv_store_size(run->owned_store)};
  g_assert_cmpuint(extent.size, <, RANGE_SIZE);
  g_autofree uint8_t *bytes = g_memdup2(run->store, extent.size);
  for (unsigned i = 0; i < N_RANKS; i++) {
    memset(bytes + run->tracks[i].series.blocks, 0,
           lv_track_series(run, &run->tracks[i]).n_blocks * sizeof(LvBlock));
    memset(bytes + run->tracks[i].summary, 0, sizeof(LvStateSummary));
  }
  memcpy(bytes + ((const LvTraceHeader *)bytes)->tracks.items, tracks, N_RANKS * sizeof *tracks);
  g_assert_true(lv_file_write_at(fd, bytes, extent.size, 0));
  g_assert_true(lv_extents_measure(fd, &extent, 1, &(LvWatcher){0}));
  return extent;
}

static LvTime weigh(const LvTrace *trace, unsigned track) {
  g_autoptr(LvStateTotals) totals = lv_state_totals_new(trace);
  size_t n_paths = 0;
  const LvPathTotal *paths =
      lv_state_totals_measure(totals, &trace->tracks[track], 1234, 290000, &n_paths);
  g_assert_cmpuint(n_paths, ==, 2);
  return paths[0].exclusive * paths[0].path + paths[1].exclusive * paths[1].path;
}

static void test_ranges_are_written_independently(void) {
  g_autoptr(LvTrace) run = sketch_run();
  const int fd = memfd_create("index", 0);
  g_autofree LvTrack *tracks = g_memdup2(run->tracks, N_RANKS * sizeof *tracks);
  g_autoptr(GArray) extents = g_array_new(FALSE, FALSE, sizeof(LvExtent));
  for (unsigned writer = N_WRITERS; writer-- > 0;) {
    const LvExtent extent = write_range(fd, run, writer, tracks);
    g_array_append_val(extents, extent);
  }
  const LvExtent tables = write_tables(fd, run, tracks);
  g_array_append_val(extents, tables);
  g_assert_true(lv_index_file_finish(fd, (1 + N_WRITERS) * RANGE_SIZE, extents, &(LvIndexOrigin){0},
                                     "", NULL));

  g_autoptr(LvIndexFile) index = lv_index_file_read(fd);
  g_assert_true(lv_index_file_verify(index, fd, &(LvWatcher){0}));
  g_autoptr(LvTrace) joined = lv_trace_open(lv_store_open(fd, NULL), NULL);
  for (unsigned i = 0; i < N_RANKS; i++)
    g_assert_cmpint(weigh(joined, i), ==, weigh(run, i));

  g_assert_true(lv_file_write_at(fd, "damage", 6, 2 * RANGE_SIZE + 100));
  g_assert_false(lv_index_file_verify(index, fd, &(LvWatcher){0}));
  close(fd);
}

/* If this fails, raise LV_INDEX_VERSION, and then put both new numbers here. */
static void test_encoding_has_its_version(void) {
  g_autoptr(LvTrace) run = sketch_run();
  const LvSeries series = lv_track_series(run, &run->tracks[0]);
  uint64_t digest = 0;
  for (uint64_t block = 0; block < series.n_blocks; block++) {
    const uint8_t *bytes = run->store + series.blocks[block].bytes;
    const LvColumn last =
        lv_series_column(&series, block, lv_series_block_columns(&series, block) - 1);
    const uint8_t *end = last.offsets + last.width * lv_series_block_rows(&series, block);
    digest = lv_checksum(bytes, (size_t)(end - bytes), digest);
  }
  g_assert_cmphex(digest, ==, 0xc5e0071fdb5cd45cU);
  g_assert_cmpint(LV_INDEX_VERSION, ==, 1);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/index/ranges-are-written-independently", test_ranges_are_written_independently);
  g_test_add_func("/index/encoding-has-its-version", test_encoding_has_its_version);
  return g_test_run();
}
