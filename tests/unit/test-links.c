/* Pairing, storing and finding links; collectives and I/O operations. */
#include "fixture.h"

#include "model/links.h"
#include "model/records.h"

#define N_LINKS 6000
#define N_CONTAINERS 70000

static Fixture new_crowded_fixture(void) {
  Fixture fixture = fixture_new();
  for (int i = 1; i < N_CONTAINERS; i++)
    fixture_add_container(&fixture, LV_ROOT, "row");
  return fixture;
}

static LvLinkEnd random_end(GRand *random, LvTime time) {
  return (LvLinkEnd){g_rand_int_range(random, 0, N_CONTAINERS),
                     {time, g_rand_int_range(random, 0, 300)},
                     {time + fixture_random(random, 0, 50), g_rand_int_range(random, 0, 3)},
                     g_rand_int_range(random, 0, 2)};
}

static void check_ends_equal(const LvLinkEnd *a, const LvLinkEnd *b) {
  g_assert_cmpuint(a->container, ==, b->container);
  g_assert_cmpint(a->begun.time, ==, b->begun.time);
  g_assert_cmpuint(a->begun.tie, ==, b->begun.tie);
  g_assert_cmpint(a->done.time, ==, b->done.time);
  g_assert_cmpuint(a->done.tie, ==, b->done.tie);
  g_assert_cmpuint(a->attributes, ==, b->attributes);
}

static void check_counts(GRand *random, const LvLinks *links, const LvLink *written) {
  for (int round = 0; round < 100; round++) {
    const LvTime from = fixture_random(random, -200, 11 * N_LINKS);
    const LvTime to = from + fixture_random(random, 0, 1 << round % 17);
    uint64_t expected = 0;
    for (int i = 0; i < N_LINKS; i++)
      expected += MAX(written[i].send.begun.time, written[i].receive.done.time) >= from &&
                  MIN(written[i].send.begun.time, written[i].receive.done.time) <= to;
    g_assert_cmpuint(lv_links_count(links, from, to), ==, expected);
  }
}

static void test_store_and_find(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  Fixture fixture = new_crowded_fixture();
  LvWriter *writers[] = {fixture.writer, lv_builder_add_writer(fixture.builder)};
  g_autofree LvLink *written = g_new(LvLink, N_LINKS);
  uint64_t n_backward = 0;
  for (int i = 0; i < N_LINKS; i++) {
    const LvTime flight = i == 7 ? 10 * N_LINKS : fixture_random(random, -60, 300);
    written[i] = (LvLink){.send = random_end(random, 10 * i),
                          .value = i,
                          .group = i % 2 ? 3 : LV_NONE,
                          .size = i % 5 ? (int64_t)i << 24 : LV_UNKNOWN,
                          .tag = i % 3 - 1};
    written[i].receive = random_end(random, 10 * i + flight);
    n_backward += written[i].receive.done.time < written[i].send.begun.time;
    lv_writer_link(writers[i / 1000 % 2], LV_LINK_MESSAGE, &written[i]);
  }
  g_autoptr(LvTrace) trace = fixture_finish(&fixture);
  LvLinks links;
  lv_links_init(&links, trace, LV_LINK_MESSAGE);
  g_assert_cmpuint(links.series.n_rows, ==, N_LINKS);
  g_assert_cmpuint(trace->info.links[LV_LINK_MESSAGE].n_backward, ==, n_backward);
  g_assert_cmpuint(fixture_count_problems(trace, "clock_skew"), ==, n_backward);
  for (uint64_t row = 0; row < N_LINKS; row++) {
    const LvLink link = lv_links_get(&links, row);
    const LvLink *right = &written[link.value];
    check_ends_equal(&link.send, &right->send);
    check_ends_equal(&link.receive, &right->receive);
    g_assert_cmpuint(link.group, ==, right->group);
    g_assert_cmpint(link.size, ==, right->size);
    g_assert_cmpint(link.tag, ==, right->tag);
  }
  check_counts(random, &links, written);
}

