#include <glib/gstdio.h>
#include <math.h>

#include "render/color.h"
#include "render/figures/figure-command.h"
#include "render/saving/saved-view.h"
#include "sketch.h"

#define N_RUNS 2
#define EPOCH INT64_C(1700000000)
#define FINE INT64_C(2400000000)
#define COARSE INT64_C(1000)

/* Each second holds half a second of "work" and then of `send`. */
static LvComparedRun new_run(int64_t rate, int64_t first_second, int n_seconds, const char *rank,
                             const char *send, LvColor color) {
  Sketch sketch = sketch_begin();
  lv_builder_set_clock(sketch.builder, rate, rate);
  const LvId container = sketch_container(&sketch, LV_ROOT, rank);
  const LvId values[] = {sketch_value(&sketch, sketch.state_type, "work", 0),
                         sketch_value(&sketch, sketch.state_type, send, color)};
  for (int half = 0; half < 2 * n_seconds; half++) {
    const LvTime from = first_second * rate + half * (rate / 2);
    sketch_call(&sketch, container, values[half % 2], from, from + rate / 2);
  }
  g_autoptr(LvTrace) trace = sketch_finish(&sketch);
  return (LvComparedRun){lv_timeline_new(trace), lv_view_new(trace), rank};
}

typedef struct {
  LvComparedRun runs[N_RUNS];
} Pair;

static Pair new_pair(void) {
  Pair pair = {{new_run(FINE, EPOCH, 4, "a", "MPI_Send", 0),
                new_run(COARSE, 0, 10, "a rank with a long name", "PMPI_Send", LV_RGB(0xff00ff))}};
  lv_comparison_join(pair.runs, N_RUNS);
  return pair;
}

static void clear_pair(Pair *pair) {
  for (size_t i = 0; i < N_RUNS; i++) {
    lv_view_free(pair->runs[i].view);
    lv_timeline_unref(pair->runs[i].timeline);
  }
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pair, clear_pair)

static LvTrace *trace_of(const LvComparedRun *run) {
  return lv_timeline_trace(run->timeline);
}

static void assert_coupled(const Pair *pair) {
  const LvView *fine = pair->runs[0].view;
  const LvView *coarse = pair->runs[1].view;
  g_assert_cmpint(coarse->from, <, coarse->to);
  g_assert_cmpint(fine->from - fine->compared.origin, ==,
                  (coarse->from - coarse->compared.origin) * (FINE / COARSE));
  g_assert_cmpint(fine->to - fine->from, ==, (coarse->to - coarse->from) * (FINE / COARSE));
}

static void test_any_steps_keep_one_scale(void) {
  g_auto(Pair) pair = new_pair();
  g_assert_cmpint(pair.runs[0].view->to, ==, (EPOCH + 10) * FINE);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int step = 0; step < 5000; step++) {
    const size_t leader = g_rand_int_range(random, 0, N_RUNS);
    LvView *view = pair.runs[leader].view;
    if (step % 50 == 0)
      lv_comparison_shift(pair.runs, N_RUNS, 1, g_rand_int_range(random, -3000, 3000));
    else if (g_rand_boolean(random))
      lv_view_zoom(view, exp(g_rand_double_range(random, -2, 2)), g_rand_double(random));
    else
      lv_view_pan(view, g_rand_double_range(random, -2, 2));
    lv_comparison_follow(pair.runs, N_RUNS, leader);
    assert_coupled(&pair);
  }
}

static void test_small_steps_leave_the_deepest_zoom(void) {
  g_auto(Pair) pair = new_pair();
  lv_view_zoom(pair.runs[0].view, 1e12, 0.5);
  lv_comparison_follow(pair.runs, N_RUNS, 0);
  g_assert_cmpint(pair.runs[1].view->to - pair.runs[1].view->from, ==, 1);
  lv_view_zoom(pair.runs[0].view, 0.9, 0.5);
  lv_comparison_follow(pair.runs, N_RUNS, 0);
  g_assert_cmpint(pair.runs[1].view->to - pair.runs[1].view->from, ==, 2);
}

