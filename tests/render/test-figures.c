#include "render/figures/figure-command.h"
#include "render/figures/figure.h"
#include "render/layout-private.h"
#include "render/legend.h"
#include "render/text.h"
#include "sketch.h"

#define N_RANKS 40
#define LENGTH 1000000

/* Each rank has a state and a colour of its own, in `n_calls` calls. */
static LvTrace *sketch_ranks(int n_calls) {
  Sketch sketch = sketch_begin();
  for (int rank = 0; rank < N_RANKS; rank++) {
    g_autofree char *name = g_strdup_printf("rank %d", rank);
    g_autofree char *state = g_strdup_printf("state-%d", rank);
    const LvId container = sketch_container(&sketch, LV_ROOT, name);
    const LvId value = sketch_value(&sketch, sketch.state_type, state, LV_RGB(0xff0000U + rank));
    const LvTime step = LENGTH / n_calls;
    for (LvTime time = 0; time < LENGTH; time += step)
      sketch_call(&sketch, container, value, time, time + step * 9 / 10);
  }
  return sketch_finish(&sketch);
}

static GBytes *encode(LvTimeline *timeline, const LvView *view, const LvLayout *screen,
                      const LvFigureSettings *settings) {
  g_autoptr(LvPicture) picture = lv_timeline_picture_new(timeline, view, screen);
  GBytes *bytes = lv_figure_encode(picture, settings, NULL);
  g_assert_nonnull(bytes);
  return bytes;
}

static void test_earlier_figures_leave_no_trace(void) {
  for (int n_calls = 4; n_calls <= 4000; n_calls *= 1000) {
    g_autoptr(LvTrace) trace = sketch_ranks(n_calls);
    g_autoptr(LvTimeline) timeline = lv_timeline_new(trace);
    g_autoptr(LvView) view = lv_view_new(trace);
    LvFigureSettings settings = lv_figure_settings_of_preset(LV_FIGURE_ONE_COLUMN);
    for (settings.format = LV_FIGURE_PDF; settings.format <= LV_FIGURE_PNG; settings.format++) {
      g_autoptr(GBytes) first = encode(timeline, view, NULL, &settings);
      LvFigureSettings other = settings;
      other.palette = LV_FIGURE_PALETTE_GREY;
      lv_figure_settings_set_font(&other, "Serif");
      g_autoptr(GBytes) between = encode(timeline, view, NULL, &other);
      view->theme = LV_THEME_DARK;
      g_autoptr(GBytes) second = encode(timeline, view, NULL, &settings);
      g_assert_false(g_bytes_equal(first, between));
      g_assert_true(g_bytes_equal(first, second));
    }
  }
}

static void test_a_figure_leaves_the_window_alone(void) {
  g_autoptr(LvTrace) trace = sketch_ranks(1);
  g_autoptr(LvTimeline) used = lv_timeline_new(trace);
  g_autoptr(LvTimeline) fresh = lv_timeline_new(trace);
  g_autoptr(LvView) view = lv_view_new(trace);
  LvFigureSettings settings = lv_figure_settings_of_preset(LV_FIGURE_ONE_COLUMN);
  lv_figure_settings_set_font(&settings, "Monospace");
  view->row_height = 20;
  g_bytes_unref(encode(used, view, NULL, &settings));
  g_autoptr(LvLayout) after = lv_layout_new(used, view, 800, 600, 1);
  g_autoptr(LvLayout) without = lv_layout_new(fresh, view, 800, 600, 1);
  g_assert_cmpfloat(after->tree.width, ==, without->tree.width);
}

