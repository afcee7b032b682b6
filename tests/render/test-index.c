/* The layout of an index. */
#include <sys/mman.h>
#include <unistd.h>

#include "model/counter-track.h"
#include "model/series-writer.h"
#include "model/summaries.h"
#include "model/trace-private.h"
#include "readers/index-file.h"
#include "sketch.h"

#define N_RANKS 6
#define N_WRITERS 3
#define N_TRACKS_OF_RANK 7UL
#define N_CALLS 3000
#define RANGE_SIZE ((uint64_t)4 << 20)

typedef struct {
  LvId level;
  LvId members[2];
  LvId event;
  LvId collective;
  LvId io;
  LvId group;
} Types;

static Types sketch_types(const Sketch *sketch) {
  return (Types){sketch_type(sketch, LV_KIND_COUNTER, "load"),
                 {sketch_type(sketch, LV_KIND_COUNTER, "cycles"),
                  sketch_type(sketch, LV_KIND_COUNTER, "misses")},
                 sketch_type(sketch, LV_KIND_EVENT, "mark"),
                 sketch_type(sketch, LV_KIND_COLLECTIVE, "collective"),
                 sketch_type(sketch, LV_KIND_IO, "file"),
                 lv_builder_add_group(sketch->builder, LV_EMPTY_STRING, NULL, 0)};
}

/* A record of each kind but states, for each call. */
static void sketch_records(const Sketch *sketch, const Types *types, LvId container, LvId value) {
  LvWriter *writer = sketch->writer;
  LvTrackWriter *samples = lv_writer_track(writer, container, types->members[0]);
  lv_writer_add_member(writer, samples, types->members[1]);
  for (LvTime i = 0; i < N_CALLS; i++) {
    const LvTime time = 100 * i + container;
    const int64_t amount = (i * 13 + container) % 97;
    const LvMoment begun = {time, 0};
    const LvMoment done = {time + 50, 0};
    lv_writer_set_level(writer, lv_writer_track(writer, container, types->level), time,
                        (double)amount);
    lv_writer_sample(writer, samples, time, i % 5 == 0 ? 1 : 3,
                     (LvNumber[]){{.real = (double)(amount + i)}, {.real = (double)(amount % 7)}});
    lv_writer_event(writer, lv_writer_track(writer, container, types->event), time, value,
                    LV_NO_ATTRIBUTES);
    lv_writer_collective(
        writer, lv_writer_track(writer, container, types->collective),
        &(LvCollective){.begun = begun, .done = done, .group = types->group, .value = value});
    lv_writer_io(writer, lv_writer_track(writer, container, types->io),
                 &(LvIoOperation){.begun = begun, .done = done, .value = value, .bytes = amount});
  }
}

static LvTrace *sketch_run(void) {
  Sketch sketch = sketch_begin();
  const LvId values[] = {sketch_value(&sketch, sketch.state_type, "solve", 0),
                         sketch_value(&sketch, sketch.state_type, "MPI_Send", 0)};
  const Types types = sketch_types(&sketch);
  for (LvTime rank = 0; rank < N_RANKS; rank++) {
    const LvId container = sketch_container(&sketch, LV_ROOT, "rank");
    for (LvTime i = 0; i < N_CALLS; i++)
      sketch_call(&sketch, container, values[i % 3 == 0], 100 * i,
                  100 * i + 1 + (i * 7 + rank) % 90);
    sketch_records(&sketch, &types, container, values[rank % 2]);
  }
  return sketch_finish(&sketch);
}

static unsigned writer_of(const LvTrack *track) {
  return (track->container - 1) * N_WRITERS / N_RANKS;
}

