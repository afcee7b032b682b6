/* Random traces full of shared times, moved by random knots. */
#include "fixture.h"

#include "model/counter-track.h"
#include "model/links.h"
#include "model/records.h"
#include "model/retime.h"
#include "model/state-totals.h"
#include "model/state-track.h"

#define N_RANKS 4
#define N_SEEDS 12

typedef struct {
  Fixture fixture;
  GRand *random;
  LvId types[LV_KIND_IO + 1];
  LvId other_states;
  LvId first_value;
  GArray *ends; /* of LvLinkEnd */
} Maker;

/* Half of them are 0. */
static LvTime random_gap(GRand *random, LvTime longest) {
  return g_rand_boolean(random) ? 0 : fixture_random(random, 1, longest);
}

static void write_rank(Maker *maker, LvId rank, int n_steps) {
  LvWriter *writer = maker->fixture.writer;
  LvTrackWriter *tracks[LV_KIND_IO + 1];
  for (LvKind kind = LV_KIND_STATE; kind <= LV_KIND_IO; kind++)
    tracks[kind] = kind == LV_KIND_LINK ? NULL : lv_writer_track(writer, rank, maker->types[kind]);
  LvTrackWriter *states = tracks[LV_KIND_STATE];
  LvTrackWriter *others = lv_writer_track(writer, rank, maker->other_states);
  lv_writer_add_member(writer, tracks[LV_KIND_COUNTER],
                       fixture_add_type(&maker->fixture, (LvType){.kind = LV_KIND_COUNTER}));
  LvTime time = fixture_random(maker->random, 0, 50);
  LvMoment last = {time, 0};
  for (int step = 0, depth = 0; step < n_steps; step++) {
    time += random_gap(maker->random, 10);
    const LvId value = maker->first_value + (LvId)fixture_random(maker->random, 0, 2);
    if (depth == 0 || (depth < 3 && g_rand_boolean(maker->random))) {
      lv_writer_push(writer, states, time, value, LV_NO_ATTRIBUTES);
      depth++;
    } else {
      lv_writer_pop(writer, states, time, LV_NO_ATTRIBUTES);
      depth--;
    }
    time += random_gap(maker->random, 5);
    const LvMoment now = lv_track_writer_moment(states, time);
    const LvLinkEnd end = {rank, step % 2 ? last : now, now, LV_NO_ATTRIBUTES};
    g_array_append_val(maker->ends, end);
    if (step % 5 == 0) {
      lv_writer_set(writer, others, time, value, LV_NO_ATTRIBUTES);
      lv_writer_event(writer, tracks[LV_KIND_EVENT], time, value, LV_NO_ATTRIBUTES);
      lv_writer_sample(writer, tracks[LV_KIND_COUNTER], time, 3,
                       (LvNumber[]){{.real = step}, {.real = -step}});
      lv_writer_io(writer, tracks[LV_KIND_IO], &(LvIoOperation){last, now, value, 0, step});
      lv_writer_collective(writer, tracks[LV_KIND_COLLECTIVE],
                           &(LvCollective){last, now, value, .caller = rank, .group = LV_NONE,
                                           .root = LV_NONE, .sent = step});
    }
    last = now;
  }
  if (rank % 2)
    lv_writer_end_container(writer, rank, time);
}

static LvTrace *make_trace(guint32 seed) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(LvLinkEnd));
  Maker maker = {fixture_new(), random, .ends = ends};
  for (LvKind kind = LV_KIND_STATE; kind <= LV_KIND_IO; kind++)
    maker.types[kind] = fixture_add_type(&maker.fixture, (LvType){.kind = kind, .priority = 1});
  lv_builder_set_property(maker.fixture.builder, "time-unit", "ms");
  maker.other_states = fixture_add_type(&maker.fixture, (LvType){.kind = LV_KIND_STATE});
  maker.first_value = fixture_add_values(&maker.fixture, maker.types[LV_KIND_STATE], 3);
  for (int i = 0; i < N_RANKS; i++)
    write_rank(&maker, fixture_add_container(&maker.fixture, LV_ROOT, "rank"),
               (int)fixture_random(random, 2, 1500));
  for (int i = 0; i < (seed % 4 == 0 ? 15000 : 300); i++) {
    const LvLink link = {g_array_index(ends, LvLinkEnd, fixture_random(random, 0, ends->len - 1)),
                         g_array_index(ends, LvLinkEnd, fixture_random(random, 0, ends->len - 1)),
                         maker.first_value, .group = LV_NONE, .size = i};
    lv_writer_link(maker.fixture.writer, MAX(0, i % 7 - 4), &link);
  }
  return fixture_finish(&maker.fixture);
}