static void test_calls_align_under_any_spelling(void) {
  g_auto(Pair) pair = new_pair();
  LvTime origins[N_RUNS];
  for (size_t i = 0; i < N_RUNS; i++)
    g_assert_true(
        lv_comparison_find_call(trace_of(&pair.runs[i]), "MPI_Send", 3, &origins[i], NULL, NULL));
  g_assert_cmpint(origins[0], ==, EPOCH * FINE + 5 * FINE / 2);
  g_assert_cmpint(origins[1], ==, 2500);
  lv_comparison_set_origins(pair.runs, N_RUNS, origins);
  assert_coupled(&pair);
  g_assert_true(lv_view_shows_all(pair.runs[0].view));
  g_assert_false(lv_comparison_find_call(trace_of(pair.runs), "MPI_Send", 5, origins, NULL, NULL));
  lv_comparison_join(pair.runs, 1);
  g_assert_cmpint(pair.runs[0].view->to, ==, (EPOCH + 4) * FINE);
}

static LvColor color_at(const LvComparedRun *run, int x) {
  g_autoptr(LvView) view = lv_view_copy(run->view);
  view->is_bare = true;
  g_auto(Picture) picture = picture_paint_timeline(run->timeline, view, 200, 10, 1);
  return picture_pixel(&picture, x, 5);
}

static void test_pixels_have_one_color(void) {
  g_auto(Pair) pair = new_pair();
  const LvComparedRun *runs = pair.runs;
  g_assert_cmphex(color_at(&runs[0], 5), ==, color_at(&runs[1], 5));
  g_assert_cmphex(color_at(&runs[0], 15), ==, color_at(&runs[1], 15));
  g_assert_cmphex(color_at(&runs[0], 15), !=, color_at(&runs[0], 5));
  const LvColor nothing = lv_theme_inks(LV_THEME_LIGHT)->background;
  g_assert_cmphex(color_at(&runs[0], 150), ==, nothing);

  lv_name_styles_set_color(&runs[1].view->styles, "PMPI_Send", LV_RGB(0x102030));
  lv_comparison_share_looks(runs, N_RUNS, 1);
  g_assert_cmphex(color_at(&runs[0], 15), ==, LV_RGB(0x102030));
  lv_name_styles_set_hidden(&runs[1].view->styles, "PMPI_Send", true);
  lv_comparison_share_looks(runs, N_RUNS, 1);
  g_assert_cmphex(color_at(&runs[0], 15), ==, nothing);
  lv_name_styles_set_hidden(&runs[0].view->styles, "MPI_Send", false);
  lv_comparison_share_looks(runs, N_RUNS, 0);
  g_assert_cmphex(color_at(&runs[1], 15), ==, LV_RGB(0x102030));
}

static void test_axes_line_up(void) {
  g_auto(Pair) pair = new_pair();
  const LvComparedRun *runs = pair.runs;
  const double width = lv_layout_measure_labels(runs[1].timeline, runs[1].view, 800);
  g_assert_cmpfloat(width, >, lv_layout_measure_labels(runs[0].timeline, runs[0].view, 800));
  for (size_t i = 0; i < N_RUNS; i++) {
    g_autoptr(LvLayout) layout =
        lv_layout_new_with_labels(runs[i].timeline, runs[i].view, 800, 200, 1, width);
    g_assert_cmpfloat(lv_layout_plot(layout).x, ==, width);
  }
}

/* The range lies wholly after the first run. */
static Pair new_moved_pair(void) {
  Pair pair = new_pair();
  lv_comparison_shift(pair.runs, N_RUNS, 1, 1500);
  lv_view_set_range(pair.runs[1].view, 6000, 7000);
  lv_comparison_follow(pair.runs, N_RUNS, 1);
  return pair;
}

