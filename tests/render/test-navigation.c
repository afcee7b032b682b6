/* The overview, selecting, bookmarks, going to a time, and undo. */
#include <math.h>

#include "render/color.h"
#include "render/history.h"
#include "render/legend.h"
#include "render/overview.h"
#include "render/saving/destination.h"
#include "render/selecting.h"
#include "render/shares.h"
#include "sketch.h"

#define N_RANKS 4
#define N_CALLS 3000
#define RUN 1000000000
#define WIDTH 900
#define HEIGHT 400
#define RED LV_RGB(0xff0000)
#define BLUE LV_RGB(0x0000ff)

/* Two nodes of two ranks, each red and blue in turn, with random borders. */
typedef struct {
  Scene scene;
  LvId nodes[N_RANKS / 2];
  LvId ranks[N_RANKS];
  LvTime borders[N_RANKS][N_CALLS + 1];
} Run;

static void set_up(Run *run, const void *unused) {
  g_autoptr(GRand) random = g_rand_new_with_seed(4);
  Sketch sketch = sketch_begin();
  const LvId values[] = {sketch_value(&sketch, sketch.state_type, "red", RED),
                         sketch_value(&sketch, sketch.state_type, "blue", BLUE)};
  for (int rank = 0; rank < N_RANKS; rank++) {
    if (rank % 2 == 0)
      run->nodes[rank / 2] = sketch_container(&sketch, LV_ROOT, rank ? "n1" : "n0");
    run->ranks[rank] = sketch_container(&sketch, run->nodes[rank / 2], rank % 2 ? "b" : "a");
    LvTime *borders = run->borders[rank];
    /* Red grows as the run goes on. */
    for (int i = 1; i < N_CALLS; i++)
      borders[i] = (LvTime)RUN * (i - i % 2) / N_CALLS +
                   (i % 2 ? g_rand_int_range(random, 1000, 2000 + 200 * i) : 0);
    borders[N_CALLS] = RUN;
    for (int i = 0; i < N_CALLS; i++)
      sketch_call(&sketch, run->ranks[rank], values[i % 2], borders[i], borders[i + 1]);
  }
  run->scene = sketch_finish_scene(&sketch);
}

static void tear_down(Run *run, const void *unused) {
  scene_clear(&run->scene);
}

static LvLayout *lay_out(const Run *run) {
  return lv_layout_new(run->scene.timeline, run->scene.view, WIDTH, HEIGHT, 1);
}

static double y_of(const LvLayout *layout, LvId container) {
  double y = 0;
  g_assert_true(lv_layout_y_of(layout, container, &y));
  return y;
}

static double red_share(const Run *run, int n_ranks, double from, double to) {
  double ticks = 0;
  for (int rank = 0; rank < n_ranks; rank++)
    for (int i = 0; i < N_CALLS; i += 2)
      ticks += fmax(0, fmin(to, (double)run->borders[rank][i + 1]) -
                           fmax(from, (double)run->borders[rank][i]));
  return ticks / (to - from) / n_ranks;
}

static void assert_overview_shows(const Run *run, int n_ranks) {
  g_autoptr(LvLayout) layout = lay_out(run);
  const Picture strip = {.image = lv_overview_paint(layout, NULL)};
  const int width = cairo_image_surface_get_width(strip.image);
  const int height = cairo_image_surface_get_height(strip.image);
  g_assert_cmpint(width, ==, (int)lv_layout_plot(layout).width);
  for (int x = 0; x < width; x++) {
    double red = 0;
    for (int y = 0; y < height; y++)
      red += (picture_pixel(&strip, x, y) >> 16 & 0xff) / 255.0 / height;
    const double column = (double)RUN / width;
    g_assert_cmpfloat_with_epsilon(red, red_share(run, n_ranks, x * column, (x + 1) * column),
                                   0.002);
  }
  cairo_surface_destroy(strip.image);
}

static void test_overview(Run *run, const void *unused) {
  g_autoptr(LvLayout) whole = lay_out(run);
  lv_view_zoom(run->scene.view, 50, 0.3);
  g_autoptr(LvLayout) zoomed = lay_out(run);
  g_assert_true(lv_overview_is_same(whole, zoomed));
  assert_overview_shows(run, N_RANKS);

  lv_view_set_mark(run->scene.view, run->nodes[0], LV_MARK_FOLDED, true);
  lv_view_set_mark(run->scene.view, run->ranks[2], LV_MARK_FLAME, true);
  lv_view_set_mark(run->scene.view, run->ranks[3], LV_MARK_HIDDEN, true);
  g_autoptr(LvLayout) fewer = lay_out(run);
  g_assert_false(lv_overview_is_same(whole, fewer));
  assert_overview_shows(run, N_RANKS - 1);
}

