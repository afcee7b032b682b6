/* The message filter and collectives against plain lists, and arrows on hard grounds. */
#include "analysis/units.h"
#include "model/collectives.h"
#include "render/frame-private.h"
#include "sketch.h"

#define WIDTH 900
#define HEIGHT 560
#define N_RANKS 16
#define RANKS_PER_NODE 4
#define LENGTH 10000

typedef struct {
  Sketch sketch;
  LvId nodes[N_RANKS / RANKS_PER_NODE];
  LvId ranks[N_RANKS];
  LvId groups[2]; /* all ranks, and the first half */
} Run;

static Run begin_run(LvColor color) {
  Run run = {.sketch = sketch_begin()};
  const LvId work = sketch_value(&run.sketch, run.sketch.state_type, "", color);
  for (int i = 0; i < N_RANKS; i++) {
    if (i % RANKS_PER_NODE == 0)
      run.nodes[i / RANKS_PER_NODE] = sketch_container(&run.sketch, LV_ROOT, "node");
    run.ranks[i] = sketch_container(&run.sketch, run.nodes[i / RANKS_PER_NODE], "rank");
    sketch_call(&run.sketch, run.ranks[i], work, 0, LENGTH);
  }
  for (int i = 0; i < 2; i++)
    run.groups[i] =
        lv_builder_add_group(run.sketch.builder, LV_EMPTY_STRING, run.ranks, N_RANKS >> i);
  return run;
}

typedef struct {
  int sender;
  int receiver;
  LvLink link;
} Message;

static Message send_randomly(const Run *run, LvTime sent) {
  const int sender = g_test_rand_int_range(0, N_RANKS);
  const int receiver = g_test_rand_int_range(0, N_RANKS);
  const LvMoment received = {MIN(sent + g_test_rand_int_range(0, 50), LENGTH), 0};
  const LvLink link = {.send = {run->ranks[sender], {sent, 0}, {sent, 0}, LV_NO_ATTRIBUTES},
                       .receive = {run->ranks[receiver], received, received, LV_NO_ATTRIBUTES},
                       .value = run->sketch.link_value,
                       .group = run->groups[g_test_rand_bit()],
                       .size = g_test_rand_int_range(LV_UNKNOWN, 20),
                       .tag = g_test_rand_int_range(LV_UNKNOWN, 3)};
  lv_writer_link(run->sketch.writer, LV_LINK_MESSAGE, &link);
  return (Message){sender, receiver, link};
}

static void test_filter_against_a_list(void) {
  Run run = begin_run(0);
  g_autofree Message *messages = g_new(Message, LENGTH);
  for (int i = 0; i < LENGTH; i++)
    messages[i] = send_randomly(&run, i);
  g_autoptr(LvTrace) trace = sketch_finish(&run.sketch);
  g_autoptr(LvTimeline) timeline = lv_timeline_new(trace);
  for (int choice = 0; choice < 32; choice++) {
    g_autoptr(LvView) view = lv_view_new(trace);
    lv_view_set_range(view, g_test_rand_int_range(0, 3000), g_test_rand_int_range(4000, LENGTH));
    view->message_filter = (LvMessageFilter){
        0, choice & 1 ? 9 : INT64_MAX, choice & 2 ? 1 : LV_ANY_TAG,
        choice & 4 ? run.groups[1] : LV_NONE, choice & 8 ? run.nodes[1] : LV_ROOT};
    lv_view_set_mark(view, run.ranks[0], LV_MARK_HIDDEN, choice & 16);
    uint64_t expected = 0;
    for (const Message *each = messages; each < messages + LENGTH; each++) {
      const LvLink *link = &each->link;
      expected += link->receive.done.time >= view->from && link->send.begun.time <= view->to &&
                  (!(choice & 1) || (link->size >= 0 && link->size <= 9)) &&
                  (!(choice & 2) || link->tag == 1) &&
                  (!(choice & 4) || link->group == run.groups[1]) &&
                  (!(choice & 8) || each->sender / RANKS_PER_NODE == 1 ||
                   each->receiver / RANKS_PER_NODE == 1) &&
                  (!(choice & 16) || (each->sender != 0 && each->receiver != 0));
    }
    /* So narrow that whole blocks fall into one bin of the strip; then wide enough for arrows. */
    g_autoptr(LvLayout) layout = lv_layout_new(timeline, view, choice % 3 ? 3000 : 200, HEIGHT, 1);
    g_autoptr(LvFrame) frame = lv_frame_paint(layout, NULL);
    g_assert_cmpuint(frame->rate.n_messages, ==, expected);
    const GArray *arrows = frame->arrows[LV_LINK_MESSAGE].arrows;
    uint64_t n_drawn = 0;
    for (guint i = 0; i < arrows->len; i++)
      n_drawn += g_array_index(arrows, LvArrow, i).count;
    g_assert_cmpuint(n_drawn, ==, lv_frame_arrow_style(frame) == LV_ARROWS_RATE ? 0 : expected);
    g_assert_true(choice % 16 != 15 || choice % 3 == 0 || n_drawn > 0);
  }
}