static void test_a_scrolled_view_keeps_its_rows(void) {
  g_autoptr(LvTrace) trace = sketch_ranks(1);
  g_autoptr(LvTimeline) timeline = lv_timeline_new(trace);
  g_autoptr(LvView) view = lv_view_new(trace);
  view->row_height = 30;
  view->scroll = 300;
  g_autoptr(LvLayout) screen = lv_layout_new(timeline, view, 800, 200, 1);
  const LvPaper paper = {.rows = lv_layout_find_rows_in_sight(timeline, view, 200)};
  lv_text_begin_paper("");
  g_autoptr(LvLayout) layout = lv_layout_new_for_paper(timeline, view, 400, 300, 2, &paper);
  lv_text_end_paper();
  g_assert_cmpuint(layout->first_row, ==, 10);
  g_assert_cmpuint(layout->end_row, ==, screen->end_row);
  g_assert_cmpfloat(lv_layout_row_top(layout, 10), ==, 0);
  g_assert_cmpfloat(lv_layout_row_top(layout, layout->end_row), >=, layout->n_lines);
  g_assert_cmpfloat(layout->plot.height, >, 250);
  g_autoptr(GArray) legend = lv_legend_new(layout);
  g_assert_cmpuint(legend->len, ==, screen->end_row - 10);

  /* A saved view has only the settings to go by. */
  LvFigureSettings settings = lv_figure_settings_of_preset(LV_FIGURE_ONE_COLUMN);
  g_autoptr(GBytes) from_window = encode(timeline, view, screen, &settings);
  settings.screen_height = lv_layout_height(screen);
  g_autoptr(GBytes) from_file = encode(timeline, view, NULL, &settings);
  g_assert_true(g_bytes_equal(from_window, from_file));
}

static void test_the_legend_fades_what_is_dimmed(void) {
  g_autoptr(LvTrace) trace = sketch_ranks(1);
  g_autoptr(LvTimeline) timeline = lv_timeline_new(trace);
  g_autoptr(LvView) view = lv_view_new(trace);
  lv_view_set_query(view, "state-39");
  g_autoptr(LvLayout) layout = lv_layout_new_for_paper(timeline, view, 400, 300, 1, &(LvPaper){0});
  g_autoptr(GArray) legend = lv_legend_new(layout);
  g_assert_cmpuint(legend->len, ==, N_RANKS);
  for (guint i = 0; i < legend->len; i++) {
    const LvLegendEntry *entry = &g_array_index(legend, LvLegendEntry, i);
    g_assert_cmpint(lv_color_lightness(entry->color) < 128, ==,
                    g_str_equal(entry->name, "state-39"));
  }
}

static void test_command_line(void) {
  g_autoptr(LvTrace) trace = sketch_ranks(1);
  g_autoptr(LvView) view = lv_view_new(trace);
  LvFigureSettings settings = lv_figure_settings_of_preset(LV_FIGURE_ONE_COLUMN);
  lv_figure_settings_set_title(&settings, "It's $HOME");
  settings.font_size = 7.5;
  view->colors = LV_COLORS_CATEGORY;
  view->theme = LV_THEME_DARK;
  lv_view_set_range(view, 1500, view->to);
  lv_view_set_mark_below(view, trace, LV_ROOT, LV_MARK_HIDDEN, true);
  lv_view_set_mark(view, 3, LV_MARK_HIDDEN, false);
  const char *const options[] = {"time-unit=ms", NULL};
  g_autofree char *line = lv_figure_dup_command(trace, (const char *[]){"-a b", NULL}, options,
                                                view, &settings, "a.pdf");
  g_assert_cmpstr(line, ==,
                  "loomview-cli render './-a b' --time-unit=ms --from 0.0000015s --containers "
                  "'rank 2' --size 88mmx60mm --dpi 300 --font-size 7.5 --title 'It'\\''s $HOME' "
                  "--palette colorblind -o a.pdf");
  lv_view_set_query(view, "state-2");
  g_assert_null(
      lv_figure_dup_command(trace, (const char *[]){"run", NULL}, NULL, view, &settings, "a.pdf"));
}

static void test_command_line_of_odd_bytes(void) {
  g_autofree char *line = lv_figure_dup_saved_command("-caf\xe9 'a'\n\x1b[201~", "é \\$.pdf");
  g_assert_cmpstr(line, ==,
                  "loomview-cli render $'./-caf\\351 \\047a\\047\\n\\033[201~' -o 'é \\$.pdf'");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/figures/same-bytes", test_earlier_figures_leave_no_trace);
  g_test_add_func("/figures/window", test_a_figure_leaves_the_window_alone);
  g_test_add_func("/figures/scrolled", test_a_scrolled_view_keeps_its_rows);
  g_test_add_func("/figures/dimmed", test_the_legend_fades_what_is_dimmed);
  g_test_add_func("/figures/command-line", test_command_line);
  g_test_add_func("/figures/command-line/odd-bytes", test_command_line_of_odd_bytes);
  return g_test_run();
}