static void test_snapping(Run *run, const void *unused) {
  lv_view_set_range(run->scene.view, run->borders[0][1500], run->borders[0][1520]);
  g_autoptr(LvLayout) layout = lay_out(run);
  const LvRect plot = lv_layout_plot(layout);
  for (int rank = 0; rank < N_RANKS; rank++)
    for (int pixel = 0; pixel < (int)plot.width; pixel++) {
      const double x = plot.x + pixel;
      double least = LV_SNAP_DISTANCE;
      LvTime expected = lv_layout_time_at(layout, x);
      for (int i = 1490; i < 1530; i++) {
        const double distance = fabs(lv_layout_x_of(layout, run->borders[rank][i]) - x);
        if (distance <= least) {
          least = distance;
          expected = run->borders[rank][i];
        }
      }
      const LvTime snapped = lv_selecting_snap(layout, x, y_of(layout, run->ranks[rank]));
      g_assert_cmpint(snapped, ==, expected);
      g_assert_cmpint(lv_selecting_snap(layout, x, 5), ==, lv_layout_time_at(layout, x));
    }
}

static void test_scope(Run *run, const void *unused) {
  LvSelection *selection = &run->scene.view->selection;
  g_auto(LvScope) whole = lv_selection_to_scope(selection, run->scene.trace);
  g_assert_true(whole.from == 0 && whole.to == RUN && !whole.containers);

  lv_view_set_mark(run->scene.view, run->nodes[0], LV_MARK_FOLDED, true);
  g_autoptr(LvLayout) layout = lay_out(run);
  lv_selection_set_range(selection, run->scene.trace, RUN + 5, 250000001);
  lv_selecting_set_rows(selection, layout,
                        lv_selecting_row_near(layout, y_of(layout, run->ranks[2])),
                        lv_selecting_row_near(layout, -50));
  g_auto(LvScope) scope = lv_selection_to_scope(selection, run->scene.trace);
  g_assert_true(scope.from == 250000001 && scope.to == RUN);
  for (int rank = 0; rank < N_RANKS; rank++)
    g_assert_true(lv_scope_has_container(&scope, run->ranks[rank]) == (rank < 3));
  g_autofree char *text = lv_selection_dup_text(selection, run->scene.trace);
  g_assert_cmpstr(text, ==, "Selected 749.999999 ms, from 250.000001 ms to 1 s, in 3 containers");

  lv_selection_extend(selection, run->scene.trace, 7, 9, run->ranks[3]);
  g_assert_true(selection->from == 7 && selection->to == RUN);
  g_assert_true(lv_selection_has_container(selection, run->ranks[3]));
  lv_selection_set_range(selection, run->scene.trace, -9, -2);
  g_assert_true(lv_selection_equal(selection, &(LvSelection){0}));
}

static void test_bookmarks(Run *run, const void *unused) {
  LvBookmarks **list = &run->scene.view->bookmarks;
  lv_bookmarks_put(list, 50, 50, NULL);
  lv_bookmarks_put(list, 10, 20, NULL);
  g_autoptr(LvView) before = lv_view_copy(run->scene.view);
  lv_bookmarks_remove(list, 1);
  lv_bookmarks_put(list, 30, 30, NULL);
  g_assert_cmpstr(lv_bookmarks_get(*list, 1)->name, ==, "Mark 3");
  lv_bookmarks_put(list, 10, 20, "start");
  g_assert_cmpuint(lv_bookmarks_count(*list), ==, 2);
  g_assert_cmpstr(lv_bookmarks_get(*list, 0)->name, ==, "start");
  g_assert_cmpstr(lv_bookmarks_get(before->bookmarks, 0)->name, ==, "Mark 2");
}

static void test_destinations(Run *run, const void *unused) {
  static const struct {
    const char *text;
    LvTime from; /* in milliseconds; -1 for an error */
    LvTime to;
  } cases[] = {
      {" 0.5s ", 500, 500},  {"10%", 100, 100},    {"2e-1", 200, 200},  {"200ms..0.1s", 100, 200},
      {"1 to 2 ms", 1, 2},   {"10-20%", 100, 200}, {"1e-3-2e-3", 1, 2}, {"5ms – 6ms", 5, 6},
      {"0.5..9", 500, 9000}, {"1ms..-1ms", -1, 1}, {"", -1, -1},        {"2s", -1, -1},
      {"1s..2s", -1, -1},    {"..1ms", -1, -1},    {"1ms..", -1, -1},   {"1..2..3", -1, -1},
      {"soon", -1, -1},      {"to", -1, -1},       {"- - -", -1, -1},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;
    LvTime from = 0;
    LvTime to = 0;
    g_test_message("%s", cases[i].text);
    const bool is_read = lv_destination_parse(run->scene.trace, cases[i].text, &from, &to, &error);
    g_assert_true(is_read == (cases[i].to >= 0) && is_read == !error);
    if (is_read)
      g_assert_true(from == cases[i].from * 1000000 && to == cases[i].to * 1000000);
  }
}

