/* A view carried over to another trace, or through a file, against the same choices made there by
 * name. test_view_members.py sees to it that choose() and choose_figure() set every member. */
#include <glib/gstdio.h>

#include "render/charts/call-tree-chart.h"
#include "render/saving/saved-view.h"
#include "sketch.h"

#define ODD_NAME " <a b=\"c'>&amp; 100%41\t\r\n\x01\x7f\xc2\x85\xef\xbf\xbf é ]]> "

typedef struct {
  LvTrace *trace;
  LvTime second;
  LvId node, ranks[2], state_type, counter, event, work, group;
} Run;

static void run_clear(Run *run) {
  lv_trace_unref(run->trace);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

/* A run of 10 s on two ranks of one name. `n_extra` other things come first and shift every id. */
static Run make_run(const char *file, LvTime second, int n_extra) {
  Sketch sketch = sketch_begin();
  sketch.file = file;
  lv_builder_set_clock(sketch.builder, second, second);
  for (int i = 0; i < n_extra; i++) {
    const LvId member = sketch_container(&sketch, sketch_container(&sketch, LV_ROOT, "x"), "rank");
    sketch_value(&sketch, sketch_type(&sketch, LV_KIND_EVENT, "Cycles"), "extra", 0);
    lv_builder_add_group(sketch.builder, lv_builder_string(sketch.builder, "x", -1), &member, 1);
  }
  Run run = {.second = second, .node = sketch_container(&sketch, LV_ROOT, "node")};
  run.state_type = sketch.state_type = sketch_type(&sketch, LV_KIND_STATE, "Phase");
  const LvType cycles = {.kind = LV_KIND_COUNTER,
                         .name = lv_builder_string(sketch.builder, "Cycles", -1),
                         .parent = sketch.container_type,
                         .mode = LV_COUNTER_TOTAL};
  run.counter = lv_builder_add_type(sketch.builder, &cycles);
  run.event = sketch_type(&sketch, LV_KIND_EVENT, "Mark");
  run.work = sketch_value(&sketch, run.state_type, "work", 0);
  for (int i = 0; i < 2; i++) {
    run.ranks[i] = sketch_container(&sketch, run.node, "rank");
    sketch_call(&sketch, run.ranks[i], run.work, 0, (i ? 10 : 3) * second);
    run.group = lv_builder_add_group(sketch.builder, lv_builder_string(sketch.builder, "half", -1),
                                     &run.ranks[i], 1);
  }
  lv_writer_set_level(sketch.writer, lv_writer_track(sketch.writer, run.ranks[0], run.counter), 0,
                      1);
  run.trace = sketch_finish(&sketch);
  return run;
}

static LvSortOrder *sort_by_work(const Run *run) {
  g_autofree LvId *tracks = g_new(LvId, run->trace->n_containers);
  for (LvId id = 0; id < run->trace->n_containers; id++)
    tracks[id] = run->trace->containers[id].main_track;
  const LvSortKey key = {LV_SORT_STATE, run->trace->values[run->work].name, run->second,
                         5 * run->second};
  return lv_sort_order_new_by_time(run->trace, tracks, key, NULL);
}

/* Nothing is left at its default. */
static LvView *choose(const Run *run) {
  const LvTrace *trace = run->trace;
  LvView *view = lv_view_new(trace);
  view->from = 2 * run->second;
  view->to = 6 * run->second;
  g_autoptr(LvSortOrder) order = sort_by_work(run);
  lv_row_choice_set_order(&view->rows, order);
  lv_row_choice_set_filter(&view->rows, "ra*");
  lv_row_choice_set_type(&view->rows, trace->types[run->state_type].name, true);
  view->rows.shows_empty = true;
  view->depth = 2;
  view->color_by = LV_COLOR_BY_CALLER;
  view->row_height = 31.25;
  view->scroll = 7;
  lv_selection_extend(&view->selection, trace, run->second, 4 * run->second, run->ranks[1]);
  lv_bookmarks_put(&view->bookmarks, run->second, 2 * run->second, ODD_NAME);
  view->theme = LV_THEME_DARK;
  view->colors = LV_COLORS_CATEGORY;
  view->shows_messages = false;
  view->shows_other_links = false;
  view->shows_collectives = false;
  view->shows_waits = true;
  view->shows_critical_path = true;
  view->has_corrected_clocks = true;
  view->explained.container = run->ranks[1];
  view->explained.row = 4;
  view->message_filter.min_size = 8;
  view->message_filter.max_size = 64;
  view->message_filter.tag = 3;
  view->message_filter.group = run->group;
  view->message_filter.container = run->ranks[1];
  view->heat_map = trace->types[run->counter].name;
  view->heat_metric = g_intern_string("Hertz=Cycles / time");
  view->is_bare = true;
  lv_view_set_type_mark(view, trace, run->counter, LV_TYPE_GRAPHED, true);
  lv_view_set_type_mark(view, trace, run->counter, LV_TYPE_OTHER_READING, true);
  lv_view_set_type_mark(view, trace, run->event, LV_TYPE_LEFT_OUT, true);
  lv_view_set_mark(view, LV_ROOT, LV_MARK_HIDDEN, true);
  lv_view_set_mark(view, run->node, LV_MARK_FOLDED | LV_MARK_PINNED, true);
  lv_view_set_mark(view, run->ranks[1], LV_MARK_FLAME, true);
  lv_view_set_query(view, "work");
  lv_name_styles_show_only(&view->styles, "work");
  lv_view_add_color_rule(view, "work=#102030", NULL);
  lv_name_styles_set_color(&view->styles, "work", 0xff405060);
  view->chart = lv_calltree_chart.name;
  lv_view_set_chart_options(view, "calltree", (const char *[]){"root=a=\xff" ODD_NAME, NULL});
  return view;
}

static LvFigureSettings choose_figure(void) {
  LvFigureSettings settings = {0};
  LvFigureSettings *figure = &settings;
  figure->chart = &lv_calltree_chart;
  figure->format = LV_FIGURE_SVG;
  figure->width = 640.5;
  figure->height = 480;
  figure->is_mm = false;
  figure->dpi = 150;
  figure->screen_height = 555;
  figure->font_size = 8.5;
  figure->shows_legend = false;
  figure->shows_arrows = false;
  figure->palette = LV_FIGURE_PALETTE_GREY;
  lv_figure_settings_set_font(figure, "Serif");
  lv_figure_settings_set_title(figure, ODD_NAME);
  return settings;
}

/* Views compare these two by identity, so they are compared here and then shared. */
static void assert_same(LvView *view, const LvView *expected, const LvTrace *trace) {
  g_assert_nonnull(view->rows.order);
  g_assert_cmpmem(view->rows.order->ticks, trace->n_containers * sizeof(LvTime),
                  expected->rows.order->ticks, trace->n_containers * sizeof(LvTime));
  lv_row_choice_set_order(&view->rows, expected->rows.order);

  const LvBookmark *bookmark = lv_bookmarks_get(expected->bookmarks, 0);
  g_assert_cmpuint(lv_bookmarks_find(view->bookmarks, bookmark->from, bookmark->to), ==, 0);
  g_assert_cmpstr(lv_bookmarks_get(view->bookmarks, 0)->name, ==, bookmark->name);
  lv_bookmarks_unref(view->bookmarks);
  view->bookmarks = lv_bookmarks_ref(expected->bookmarks);
  g_assert_true(lv_view_equal(view, expected));
}

static LvView *transfer_view(const LvView *view, const LvTrace *source, const LvTrace *target) {
  g_autoptr(LvNamedView) named = lv_named_view_new_from(view, source);
  return lv_named_view_apply(named, target, NULL);
}

static void test_other_ids_and_clock(void) {
  g_auto(Run) first = make_run("first", 1000, 0);
  g_auto(Run) second = make_run("second", 30000, 2);
  g_autoptr(LvView) in_first = choose(&first);
  g_autoptr(LvView) in_second = choose(&second);
  g_autoptr(LvView) there = transfer_view(in_first, first.trace, second.trace);
  assert_same(there, in_second, second.trace);
  g_autoptr(LvView) back = transfer_view(in_second, second.trace, first.trace);
  assert_same(back, in_first, first.trace);
}

static void assert_same_figure(const LvFigureSettings *a, const LvFigureSettings *b) {
  g_assert_true(a->chart == b->chart && a->format == b->format && a->palette == b->palette);
  g_assert_true(a->width == b->width && a->height == b->height && a->is_mm == b->is_mm);
  g_assert_true(a->dpi == b->dpi && a->font_size == b->font_size);
  g_assert_true(a->screen_height == b->screen_height);
  g_assert_true(a->shows_legend == b->shows_legend && a->shows_arrows == b->shows_arrows);
  g_assert_cmpstr(a->font, ==, b->font);
  g_assert_cmpstr(a->title, ==, b->title);
}

static void assert_opens_whole(const char *path, bool has_charts, bool is_newest) {
  g_autoptr(GError) error = NULL;
  g_autoptr(LvSavedView) saved = lv_saved_view_read(path, &error);
  g_assert_no_error(error);
  g_assert_true(lv_is_saved_view(path));
  g_assert_cmpstr(saved->trace_path, ==, "/nowhere/run\xff.paje");
  g_assert_cmpstr(saved->time_unit, ==, "ms");
  g_assert_cmpstrv(saved->event_types, ((const char *[]){"1=level", "2=state", NULL}));
  LvFigureSettings figure = choose_figure();
  figure.chart = has_charts ? figure.chart : NULL;
  g_assert_true(saved->has_figure);
  assert_same_figure(&saved->figure, &figure);

  g_auto(Run) run = make_run("second", 30000, 2);
  g_autofree char *mismatch = NULL;
  g_autoptr(LvView) view = lv_named_view_apply(saved->view, run.trace, &mismatch);
  g_autoptr(LvView) expected = choose(&run);
  if (!is_newest) {
    expected->heat_metric = NULL;
    expected->shows_waits = expected->shows_critical_path = expected->has_corrected_clocks = false;
    expected->explained = LV_NO_CALL_SPOT;
  }
  if (!has_charts) {
    expected->chart = "";
    lv_view_set_chart_options(expected, "calltree", NULL);
  }
  g_assert_null(mismatch);
  assert_same(view, expected, run.trace);
}

static char *save(const Run *run, const LvView *view) {
  const LvFigureSettings figure = choose_figure();
  g_autoptr(LvSavedView) saved =
      lv_saved_view_new(run->trace, "/nowhere/run\xff.paje", "ms",
                        (const char *[]){"1=level", "2=state", NULL}, view, &figure);
  char *path = NULL;
  g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
  g_autoptr(GError) error = NULL;
  lv_saved_view_write(saved, path, &error);
  g_assert_no_error(error);
  return path;
}

static void test_through_a_file(void) {
  g_auto(Run) run = make_run("first", 1000, 0);
  g_autoptr(LvView) view = choose(&run);
  g_autofree char *path = save(&run, view);
  assert_opens_whole(path, true, true);
  g_unlink(path);
}

/* The files must never change: users have such files. */
static void test_version_1(void) {
  assert_opens_whole(TEST_FOLDER "/version-1.loomview", false, false);
  assert_opens_whole(TEST_FOLDER "/version-1-charts.loomview", true, false);
}

static void test_saved_times_are_exact(void) {
  g_auto(Run) run = make_run("run", 400000000000000001, 0);
  g_autoptr(LvView) view = lv_view_new(run.trace);
  lv_view_set_range(view, 9 * run.second, 9 * run.second + 1);
  g_autofree char *path = save(&run, view);
  g_autoptr(LvSavedView) saved = lv_saved_view_read(path, NULL);
  g_autoptr(LvView) back = lv_named_view_apply(saved->view, run.trace, NULL);
  g_assert_true(lv_view_equal(back, view));
  g_unlink(path);
}

static LvTrace *make_stranger(LvTime end) {
  Sketch sketch = sketch_begin();
  lv_builder_set_clock(sketch.builder, 1000, 1000);
  sketch_call(&sketch, sketch_container(&sketch, LV_ROOT, "rank"),
              sketch_value(&sketch, sketch.state_type, "other", 0), 0, end);
  return sketch_finish(&sketch);
}

static void test_what_is_missing_falls_back(void) {
  g_auto(Run) run = make_run("run", 1000, 1);
  g_autoptr(LvTrace) stranger = make_stranger(1500);
  g_autoptr(LvView) view = choose(&run);
  g_autoptr(LvView) moved = transfer_view(view, run.trace, stranger);
  g_assert_true(lv_view_shows_all(moved));
  g_assert_null(moved->rows.order);
  g_assert_cmpuint(lv_row_choice_count_types(&moved->rows), ==, 0);
  g_assert_true(lv_selection_is_empty(&moved->selection));
  g_assert_cmpuint(moved->heat_map, ==, LV_NONE);
  g_assert_cmpuint(moved->message_filter.group, ==, LV_NONE);
  g_assert_cmpuint(moved->message_filter.container, ==, LV_ROOT);
  g_assert_false(lv_view_has_mark(moved, 1, LV_MARK_FOLDED | LV_MARK_FLAME));
}

static void test_the_whole_run_grows(void) {
  g_autoptr(LvTrace) before = make_stranger(1000);
  g_autoptr(LvTrace) after = make_stranger(5000);
  g_autoptr(LvView) view = lv_view_new(before);
  g_autoptr(LvView) moved = transfer_view(view, before, after);
  g_autoptr(LvView) expected = lv_view_new(after);
  g_assert_true(lv_view_equal(moved, expected));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/transfer/other-ids-and-clock", test_other_ids_and_clock);
  g_test_add_func("/transfer/what-is-missing-falls-back", test_what_is_missing_falls_back);
  g_test_add_func("/transfer/the-whole-run-grows", test_the_whole_run_grows);
  g_test_add_func("/transfer/through-a-file", test_through_a_file);
  g_test_add_func("/transfer/version-1", test_version_1);
  g_test_add_func("/transfer/saved-times-are-exact", test_saved_times_are_exact);
  return g_test_run();
}
