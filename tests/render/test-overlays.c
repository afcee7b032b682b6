/* What the overlays draw, measured in pixels against the waiting that was planted. */
#include <math.h>

#include "render/chain-labels.h"
#include "render/chain-view.h"
#include "render/describing/describe.h"
#include "render/figures/hatch.h"
#include "render/layout-private.h"
#include "render/trail.h"
#include "sketch.h"

#define WIDTH 600
#define HEIGHT 240
#define ROUND ((LvTime)1000)

/* Equal in red, which then tells how far the hatching covers a pixel. */
#define WORK LV_RGB(0xf0c000)
#define RECEIVE LV_RGB(0xf0c0f0)

typedef struct {
  LvTrace *trace;
  LvId node;
  GArray *waits; /* of LvSpan */
} Run;

static void run_clear(Run *run) {
  lv_trace_unref(run->trace);
  g_array_unref(run->waits);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

typedef struct {
  Sketch sketch;
  LvId work;
  LvId send;
  LvId receive;
} Program;

static Program begin_program(void) {
  const Sketch sketch = sketch_begin();
  lv_builder_set_clock(sketch.builder, 1000000, 1000000);
  return (Program){sketch, sketch_value(&sketch, sketch.state_type, "computing", WORK),
                   sketch_value(&sketch, sketch.state_type, "MPI_Send", WORK),
                   sketch_value(&sketch, sketch.state_type, "MPI_Recv", RECEIVE)};
}

/* In each round, one rank of each pair waits for the other for a random time. */
static Run make_pairs(int n_pairs, int n_rounds, bool is_nested) {
  Program program = begin_program();
  Sketch *sketch = &program.sketch;
  const LvId outer = sketch_value(sketch, sketch->state_type, "main", WORK);
  g_autoptr(GRand) random = g_rand_new_with_seed(7);
  Run run = {.node = sketch_container(sketch, LV_ROOT, "node"),
             .waits = g_array_new(FALSE, FALSE, sizeof(LvSpan))};
  for (int pair = 0; pair < n_pairs; pair++) {
    const LvId ranks[] = {sketch_container(sketch, run.node, "sender"),
                          sketch_container(sketch, run.node, "receiver")};
    for (int i = 0; is_nested && i < 2; i++)
      lv_writer_push(sketch->writer, lv_writer_track(sketch->writer, ranks[i], sketch->state_type),
                     0, outer, LV_NO_ATTRIBUTES);
    for (LvTime start = 0; start < n_rounds * ROUND; start += ROUND) {
      const LvSpan wait = {start + g_rand_int_range(random, 50, 300),
                           start + g_rand_int_range(random, 310, 700)};
      sketch_call(sketch, ranks[0], program.work, start, wait.end);
      sketch_call(sketch, ranks[0], program.send, wait.end, wait.end + 10);
      sketch_call(sketch, ranks[0], program.work, wait.end + 10, start + ROUND);
      sketch_call(sketch, ranks[1], program.work, start, wait.begin);
      sketch_call(sketch, ranks[1], program.receive, wait.begin, wait.end + 100);
      sketch_call(sketch, ranks[1], program.work, wait.end + 100, start + ROUND);
      sketch_message(sketch, ranks[0], ranks[1], wait.end + 5, wait.end + 95);
      g_array_append_val(run.waits, wait);
    }
    for (int i = 0; is_nested && i < 2; i++)
      lv_writer_pop(sketch->writer, lv_writer_track(sketch->writer, ranks[i], sketch->state_type),
                    n_rounds * ROUND, LV_NO_ATTRIBUTES);
  }
  run.trace = sketch_finish(sketch);
  return run;
}

static Picture paint(LvTrace *trace, const LvView *view) {
  g_autoptr(LvTimeline) timeline = lv_timeline_new(trace);
  g_assert_true(lv_overlays_prepare(timeline, view, true, NULL, NULL));
  return picture_paint_timeline(timeline, view, WIDTH, HEIGHT, 1);
}

static LvView *new_bare_view(const LvTrace *trace) {
  LvView *view = lv_view_new(trace);
  view->is_bare = true;
  view->shows_messages = false;
  return view;
}

static double red_of(LvColor color) {
  return color >> 16 & 0xff;
}

/* The hatched pixels, by how much darker they are than without the overlay. */
static double measure_hatching(LvTrace *trace, LvView *view, double *on_work) {
  view->shows_waits = false;
  g_auto(Picture) plain = paint(trace, view);
  view->shows_waits = true;
  g_auto(Picture) marked = paint(trace, view);
  double area = 0;
  *on_work = 0;
  for (int y = 0; y < HEIGHT; y++) {
    for (int x = 0; x < WIDTH; x++) {
      const LvColor before = picture_pixel(&plain, x, y);
      const double cover = (1 - red_of(picture_pixel(&marked, x, y)) / red_of(before));
      area += cover / LV_HATCH_MEAN;
      *on_work += before == WORK ? cover / LV_HATCH_MEAN : 0;
    }
  }
  return area;
}

static void assert_truthful(const Run *run, LvView *view, int n_lanes) {
  double ticks = 0;
  for (guint i = 0; i < run->waits->len; i++) {
    const LvSpan wait = g_array_index(run->waits, LvSpan, i);
    ticks += (double)MAX(MIN(wait.end, view->to) - MAX(wait.begin, view->from), 0);
  }
  const double expected = ticks / (double)(view->to - view->from) / n_lanes * WIDTH * HEIGHT;
  double on_work = 0;
  const double area = measure_hatching(run->trace, view, &on_work);
  g_assert_cmpfloat(expected, >, 1000);
  g_assert_cmpfloat_with_epsilon(area / expected, 1, 0.015);
  g_assert_cmpfloat(on_work, <, 0.002 * area);
}

static void test_area_at_every_zoom(void) {
  g_auto(Run) run = make_pairs(2, 6000, false);
  g_autoptr(LvView) view = new_bare_view(run.trace);
  for (LvTime length = 5900 * ROUND; length > ROUND / 2; length /= 3) {
    lv_view_set_range(view, 7 * ROUND + 123, 7 * ROUND + 123 + length);
    assert_truthful(&run, view, 4);
  }
  lv_view_set_range(view, 7 * ROUND + 301, 7 * ROUND + 308);
  assert_truthful(&run, view, 4);
}

static void test_area_in_thin_and_folded_rows(void) {
  static const int counts[] = {45, 130, 1500};
  for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
    g_auto(Run) run = make_pairs(counts[i], 9, false);
    g_autoptr(LvView) view = new_bare_view(run.trace);
    assert_truthful(&run, view, 2 * counts[i]);
    lv_view_set_mark(view, run.node, LV_MARK_FOLDED, true);
    assert_truthful(&run, view, 2 * counts[i]);
  }
}