static void change(LvHistory *history, LvView *view, LvTime to, LvCause cause) {
  lv_view_set_range(view, 0, to);
  lv_history_record(history, (const LvView *[]){view}, cause);
}

static void test_steps(Run *run, const void *unused) {
  g_autoptr(LvHistory) history = lv_history_new((const LvView *[]){run->scene.view}, 1);
  change(history, run->scene.view, 1, (LvCause){1, 1, 0, 10});
  change(history, run->scene.view, 2, (LvCause){1, 1, 10, 10});
  change(history, run->scene.view, 3, (LvCause){1, 1, 21, 10});
  change(history, run->scene.view, 4, (LvCause){1, 2, 22, 10});
  lv_history_end_step(history);
  change(history, run->scene.view, 5, (LvCause){1, 2, 23, 10});
  change(history, run->scene.view, 6, (LvCause){2, 2, 24, 10});
  change(history, run->scene.view, 5, (LvCause){2, 2, 25, 10});
  g_assert_cmpint(lv_history_undo(history)[0]->to, ==, 4);

  run->scene.view->theme = LV_THEME_DARK;
  lv_bookmarks_put(&run->scene.view->bookmarks, 1, 1, NULL);
  change(history, run->scene.view, 4, (LvCause){3, 0, 26, 10});
  g_assert_true(lv_history_can_redo(history));
  static const LvTime earlier[] = {3, 2, RUN};
  for (size_t i = 0; i < G_N_ELEMENTS(earlier); i++) {
    const LvView *view = lv_history_undo(history)[0];
    g_assert_cmpint(view->to, ==, earlier[i]);
    g_assert_true(view->theme == LV_THEME_DARK && lv_bookmarks_count(view->bookmarks) == 1);
  }
  g_assert_false(lv_history_can_undo(history));
  g_assert_cmpint(lv_history_redo(history)[0]->to, ==, 2);
  change(history, run->scene.view, 9, (LvCause){2, 2, 27, 10});
  g_assert_false(lv_history_can_redo(history));
  g_assert_cmpint(lv_history_undo(history)[0]->to, ==, 2);
}

static void test_history_is_bounded(Run *run, const void *unused) {
  g_autoptr(LvHistory) history = lv_history_new((const LvView *[]){run->scene.view}, 1);
  for (int i = 1; i <= 1000; i++)
    change(history, run->scene.view, i, (LvCause){.kind = i});
  LvTime oldest = 0;
  while (lv_history_can_undo(history))
    oldest = lv_history_undo(history)[0]->to;
  g_assert_cmpint(oldest, ==, 1000 - LV_HISTORY_MAX_STEPS);
}

static void test_cancelled_legend(Run *run, const void *unused) {
  g_autoptr(LvLayout) layout =
      lv_layout_new(run->scene.timeline, run->scene.view, WIDTH, HEIGHT, 1);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GArray) legend = lv_legend_new_for_editing(layout, "", cancellable);
  g_assert_cmpuint(legend->len, ==, 2);

  g_cancellable_cancel(cancellable);
  g_assert_null(lv_legend_new_for_editing(layout, "", cancellable));
  uint32_t n_tracks = 0;
  g_autoptr(GArray) shares = lv_shares_measure(layout, 0, N_RANKS, 0, RUN, &n_tracks, cancellable);
  g_assert_cmpuint(n_tracks, ==, 0);
  g_assert_nonnull(shares);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add("/overview/areas", Run, NULL, set_up, test_overview, tear_down);
  g_test_add("/selection/snapping", Run, NULL, set_up, test_snapping, tear_down);
  g_test_add("/selection/scope", Run, NULL, set_up, test_scope, tear_down);
  g_test_add("/bookmarks/edits", Run, NULL, set_up, test_bookmarks, tear_down);
  g_test_add("/destination/parse", Run, NULL, set_up, test_destinations, tear_down);
  g_test_add("/history/steps", Run, NULL, set_up, test_steps, tear_down);
  g_test_add("/history/bound", Run, NULL, set_up, test_history_is_bounded, tear_down);
  g_test_add("/legend/cancelled", Run, NULL, set_up, test_cancelled_legend, tear_down);
  return g_test_run();
}