/* Each half's time is its number among those of its key and side, so partners have equal times. */
static void test_pairing(const void *is_deferred) {
  enum {
    N_KEYS = 3000
  };
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  Fixture fixture = new_crowded_fixture();
  LvTime counts[N_KEYS][2] = {0};
  g_autoptr(GArray) halves = g_array_new(FALSE, FALSE, sizeof(LvLinkHalf));
  for (int i = 0; i < 20 * N_KEYS; i++) {
    const LvId key = g_rand_int_range(random, 0, N_KEYS);
    const bool is_send = g_rand_boolean(random);
    const LvMoment moment = {counts[key][is_send]++, 0};
    LvLinkHalf half = {
        .end = {key, moment, moment, 0}, .is_send = is_send, .size = is_send ? LV_UNKNOWN : 8};
    half.key.words[key % 3] = key;
    g_array_append_val(halves, half);
  }
  LvWriter *writers[] = {fixture.writer, lv_builder_add_writer(fixture.builder)};
  for (guint i = 0; i < halves->len; i++) {
    if (is_deferred)
      lv_writer_defer_link_half(writers[i / 7 % 2],
                                &g_array_index(halves, LvLinkHalf, i * 7919 % halves->len));
    else
      lv_writer_link_half(fixture.writer, &g_array_index(halves, LvLinkHalf, i));
  }
  g_autoptr(LvTrace) trace = fixture_finish(&fixture);
  int64_t n_pairs = 0;
  int64_t n_lone_sends = 0;
  for (int key = 0; key < N_KEYS; key++) {
    n_pairs += MIN(counts[key][0], counts[key][1]);
    n_lone_sends += MAX(0, counts[key][1] - counts[key][0]);
  }
  g_assert_cmpint(trace->info.n_links, ==, n_pairs);
  g_assert_cmpint(fixture_count_problems(trace, "unmatched_link_start"), ==, n_lone_sends);
  g_assert_cmpint(fixture_count_problems(trace, "unmatched_link_end"), ==,
                  20 * N_KEYS - 2 * n_pairs - n_lone_sends);
  LvLinks links;
  lv_links_init(&links, trace, LV_LINK_MESSAGE);
  for (uint64_t row = 0; row < links.series.n_rows; row++) {
    const LvLink link = lv_links_get(&links, row);
    check_ends_equal(&link.send, &link.receive);
    g_assert_cmpint(link.size, ==, 8);
  }
}

static void test_collective_instances(void) {
  Fixture fixture = fixture_new();
  LvTrackWriter *track =
      fixture_add_track(&fixture, fixture_add_type(&fixture, (LvType){.kind = LV_KIND_COLLECTIVE}));
  static const LvCollective given[] = {
      {.begun.time = 30,
       .done.time = 35,
       .pattern = LV_COLLECTIVE_BARRIER,
       .group = 1,
       .instance = 1},
      {.begun.time = 10, .done.time = 50, .pattern = LV_COLLECTIVE_SCAN, .group = 1, .instance = 0},
      {.begun.time = 20, .done.time = 25, .pattern = LV_COLLECTIVE_TEAM, .group = 1, .instance = 0},
      {.begun.time = 40,
       .done.time = 45,
       .pattern = LV_COLLECTIVE_SCAN,
       .group = LV_NONE,
       .instance = 0},
  };
  for (LvId i = 0; i < G_N_ELEMENTS(given); i++) {
    LvCollective collective = given[i];
    collective.value = i;
    collective.instance = 99;
    lv_writer_collective(fixture.writer, track, &collective);
  }
  g_autoptr(LvTrace) trace = fixture_finish(&fixture);
  g_assert_cmpuint(trace->n_problems, ==, 0);
  g_assert_cmpint(trace->info.end, ==, 50);
  const LvSeries series = lv_track_series(trace, trace->tracks);
  for (int row = 0; row < 4; row++) {
    const LvCollective found = lv_collective_get(&series, row);
    g_assert_cmpint(found.begun.time, ==, 10 * (row + 1));
    g_assert_cmpint(found.done.time, ==, given[found.value].done.time);
    g_assert_cmpuint(found.group, ==, given[found.value].group);
    g_assert_cmpuint(found.instance, ==, given[found.value].instance);
  }
}

static void test_io(void) {
  Fixture fixture = fixture_new();
  LvTrackWriter *track =
      fixture_add_track(&fixture, fixture_add_type(&fixture, (LvType){.kind = LV_KIND_IO}));
  const LvId file = lv_builder_string(fixture.builder, "out.dat", -1);
  lv_writer_io(fixture.writer, track, &(LvIoOperation){{5, 1}, {9, 2}, 3, file, (int64_t)1 << 40});
  g_autoptr(LvTrace) trace = fixture_finish(&fixture);
  const LvSeries series = lv_track_series(trace, trace->tracks);
  const LvIoOperation found = lv_io_operation_get(&series, 0);
  g_assert_cmpint(found.done.time - found.begun.time, ==, 4);
  g_assert_cmpuint(found.done.tie, ==, 2);
  g_assert_cmpstr(lv_trace_string(trace, found.file), ==, "out.dat");
  g_assert_cmpint(found.bytes, ==, (int64_t)1 << 40);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/links/store-and-find", test_store_and_find);
  g_test_add_data_func("/links/pairing", NULL, test_pairing);
  g_test_add_data_func("/links/deferred-pairing", "deferred", test_pairing);
  g_test_add_func("/records/collective-instances", test_collective_instances);
  g_test_add_func("/records/io", test_io);
  return g_test_run();
}