static void test_area_in_flame_charts(void) {
  g_auto(Run) run = make_pairs(2, 437, true);
  g_autoptr(LvView) view = new_bare_view(run.trace);
  lv_view_set_mark_below(view, run.trace, LV_ROOT, LV_MARK_FLAME, true);
  assert_truthful(&run, view, 8);
}

static void test_hidden_calls_have_no_marks(void) {
  g_auto(Run) run = make_pairs(2, 50, false);
  g_autoptr(LvView) view = new_bare_view(run.trace);
  lv_name_styles_set_hidden(&view->styles, "MPI_Recv", true);
  double on_work = 0;
  g_assert_cmpfloat(measure_hatching(run.trace, view, &on_work), ==, 0);
}

/* Rank 0 computes until 600 and sends to rank 1, which passes that on to rank 2 at 700. */
static LvTrace *make_relay(LvId ranks[3]) {
  Program program = begin_program();
  Sketch *sketch = &program.sketch;
  for (int i = 0; i < 3; i++)
    ranks[i] = sketch_container(sketch, LV_ROOT, (const char *[]){"r0", "r1", "r2"}[i]);
  sketch_call(sketch, ranks[0], program.work, 0, 600);
  sketch_call(sketch, ranks[0], program.send, 600, 610);
  sketch_call(sketch, ranks[1], program.work, 0, 100);
  sketch_call(sketch, ranks[1], program.receive, 100, 620);
  sketch_call(sketch, ranks[1], program.work, 620, 700);
  sketch_call(sketch, ranks[1], program.send, 700, 710);
  sketch_call(sketch, ranks[2], program.work, 0, 150);
  sketch_call(sketch, ranks[2], program.receive, 150, 720);
  sketch_call(sketch, ranks[2], program.work, 720, 1000);
  sketch_message(sketch, ranks[0], ranks[1], 605, 615);
  sketch_message(sketch, ranks[1], ranks[2], 705, 715);
  return sketch_finish(sketch);
}