static void test_hundreds_of_long_arrows_are_drawn(void) {
  Run run = begin_run(0);
  for (int i = 0; i < 800; i++)
    send_randomly(&run, (LvTime)i / 20 * 240);
  g_autoptr(LvTrace) trace = sketch_finish(&run.sketch);
  g_autoptr(LvView) view = lv_view_new(trace);
  g_auto(Picture) picture = picture_paint(trace, view, WIDTH, HEIGHT, 1);
  g_assert_cmpint(lv_frame_arrow_style(picture.frame), !=, LV_ARROWS_RATE);
}

/* The most that a pixel between the first two ranks' middles differs from the state, in green. */
static int contrast_at(const Picture *picture, LvTime time, LvColor state) {
  const LvRect row = lv_layout_row_rect(picture->layout, 1);
  const int x = (int)lv_layout_x_of(picture->layout, time);
  int most = 0;
  for (int dx = -2; dx <= 2; dx++)
    most = MAX(most, ABS((int)(picture_pixel(picture, x + dx, (int)row.y + 4) >> 8 & 0xff) -
                         (int)(state >> 8 & 0xff)));
  return most;
}

static void test_arrow_on_its_own_color(void) {
  for (LvTheme theme = LV_THEME_LIGHT; theme <= LV_THEME_DARK; theme++) {
    const LvColor color = lv_theme_inks(theme)->arrow;
    Run run = begin_run(color);
    sketch_message(&run.sketch, run.ranks[0], run.ranks[3], 5000, 5000);
    g_autoptr(LvTrace) trace = sketch_finish(&run.sketch);
    g_autoptr(LvView) view = lv_view_new(trace);
    view->theme = theme;
    g_auto(Picture) picture = picture_paint(trace, view, WIDTH, HEIGHT, 1);
    const LvRect row = lv_layout_row_rect(picture.layout, 1);
    const LvColor state = picture_pixel(&picture, (int)row.x + 9, (int)row.y + 4);
    g_assert_cmpint(contrast_at(&picture, 5000, state), >, 80);
  }
}

/* Round n is on group n % 2, and takes the nth share of the run. */
static LvTrace *trace_collectives(Run *run, int n_rounds) {
  const LvId type = sketch_type(&run->sketch, LV_KIND_COLLECTIVE, "Collective");
  const LvId value = sketch_value(&run->sketch, type, "Barrier", 0);
  const int period = LENGTH / n_rounds;
  for (int round = 0; round < n_rounds; round++) {
    for (int rank = 0; rank < N_RANKS >> round % 2; rank++) {
      const LvCollective part = {
          .begun = {round * period + g_test_rand_int_range(0, period / 2), 0},
          .done = {round * period + period / 2, 0},
          .value = value,
          .pattern = LV_COLLECTIVE_BARRIER,
          .caller = run->ranks[rank],
          .group = run->groups[round % 2],
          .root = LV_NONE,
          .sent = round};
      lv_writer_collective(run->sketch.writer,
                           lv_writer_track(run->sketch.writer, run->ranks[rank], type), &part);
    }
  }
  return sketch_finish(&run->sketch);
}

static void test_collective_parts(void) {
  Run run = begin_run(0);
  g_autoptr(LvTrace) trace = trace_collectives(&run, 100);
  for (LvTime round = 0; round < 100; round++) {
    LvCollective own;
    g_assert_true(lv_collective_find(trace, run.ranks[3], round * 100, round * 100 + 99, &own));
    g_autoptr(GArray) parts = lv_collective_list_parts(trace, &own);
    g_assert_cmpuint(parts->len, ==, N_RANKS >> round % 2);
    for (guint i = 0; i < parts->len; i++)
      g_assert_cmpint(g_array_index(parts, LvCollectivePart, i).collective.sent, ==, round);
  }
}