typedef struct {
  const LvTrace *trace;
  LvTime factor; /* 0: each interval at random, often to nothing */
  LvTime shift;
} Plan;

static void list_knots(LvId container, LvScratchList *knots, const void *data) {
  const Plan *plan = data;
  const LvTrace *trace = plan->trace;
  if (container == LV_ROOT)
    return;
  g_autoptr(GRand) random = g_rand_new_with_seed(container);
  const LvSeries series =
      lv_track_series(trace, &trace->tracks[trace->containers[container].main_track]);
  LvTime wandering = plan->shift;
  for (uint32_t row = 0; row < series.n_rows; row++) {
    const LvTime was = lv_series_get(&series, row, LV_STATE_TIME);
    wandering += random_gap(random, 30);
    const LvKnot knot = {was, plan->factor ? was * plan->factor + plan->shift : wandering, row};
    if (row == 0 || row + 1 == series.n_rows || g_rand_boolean(random))
      *lv_scratch_list_add(knots, LvKnot, 1) = knot;
  }
}

static LvTrace *retime(LvTrace *trace, LvTime factor, LvTime shift, const bool *is_dropped) {
  const LvRetiming retiming = {list_knots, &(Plan){trace, factor, shift}, is_dropped, "test", true};
  return lv_trace_retime(trace, &retiming, NULL, NULL);
}

/* From `first_column` on; the time is shifted. */
static void assert_same_rows(LvSeries a, LvSeries b, unsigned first_column, LvTime shift) {
  g_assert_cmpuint(a.n_rows, ==, b.n_rows);
  for (uint64_t row = 0; row < a.n_rows; row++)
    for (unsigned column = first_column; column < LV_LINK_N_COLUMNS; column++)
      g_assert_cmpint(lv_series_get(&a, row, column) + (column == 0 ? shift : 0), ==,
                      lv_series_get(&b, row, column));
}

static void test_shift(void) {
  for (guint32 seed = 0; seed < N_SEEDS; seed++) {
    const LvTime shift = ((LvTime)seed % 3 - 1) * 1000;
    g_autoptr(LvTrace) old = make_trace(seed);
    g_autoptr(LvTrace) new = retime(old, 1, shift, NULL);
    g_assert_cmpstr(lv_trace_property(new, "derivation"), ==, "test");
    g_assert_cmpstr(lv_trace_property(new, "time-unit"), ==, "ms");
    g_assert_cmpint(new->info.start, ==, old->info.start + shift);
    g_assert_cmpint(new->info.end, ==, old->info.end + shift);
    for (LvId id = 0; id < old->n_strings; id++)
      g_assert_cmpstr(lv_trace_string(old, id), ==, lv_trace_string(new, id));
    for (LvId id = 0; id < old->n_containers; id++) {
      g_assert_cmpint(new->containers[id].start, ==, old->containers[id].start + shift);
      g_assert_cmpint(new->containers[id].end, ==, old->containers[id].end + shift);
    }
    for (LvId id = 0; id < old->n_tracks; id++)
      assert_same_rows(lv_track_series(old, &old->tracks[id]),
                       lv_track_series(new, &new->tracks[id]), 0, shift);
    for (int link_class = 0; link_class < LV_N_LINK_CLASSES; link_class++) {
      const LvLinkSet *was = &old->info.links[link_class];
      const LvLinkSet *is = &new->info.links[link_class];
      assert_same_rows(lv_series_open(old->store, was->series),
                       lv_series_open(new->store, is->series), 0, shift);
      g_assert_cmpuint(was->n_backward, ==, is->n_backward);
    }
  }
}

/* By the summaries. */
static LvTime time_in_states(const LvTrace *trace, LvId container, LvId path) {
  const LvTrack *track = &trace->tracks[trace->containers[container].main_track];
  g_autoptr(LvStateTotals) totals = lv_state_totals_new(trace);
  size_t n_totals = 0;
  const LvPathTotal *found =
      lv_state_totals_measure(totals, track, trace->info.start, trace->info.end + 1, &n_totals);
  for (size_t i = 0; i < n_totals; i++)
    if (found[i].path == path)
      return found[i].exclusive;
  return 0;
}

static void test_stretch(void) {
  for (guint32 seed = 0; seed < N_SEEDS; seed++) {
    g_autoptr(LvTrace) old = make_trace(seed);
    g_autoptr(LvTrace) new = retime(old, 3, 7, NULL);
    for (LvId rank = 1; rank <= N_RANKS; rank++)
      for (LvId path = 1; path < old->n_paths; path++)
        g_assert_cmpint(time_in_states(new, rank, path), ==, 3 * time_in_states(old, rank, path));
  }
}