static bool has_trail(const Picture *picture, LvTime time, int row) {
  for (int y = row * HEIGHT / 3; y < (row + 1) * HEIGHT / 3; y++)
    if (picture_pixel(picture, (int)lv_layout_x_of(picture->layout, time), y) ==
        lv_trail_color(false))
      return true;
  return false;
}

static void test_critical_path(void) {
  LvId ranks[3];
  g_autoptr(LvTrace) trace = make_relay(ranks);
  g_autoptr(LvView) view = new_bare_view(trace);
  view->shows_critical_path = true;
  g_auto(Picture) picture = paint(trace, view);
  static const LvTime times[] = {300, 660, 900};
  for (int step = 0; step < 3; step++)
    for (int row = 0; row < 3; row++)
      g_assert_cmpint(has_trail(&picture, times[step], row), ==, row == step);
}

static void test_layouts_never_wait(void) {
  LvId ranks[3];
  g_autoptr(LvTrace) trace = make_relay(ranks);
  g_autoptr(LvView) view = lv_view_new(trace);
  view->shows_waits = true;
  g_auto(Picture) early = picture_paint(trace, view, WIDTH, HEIGHT, 1);
  g_assert_true(early.layout->awaits_overlays);
  g_auto(Picture) late = paint(trace, view);
  g_assert_false(late.layout->awaits_overlays);
}

static void test_chain(void) {
  LvId ranks[3];
  g_autoptr(LvTrace) trace = make_relay(ranks);
  const LvWaitStates *waits = lv_wait_states_get(trace, NULL, NULL);
  const uint32_t stop = lv_graph_seek(waits->graph, ranks[2], 200);
  g_autoptr(LvWaitChain) chain = lv_wait_chain_new(waits, stop);
  g_autoptr(LvView) view = new_bare_view(trace);
  lv_view_set_range(view, 900, 950);
  lv_view_explain(view, waits, chain);
  g_assert_true(view->from == 0 && view->to >= 720 && view->to < 1000);

  g_auto(Picture) picture = paint(trace, view);
  const int x = (int)lv_layout_x_of(picture.layout, 50);
  g_assert_cmphex(picture_pixel(&picture, x, HEIGHT / 6), ==, WORK);
  g_assert_cmphex(picture_pixel(&picture, x, 5 * HEIGHT / 6), !=, WORK);
  g_autoptr(LvHit) hit =
      lv_describe_pick(picture.layout, lv_pick_stop(waits->graph, stop), LV_DESCRIBE_FULLY);
  g_autofree char *text = lv_hit_dup_text(hit);
  g_assert_nonnull(strstr(text, "r2: waited 550 µs in MPI_Recv\nr1: waited 500 µs in MPI_Recv\n"));
  g_assert_nonnull(strstr(text, "computing on r0 took 500 µs longer than on r1."));
  g_assert_nonnull(strstr(text, "Waited: 550 µs for r1\nKind of wait: Late sender"));
  g_assert_cmpuint(g_array_index(hit->lines, LvHitLine, 3).target.container, ==, ranks[0]);
}

static LvView *new_explaining_view(LvTrace *trace, LvId container, LvTime time) {
  const LvWaitStates *waits = lv_wait_states_get(trace, NULL, NULL);
  g_autoptr(LvWaitChain) chain =
      lv_wait_chain_new(waits, lv_graph_seek(waits->graph, container, time));
  LvView *view = lv_view_new(trace);
  lv_view_explain(view, waits, chain);
  return view;
}