static void test_collectives_are_joined_while_sparse(void) {
  const LvColor state = LV_RGB(0xeeeeee);
  Run run = begin_run(state);
  g_autoptr(LvTrace) trace = trace_collectives(&run, 500);
  g_autoptr(LvView) view = lv_view_new(trace);
  g_auto(Picture) dense = picture_paint(trace, view, WIDTH, HEIGHT, 1);
  g_assert_cmpuint(dense.frame->joins.segments->len, ==, 0);

  lv_view_set_range(view, 0, 40);
  g_auto(Picture) sparse = picture_paint(trace, view, WIDTH, HEIGHT, 1);
  g_assert_cmpuint(sparse.frame->joins.segments->len, ==, N_RANKS - 1 + N_RANKS / 2 - 1);
  g_assert_cmpint(contrast_at(&sparse, 10, state), >, 40);
  view->message_filter.group = run.groups[1];
  g_auto(Picture) filtered = picture_paint(trace, view, WIDTH, HEIGHT, 1);
  g_assert_cmpint(contrast_at(&filtered, 10, state), ==, 0);
  g_assert_cmpint(contrast_at(&filtered, 30, state), >, 40);
}

static void test_typed_sizes(void) {
  static const struct {
    const char *text;
    int64_t bytes; /* -1 for none */
  } cases[] = {{"512", 512}, {"7 B", 7}, {"4k", 4096}, {"4 kB", 4000}, {"1.5 MiB", 3 << 19},
               {"", -1},     {"-1", -1}, {"4x", -1},   {"nan", -1},    {"99999999999 T", -1}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    int64_t bytes = -1;
    g_assert_true(lv_bytes_parse(cases[i].text, &bytes) == (cases[i].bytes >= 0));
    g_assert_cmpint(bytes, ==, cases[i].bytes);
  }
}

static void test_steady_traffic_looks_steady(void) {
  enum {
    N_STRIPES = 100
  };
  Run run = begin_run(0);
  for (LvTime sent = 0; sent < LENGTH; sent += 8) {
    for (int rank = 0; rank + 1 < N_RANKS; rank++) {
      const LvLink link = {.send = {run.ranks[rank], {sent, 0}, {sent, 0}, LV_NO_ATTRIBUTES},
                           .receive = {run.ranks[rank + 1], {sent, 0}, {sent, 0}, LV_NO_ATTRIBUTES},
                           .value = run.sketch.link_value,
                           .group = LV_NONE};
      lv_writer_link(run.sketch.writer, LV_LINK_MESSAGE, &link);
    }
  }
  g_autoptr(LvTrace) trace = sketch_finish(&run.sketch);
  g_autoptr(LvTimeline) timeline = lv_timeline_new(trace);
  g_autoptr(LvView) view = lv_view_new(trace);
  g_autoptr(LvLayout) layout = lv_layout_new(timeline, view, WIDTH, HEIGHT, 1);
  g_autoptr(LvFrame) frame = lv_frame_paint(layout, NULL);
  g_assert_cmpint(lv_frame_arrow_style(frame), ==, LV_ARROWS_BUNDLES);

  const GArray *bundles = frame->arrows[LV_LINK_MESSAGE].arrows;
  bool is_hit[N_STRIPES] = {false};
  int n_hit = 0;
  for (guint i = 0; i < bundles->len; i++) {
    const double share =
        g_array_index(bundles, LvArrow, i).segment.x0 / lv_layout_plot(layout).width;
    const int stripe = CLAMP((int)(share * N_STRIPES), 0, N_STRIPES - 1);
    n_hit += !is_hit[stripe];
    is_hit[stripe] = true;
  }
  g_assert_cmpint(n_hit, >, N_STRIPES * 3 / 4);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/filter/against-a-list", test_filter_against_a_list);
  g_test_add_func("/filter/typed-sizes", test_typed_sizes);
  g_test_add_func("/arrows/hundreds", test_hundreds_of_long_arrows_are_drawn);
  g_test_add_func("/arrows/steady", test_steady_traffic_looks_steady);
  g_test_add_func("/arrows/own-color", test_arrow_on_its_own_color);
  g_test_add_func("/collectives/parts", test_collective_parts);
  g_test_add_func("/collectives/joined", test_collectives_are_joined_while_sparse);
  return g_test_run();
}