static LvStoredSeries copy_series(const LvSeries *records, LvSlab *slab) {
  LvSeriesWriter series = {0};
  for (uint64_t row = 0; row < records->n_rows; row++) {
    int64_t columns[LV_MAX_COLUMNS];
    lv_series_get_row(records, row, LV_MAX_COLUMNS, columns);
    lv_series_writer_add(&series, slab, columns, LV_MAX_COLUMNS);
  }
  return lv_series_writer_finish(&series, slab);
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
  for (LvId i = 0; i < run->n_tracks; i++) {
    if (writer_of(&tracks[i]) != writer)
      continue;
    const LvSeries records = lv_track_series(run, &run->tracks[i]);
    tracks[i].series = tracks[i].member > 0 ? tracks[i - 1].series : copy_series(&records, &slab);
    if (tracks[i].kind == LV_KIND_STATE)
      tracks[i].summary = lv_state_summary_build(&own, &tracks[i], &totals, &slab);
    else if (tracks[i].kind == LV_KIND_COUNTER)
      tracks[i].summary = lv_counter_summary_build(&own, &tracks[i], &slab);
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
  for (LvId i = 0; i < run->n_tracks; i++) {
    memset(bytes + run->tracks[i].series.blocks, 0,
           lv_track_series(run, &run->tracks[i]).n_blocks * sizeof(LvBlock));
    if (run->tracks[i].summary != 0)
      memset(bytes + run->tracks[i].summary, 0,
             run->tracks[i].kind == LV_KIND_STATE ? sizeof(LvStateSummary)
                                                  : sizeof(LvCounterRange));
  }
  memcpy(bytes + ((const LvTraceHeader *)bytes)->tracks.items, tracks,
         run->n_tracks * sizeof *tracks);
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

static LvCounterRange measure(const LvTrace *trace, unsigned track) {
  LvCounterTrack counter;
  lv_counter_track_init(&counter, trace, &trace->tracks[track], LV_READING_LEVEL);
  g_assert_nonnull(counter.nodes);
  return lv_counter_track_range(&counter, 1234, 290000);
}

static void assert_same_track(const LvTrace *joined, const LvTrace *run, unsigned track) {
  const LvSeries found = lv_track_series(joined, &joined->tracks[track]);
  const LvSeries expected = lv_track_series(run, &run->tracks[track]);
  g_assert_cmpuint(found.n_rows, ==, expected.n_rows);
  for (uint64_t row = 0; row < expected.n_rows; row++) {
    int64_t rows[2][LV_MAX_COLUMNS];
    lv_series_get_row(&found, row, LV_MAX_COLUMNS, rows[0]);
    lv_series_get_row(&expected, row, LV_MAX_COLUMNS, rows[1]);
    g_assert_cmpmem(rows[0], sizeof rows[0], rows[1], sizeof rows[1]);
  }
  if (run->tracks[track].kind == LV_KIND_STATE)
    g_assert_cmpint(weigh(joined, track), ==, weigh(run, track));
  if (run->tracks[track].kind == LV_KIND_COUNTER) {
    const LvCounterRange ranges[] = {measure(joined, track), measure(run, track)};
    g_assert_cmpfloat(ranges[1].integral, >, 0);
    g_assert_cmpmem(&ranges[0], sizeof ranges[0], &ranges[1], sizeof ranges[1]);
  }
}

/* No track may lean on bytes outside the extent of its own writer. */
static void assert_stands_alone(int fd, const LvTrace *run, const LvTrace *joined,
                                unsigned writer) {
  g_autofree uint8_t *bytes = g_malloc0((1 + N_WRITERS) * RANGE_SIZE);
  const uint64_t offset = (1 + writer) * RANGE_SIZE;
  g_assert_cmpint(pread(fd, bytes + offset, RANGE_SIZE, (off_t)offset), ==, RANGE_SIZE);
  LvTrace alone = *joined;
  alone.store = bytes;
  for (LvId i = 0; i < run->n_tracks; i++)
    if (writer_of(&run->tracks[i]) == writer)
      assert_same_track(&alone, run, i);
}

static void test_ranges_are_written_independently(void) {
  g_autoptr(LvTrace) run = sketch_run();
  const int fd = memfd_create("index", 0);
  g_autofree LvTrack *tracks = g_memdup2(run->tracks, run->n_tracks * sizeof *tracks);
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
  g_autoptr(LvTrace) joined = lv_trace_open(lv_store_open(fd, NULL), "", NULL);
  g_assert_cmpuint(joined->n_tracks, ==, N_RANKS * N_TRACKS_OF_RANK);
  for (LvId i = 0; i < run->n_tracks; i++)
    assert_same_track(joined, run, i);
  for (unsigned writer = 0; writer < N_WRITERS; writer++)
    assert_stands_alone(fd, run, joined, writer);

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
  g_assert_cmpint(LV_INDEX_VERSION, ==, 5);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/index/ranges-are-written-independently", test_ranges_are_written_independently);
  g_test_add_func("/index/encoding-has-its-version", test_encoding_has_its_version);
  return g_test_run();
}