static uint64_t row_at(const LvTrace *trace, LvId container, LvMoment moment) {
  LvStateTrack states;
  lv_state_track_init(&states, trace, &trace->tracks[trace->containers[container].main_track]);
  uint64_t row = 0;
  return lv_state_track_row_at_moment(&states, moment, &row) ? row : UINT64_MAX;
}

static void assert_same_calls(const LvTrace *old, LvLinkEnd was, const LvTrace *new, LvLinkEnd is) {
  g_assert_cmpuint(row_at(old, was.container, was.begun), ==, row_at(new, is.container, is.begun));
  g_assert_cmpuint(row_at(old, was.container, was.done), ==, row_at(new, is.container, is.done));
  g_assert_cmpint(is.begun.time, <=, is.done.time);
}

static LvLinkEnd span_of(const LvTrace *trace, const LvTrack *track, uint64_t row) {
  const LvSeries series = lv_track_series(trace, track);
  if (track->kind == LV_KIND_IO) {
    const LvIoOperation operation = lv_io_operation_get(&series, row);
    return (LvLinkEnd){track->container, operation.begun, operation.done, 0};
  }
  const LvCollective collective = lv_collective_get(&series, row);
  return (LvLinkEnd){track->container, collective.begun, collective.done, 0};
}

static void check_track(const LvTrace *old, const LvTrace *new, LvId id) {
  const LvTrack *track = &new->tracks[id];
  const LvSeries series = lv_track_series(new, track);
  const bool has_spans = track->kind >= LV_KIND_COLLECTIVE;
  assert_same_rows(lv_track_series(old, &old->tracks[id]), series, has_spans ? 4 : 1, 0);
  LvTime previous = new->containers[track->container].start;
  for (uint64_t row = 0; row < series.n_rows; row++) {
    g_assert_cmpint(previous, <=, lv_series_get(&series, row, 0));
    previous = lv_series_get(&series, row, 0);
    if (has_spans)
      assert_same_calls(old, span_of(old, &old->tracks[id], row), new, span_of(new, track, row));
  }
  g_assert_cmpint(previous, <=, new->containers[track->container].end);
}

static void test_moments_stay_in_their_calls(void) {
  for (guint32 seed = 0; seed < N_SEEDS; seed++) {
    g_autoptr(LvTrace) old = make_trace(seed);
    const uint64_t n_messages = old->info.links[LV_LINK_MESSAGE].series.n_rows;
    g_autofree bool *is_dropped = g_new(bool, n_messages);
    for (uint64_t row = 0; row < n_messages; row++)
      is_dropped[row] = row % (seed + 1) == 0;
    g_autoptr(LvTrace) new = retime(old, 0, -99, is_dropped);
    for (LvId id = 0; id < old->n_tracks; id++)
      check_track(old, new, id);
    for (int link_class = 0; link_class < LV_N_LINK_CLASSES; link_class++) {
      LvLinks old_links;
      LvLinks new_links;
      lv_links_init(&old_links, old, link_class);
      lv_links_init(&new_links, new, link_class);
      uint64_t n_kept = 0;
      for (uint64_t row = 0; row < old_links.series.n_rows; row++) {
        if (link_class == LV_LINK_MESSAGE && is_dropped[row])
          continue;
        const LvLink was = lv_links_get(&old_links, row);
        const LvLink is = lv_links_get(&new_links, n_kept++);
        g_assert_cmpint(was.size, ==, is.size);
        assert_same_calls(old, was.send, new, is.send);
        assert_same_calls(old, was.receive, new, is.receive);
      }
      g_assert_cmpuint(lv_links_count(&new_links, new->info.start, new->info.end), ==, n_kept);
    }
  }
}

static void test_cancel(void) {
  g_autoptr(LvTrace) trace = make_trace(1);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GError) error = NULL;
  g_cancellable_cancel(cancellable);
  const LvRetiming retiming = {.list_knots = list_knots, .data = &(Plan){trace, 1, 0}};
  g_assert_null(lv_trace_retime(trace, &retiming, cancellable, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/retime/shift", test_shift);
  g_test_add_func("/retime/stretch", test_stretch);
  g_test_add_func("/retime/moments-stay-in-their-calls", test_moments_stay_in_their_calls);
  g_test_add_func("/retime/cancel", test_cancel);
  return g_test_run();
}