static void test_thin_rows_of_a_chain_are_named(void) {
  g_auto(Run) run = make_pairs(40, 1, false);
  const double line_height = 15;
  static const LvId pairs[] = {0, 17, 39};
  for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
    const LvId sender = run.node + 1 + 2 * pairs[i];
    g_autoptr(LvView) view = new_explaining_view(run.trace, sender + 1, 305);
    g_auto(Picture) picture = paint(run.trace, view);
    const LvRect plot = picture.layout->plot;
    const LvChainLabels placed = lv_chain_labels_place(picture.layout, line_height);
    g_assert_cmpuint(placed.n, ==, 2);
    const LvChainLabel cause = placed.labels[0];
    const LvChainLabel waiter = placed.labels[1];
    g_assert_true(cause.container == sender && cause.is_cause);
    g_assert_true(waiter.container == sender + 1 && !waiter.is_cause);
    g_assert_cmpfloat_with_epsilon(waiter.y - cause.y, line_height, 0.01);
    g_assert_cmpfloat(fabs(cause.y - cause.row_y), <, 1.5 * line_height);
    g_assert_true(cause.y > plot.y && waiter.y < plot.y + plot.height);

    /* Only the cause's name and line are reddish in the margin. */
    int n_red = 0;
    for (int x = 0; x < (int)plot.x; x++) {
      const LvColor color = picture_pixel(&picture, x, (int)cause.y);
      n_red += red_of(color) > (color >> 8 & 0xff) + 60;
    }
    g_assert_cmpint(n_red, >, 10);
  }
}

/* Rank 1 works for 500 of the 600 before its send, and waits for rank 0 for the rest. */
static void test_own_waits_are_not_busy_time(void) {
  Program program = begin_program();
  Sketch *sketch = &program.sketch;
  LvId ranks[3];
  for (int i = 0; i < 3; i++)
    ranks[i] = sketch_container(sketch, LV_ROOT, (const char *[]){"r0", "r1", "r2"}[i]);
  sketch_call(sketch, ranks[0], program.work, 0, 200);
  sketch_call(sketch, ranks[0], program.send, 200, 210);
  sketch_call(sketch, ranks[1], program.work, 0, 100);
  sketch_call(sketch, ranks[1], program.receive, 100, 220);
  sketch_call(sketch, ranks[1], program.work, 220, 600);
  sketch_call(sketch, ranks[1], program.send, 600, 610);
  sketch_call(sketch, ranks[2], program.work, 0, 50);
  sketch_call(sketch, ranks[2], program.receive, 50, 620);
  sketch_message(sketch, ranks[0], ranks[1], 205, 215);
  sketch_message(sketch, ranks[1], ranks[2], 605, 615);
  g_autoptr(LvTrace) trace = sketch_finish(sketch);
  g_autoptr(LvView) view = new_explaining_view(trace, ranks[2], 300);
  g_auto(Picture) picture = paint(trace, view);
  g_autoptr(LvHit) hit =
      lv_describe_pick(picture.layout, lv_pick_container(ranks[2]), LV_DESCRIBE_FULLY);
  g_autofree char *text = lv_hit_dup_text(hit);
  g_assert_nonnull(strstr(text, "r1: was busy for 500 µs"));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/overlays/area-at-every-zoom", test_area_at_every_zoom);
  g_test_add_func("/overlays/area-in-thin-and-folded-rows", test_area_in_thin_and_folded_rows);
  g_test_add_func("/overlays/area-in-flame-charts", test_area_in_flame_charts);
  g_test_add_func("/overlays/hidden-calls-have-no-marks", test_hidden_calls_have_no_marks);
  g_test_add_func("/overlays/critical-path", test_critical_path);
  g_test_add_func("/overlays/layouts-never-wait", test_layouts_never_wait);
  g_test_add_func("/overlays/chain", test_chain);
  g_test_add_func("/overlays/own-waits-are-not-busy-time", test_own_waits_are_not_busy_time);
  g_test_add_func("/overlays/thin-rows-of-a-chain-are-named", test_thin_rows_of_a_chain_are_named);
  return g_test_run();
}