static void test_the_command_has_the_axis(void) {
  g_auto(Pair) pair = new_moved_pair();
  const LvFigureSettings settings = lv_figure_settings_of_preset(LV_FIGURE_SCREEN);
  const char *paths[] = {"a", "b", NULL};
  g_autofree char *line =
      lv_figure_dup_stack_command(pair.runs, N_RUNS, paths, NULL, &settings, "x.pdf");
  g_assert_true(
      g_str_has_prefix(line, "loomview-cli render a b --offset 1.5s --from 7.5s --to 8.5s --size"));
  pair.runs[1].view->shows_waits = true;
  g_assert_null(lv_figure_dup_stack_command(pair.runs, N_RUNS, paths, NULL, &settings, "x.pdf"));
}

static void assert_version(const LvSavedView *saved, const char *path, const char *root) {
  g_assert_true(lv_saved_view_write(saved, path, NULL));
  g_autofree char *text = NULL;
  g_file_get_contents(path, &text, NULL, NULL);
  g_assert_nonnull(strstr(text, root));
}

static void test_a_saved_comparison_comes_back(void) {
  g_auto(Pair) pair = new_moved_pair();
  g_autofree char *path = NULL;
  g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
  g_autoptr(LvSavedView) saved =
      lv_saved_view_new(trace_of(&pair.runs[0]), "/nowhere/a", NULL, NULL, pair.runs[0].view, NULL);
  assert_version(saved, path, "<loomview version=\"1\"");
  LvSavedView *other =
      lv_saved_view_new(trace_of(&pair.runs[1]), "/nowhere/b", "ms", NULL, pair.runs[1].view, NULL);
  const char *hypothesis[] = {"scale=work=0.5", "ideal-network=", NULL};
  lv_saved_view_set_hypothesis(other, hypothesis);
  assert_version(other, path, "<loomview version=\"2\"");
  lv_saved_view_add_run(saved, other);
  assert_version(saved, path, "<loomview version=\"2\"");

  g_autoptr(LvSavedView) read = lv_saved_view_read(path, NULL);
  g_unlink(path);
  g_assert_cmpuint(read->others->len, ==, 1);
  const LvSavedView *each[] = {read, read->others->pdata[0]};
  g_assert_cmpstr(each[1]->trace_path, ==, "/nowhere/b");
  g_assert_cmpstr(each[1]->time_unit, ==, "ms");
  g_assert_cmpstrv(each[1]->hypothesis, hypothesis);
  g_auto(Pair) back = {0};
  for (size_t i = 0; i < N_RUNS; i++) {
    g_autofree char *mismatch = NULL;
    back.runs[i].timeline = lv_timeline_ref(pair.runs[i].timeline);
    back.runs[i].view = lv_named_view_apply(each[i]->view, trace_of(&pair.runs[i]), &mismatch);
    g_assert_null(mismatch);
  }
  lv_saved_view_compare(read, back.runs, N_RUNS);
  for (size_t i = 0; i < N_RUNS; i++) {
    g_assert_cmpint(back.runs[i].view->compared.origin, ==, pair.runs[i].view->compared.origin);
    g_assert_cmpint(back.runs[i].view->from, ==, pair.runs[i].view->from);
    g_assert_cmpint(back.runs[i].view->to, ==, pair.runs[i].view->to);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/comparison/one-scale", test_any_steps_keep_one_scale);
  g_test_add_func("/comparison/deepest-zoom", test_small_steps_leave_the_deepest_zoom);
  g_test_add_func("/comparison/calls", test_calls_align_under_any_spelling);
  g_test_add_func("/comparison/colors", test_pixels_have_one_color);
  g_test_add_func("/comparison/axes", test_axes_line_up);
  g_test_add_func("/comparison/command", test_the_command_has_the_axis);
  g_test_add_func("/comparison/saved", test_a_saved_comparison_comes_back);
  return g_test_run();
}
