/* The view, the ruler, rows, colours, the legend and tooltips. */
#include <math.h>

#include <math.h>

#include "render/category-colors.h"
#include "render/frame-private.h"
#include "render/hit.h"
#include "render/layout-private.h"
#include "render/legend.h"
#include "render/ruler.h"
#include "sketch.h"

#define EPOCH INT64_C(1700000000000000000)
#define MS INT64_C(1000000)

/* The ids that make_cluster gives. */
enum {
  CLUSTER = 1,
  NODE_0,
  RANK_0,
  RANK_1,
  NODE_1,
  RANK_2,
  UNUSED,
};

/* Each rank works for 6 ms from `start`, then receives for 4; rank-0 sends to rank-2. */
static LvTrace *make_cluster(LvTime start) {
  Sketch sketch = sketch_begin();
  sketch_container(&sketch, LV_ROOT, "cluster");
  sketch_container(&sketch, CLUSTER, "node-0");
  sketch_container(&sketch, NODE_0, "rank-0");
  sketch_container(&sketch, NODE_0, "rank-1");
  sketch_container(&sketch, CLUSTER, "node-1");
  sketch_container(&sketch, NODE_1, "rank-2");
  g_assert_cmpuint(sketch_container(&sketch, CLUSTER, "unused"), ==, UNUSED);
  const LvId work = sketch_value(&sketch, sketch.state_type, "<work>", LV_RGB(0x123456));
  const LvId receive = sketch_value(&sketch, sketch.state_type, "MPI_Recv", 0);
  const LvId ranks[] = {RANK_0, RANK_1, RANK_2};
  for (size_t i = 0; i < G_N_ELEMENTS(ranks); i++) {
    sketch_call(&sketch, ranks[i], work, start, start + 6 * MS);
    sketch_call(&sketch, ranks[i], receive, start + 6 * MS, start + 10 * MS);
  }
  sketch_message(&sketch, RANK_0, RANK_2, start + 5 * MS, start + 9 * MS);
  const LvId marker = sketch_type(&sketch, LV_KIND_EVENT, "Marker");
  lv_writer_event(sketch.writer, lv_writer_track(sketch.writer, RANK_1, marker), start + 2 * MS,
                  sketch_value(&sketch, marker, "checkpoint", 0), LV_NO_ATTRIBUTES);
  return sketch_finish(&sketch);
}

static void assert_range(const LvView *view, LvTime from, LvTime to) {
  g_assert_cmpint(view->from - EPOCH, ==, from);
  g_assert_cmpint(view->to - EPOCH, ==, to);
}

static void test_zoom_and_pan(void) {
  g_autoptr(LvTrace) trace = make_cluster(EPOCH);
  g_autoptr(LvView) view = lv_view_new(trace);
  lv_view_zoom(view, 5, 0.25);
  assert_range(view, 2 * MS, 4 * MS);
  lv_view_pan(view, 0.5);
  assert_range(view, 3 * MS, 5 * MS);
  lv_view_pan(view, 1e30);
  assert_range(view, 8 * MS, 10 * MS);
  lv_view_zoom(view, 0.5, 0.5);
  assert_range(view, 6 * MS, 10 * MS);
  lv_view_zoom(view, 1e30, 0);
  assert_range(view, 6 * MS, 6 * MS + 1);
  lv_view_zoom(view, 0.9, 0);
  assert_range(view, 6 * MS, 6 * MS + 2);
  lv_view_set_range(view, EPOCH + 7, 0);
  assert_range(view, 0, 7);
  lv_view_zoom(view, 1e-30, 0.5);
  g_assert_true(lv_view_shows_all(view));
}

static void test_copies_are_independent(void) {
  g_autoptr(LvTrace) trace = make_cluster(0);
  g_autoptr(LvView) view = lv_view_new(trace);
  g_autoptr(LvView) copy = lv_view_copy(view);
  lv_view_set_mark(copy, NODE_0, LV_MARK_FOLDED, true);
  g_assert_false(lv_view_has_mark(view, NODE_0, LV_MARK_FOLDED));
  g_assert_false(lv_view_equal(view, copy));
  lv_view_set_marks(copy, LV_MARK_FOLDED, NULL);
  g_assert_true(lv_view_equal(view, copy));
}

static void assert_labels(const LvTrace *trace, LvTime from, LvTime to, const char *expected) {
  g_autoptr(GArray) ticks = lv_ruler_ticks(trace, from, to, 500);
  g_autoptr(GString) labels = g_string_new(NULL);
  for (guint i = 0; i < ticks->len; i++)
    if (g_array_index(ticks, LvTick, i).label)
      g_string_append_printf(labels, "%s|", g_array_index(ticks, LvTick, i).label);
  g_assert_true(g_str_has_prefix(labels->str, expected));
}

static void test_ruler_labels(void) {
  g_autoptr(LvTrace) trace = make_cluster(0);
  assert_labels(trace, 0, 10 * MS, "0 ms|2 ms|4 ms|6 ms|8 ms|10 ms|");
  assert_labels(trace, 400 * MS, 1300 * MS, "0.4 s|0.6 s|0.8 s|1.0 s|1.2 s|");
  assert_labels(trace, -3, 2, "-3 ns|-2 ns|-1 ns|0 ns|1 ns|2 ns|");
  assert_labels(trace, EPOCH + 100, EPOCH + 102, "1700000000.000000100 s|+1 ns|+2 ns|");
}

static void test_ruler_labels_never_touch(void) {
  g_autoptr(LvTrace) trace = make_cluster(0);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int round = 0; round < 300; round++) {
    const LvTime from = (LvTime)pow(2e18, g_rand_double(random)) * (round % 5 == 0 ? -1 : 1);
    const LvTime length = (LvTime)pow(2e18, g_rand_double(random));
    const double width = g_rand_int_range(random, 300, 2000);
    g_autoptr(GArray) ticks = lv_ruler_ticks(trace, from, from + length, width);
    double right = -1;
    for (guint i = 0; i < ticks->len; i++) {
      const LvTick *tick = &g_array_index(ticks, LvTick, i);
      if (!tick->label)
        continue;
      g_assert_cmpfloat(tick->label_x, >, right);
      right = tick->label_x + tick->label_width;
    }
    g_assert_cmpfloat(right, >, 0);
    g_assert_cmpfloat(right, <=, width);
  }
}

static double row_middle(const LvLayout *layout, uint32_t row) {
  const LvRect rect = lv_layout_row_rect(layout, row);
  return rect.y + rect.height / 2;
}

static void assert_rows(LvTimeline *timeline, const LvView *view, const LvId *expected, size_t n) {
  g_autoptr(LvLayout) layout = lv_layout_new(timeline, view, 800, 600, 1);
  g_assert_cmpuint(layout->rows->n_rows, ==, n);
  for (size_t i = 0; i < n; i++)
    g_assert_cmpuint(lv_layout_container_at(layout, row_middle(layout, i)), ==, expected[i]);
  g_assert_cmpuint(lv_layout_container_at(layout, 590), ==, LV_NONE);
}

static void test_rows(void) {
  g_autoptr(LvTrace) trace = make_cluster(0);
  g_autoptr(LvTimeline) timeline = lv_timeline_new(trace);
  g_autoptr(LvView) view = lv_view_new(trace);
  assert_rows(timeline, view, (LvId[]){RANK_0, RANK_1, RANK_2}, 3);

  g_autoptr(LvLayout) layout = lv_layout_new(timeline, view, 800, 600, 1);
  g_assert_cmpuint(lv_layout_fold_at(layout, 12, row_middle(layout, 0)), ==, NODE_0);
  g_assert_cmpuint(lv_layout_fold_at(layout, 12, row_middle(layout, 2)), ==, LV_NONE);
  lv_view_set_mark(view, NODE_0, LV_MARK_FOLDED, true);
  assert_rows(timeline, view, (LvId[]){NODE_0, RANK_2}, 2);
  lv_view_set_mark(view, RANK_2, LV_MARK_HIDDEN, true);
  assert_rows(timeline, view, (LvId[]){NODE_0}, 1);

  g_auto(Picture) picture = picture_paint(trace, view, 800, 600, 1);
  g_assert_cmpuint(picture.frame->rate.n_messages, ==, 0);
}

static void test_scroll(void) {
  g_autoptr(LvTrace) trace = make_cluster(0);
  g_autoptr(LvView) view = lv_view_new(trace);
  view->row_height = 200;
  view->scroll = 1e9;
  g_auto(Picture) picture = picture_paint(trace, view, 800, 300, 1);
  const LvRect plot = lv_layout_plot(picture.layout);
  g_assert_cmpfloat(lv_layout_view(picture.layout)->scroll + plot.height, ==,
                    lv_layout_content_height(picture.layout));
  g_assert_cmpuint(lv_layout_container_at(picture.layout, plot.y + plot.height - 1), ==, RANK_2);
  g_assert_cmphex(picture_pixel(&picture, (int)plot.x + 2, (int)(plot.y + plot.height) - 30), ==,
                  LV_RGB(0x123456));
}

static void test_deep_tree(void) {
  Sketch sketch = sketch_begin();
  const LvId work = sketch_value(&sketch, sketch.state_type, "work", 0);
  LvId container = LV_ROOT;
  for (int depth = 0; depth < 20000; depth++) {
    container = sketch_container(&sketch, container, "level");
    sketch_call(&sketch, container, work, 0, 10);
  }
  g_autoptr(LvTrace) trace = sketch_finish(&sketch);
  g_autoptr(LvView) view = lv_view_new(trace);
  g_auto(Picture) picture = picture_paint(trace, view, 800, 600, 1);
  g_assert_cmpuint(picture.layout->rows->n_rows, ==, 20000);
  g_assert_cmpfloat(lv_layout_plot(picture.layout).width, >, 500);
}

static void assert_hit(const Picture *picture, LvTime time, double y, const char *expected) {
  g_autoptr(LvHit) hit = lv_hit_test(picture->frame, lv_layout_x_of(picture->layout, time), y);
  g_autofree char *text = lv_hit_dup_text(hit);
  g_assert_cmpstr(text, ==, expected);
}

static void test_tooltips(void) {
  g_autoptr(LvTrace) trace = make_cluster(0);
  g_autoptr(LvView) view = lv_view_new(trace);
  g_auto(Picture) picture = picture_paint(trace, view, 800, 600, 1);
  const LvLayout *layout = picture.layout;
  assert_hit(&picture, 7 * MS, row_middle(layout, 2),
             "MPI_Recv\nContainer: cluster/node-1/rank-2\nStart: 6.000 ms\nDuration: 4.00 ms\n"
             "Messages: 1");
  assert_hit(&picture, 2 * MS, lv_layout_row_rect(layout, 1).y + 2,
             "checkpoint\nType: Marker\nContainer: cluster/node-0/rank-1\nTime: 2.000 ms");
  g_autoptr(LvHit) link = lv_hit_test(picture.frame, lv_layout_x_of(layout, 7 * MS),
                                      (row_middle(layout, 0) + row_middle(layout, 2)) / 2);
  g_assert_cmpint(link->kind, ==, LV_HIT_LINK);
  g_assert_cmpint(link->to - link->from, ==, 4 * MS);

  lv_view_set_mark(view, NODE_0, LV_MARK_FOLDED, true);
  g_auto(Picture) folded = picture_paint(trace, view, 800, 600, 1);
  g_autoptr(LvHit) shares =
      lv_hit_test(folded.frame, lv_layout_x_of(folded.layout, MS), row_middle(folded.layout, 0));
  g_autofree char *text = lv_hit_dup_text(shares);
  g_assert_true(g_str_has_prefix(text, "cluster/node-0\n<work>: 100.0%\nContainers: 2\n"));
}

static void test_legend_and_rules(void) {
  g_autoptr(LvTrace) trace = make_cluster(0);
  g_autoptr(LvTimeline) timeline = lv_timeline_new(trace);
  g_autoptr(LvView) view = lv_view_new(trace);
  g_assert_true(lv_view_add_color_rule(view, "MPI_*=#000001", NULL));
  g_assert_true(lv_view_add_color_rule(view, "*Recv=#ABCdef", NULL));
  g_assert_false(lv_view_add_color_rule(view, "MPI_*=red", NULL));
  lv_view_set_range(view, 5 * MS, 9 * MS);
  g_autoptr(LvLayout) layout = lv_layout_new(timeline, view, 800, 600, 1);
  g_autoptr(GArray) legend = lv_legend_new(layout);
  const LvLegendEntry *entries = (const LvLegendEntry *)legend->data;
  g_assert_cmpuint(legend->len, ==, 2);
  g_assert_cmpstr(entries[0].name, ==, "MPI_Recv");
  g_assert_cmphex(entries[0].color, ==, LV_RGB(0xabcdef));
  g_assert_cmpfloat_with_epsilon(entries[0].share, 0.75, 1e-6);
  g_assert_cmphex(entries[1].color, ==, LV_RGB(0x123456));
}

/* The colours of a trace whose states have these names. */
static LvColor *colors_of(const char *const *names) {
  Sketch sketch = sketch_begin();
  const LvId rank = sketch_container(&sketch, LV_ROOT, "rank");
  size_t n_names = 0;
  for (; names[n_names]; n_names++)
    sketch_call(&sketch, rank, sketch_value(&sketch, sketch.state_type, names[n_names], 0),
                (LvTime)n_names, (LvTime)n_names + 1);
  g_autoptr(LvTrace) trace = sketch_finish(&sketch);
  g_autoptr(LvView) view = lv_view_new(trace);
  LvPalette *palette = lv_palette_new(trace, view);
  g_assert_cmpuint(palette->n_shades, ==, n_names + 1);
  LvColor *colors =
      g_memdup2(palette->value_colors + sketch.link_value + 1, n_names * sizeof *colors);
  lv_palette_unref(palette);
  return colors;
}

static void test_colors(void) {
  g_autofree LvColor *few = colors_of((const char *[]){"PMPI_Send", "solve", NULL});
  g_autofree LvColor *same = colors_of((const char *[]){"solve", "MPI_Send", NULL});
  g_autofree LvColor *many = colors_of(
      (const char *[]){"MPI_Send",   "MPI_Bsend", "MPI_Ssend", "MPI_Rsend", "MPI_Probe", "MPI_Test",
                       "MPI_Iprobe", "a",         "b",         "c",         "d",         "e",
                       "f",          "g",         "h",         "i",         "j",         "k",
                       "l",          "m",         "n",         "o",         "p",         NULL});
  g_assert_cmphex(few[0], ==, same[1]);
  g_assert_cmphex(few[1], ==, same[0]);
  g_assert_cmphex(few[0], ==, many[0]);
  g_assert_cmpuint(few[0] >> 16 & 0xff, >, few[0] & 0xff);
  g_assert_cmpuint(few[1] >> 16 & 0xff, <, few[1] & 0xff);
}

static double luminance_of(LvColor color) {
  return 0.2126 * pow((color >> 16 & 0xff) / 255.0, 2.2) +
         0.7152 * pow((color >> 8 & 0xff) / 255.0, 2.2) + 0.0722 * pow((color & 0xff) / 255.0, 2.2);
}

/* As WCAG measures contrast. */
static void test_tones_carry_arrows(void) {
  for (LvCategory category = LV_CATEGORY_USEFUL; category < LV_N_CATEGORIES; category++) {
    for (char key[] = "a"; *key <= 'z' && category != LV_CATEGORY_IDLE; (*key)++) {
      LvCategoryColors fresh = {0};
      const double tone =
          luminance_of(lv_category_colors_pick(&fresh, category, key, LV_THEME_LIGHT)) + 0.05;
      g_assert_cmpfloat(tone / (luminance_of(lv_theme_inks(LV_THEME_LIGHT)->arrow) + 0.05), >, 3);
      g_assert_cmpfloat((luminance_of(lv_theme_inks(LV_THEME_DARK)->arrow) + 0.05) / tone, >, 1.6);
    }
  }
  g_autofree LvColor *outer = colors_of((const char *[]){"Application", NULL});
  g_autofree LvColor *inner = colors_of((const char *[]){"main", "a", "b", NULL});
  g_assert_cmphex(outer[0], ==, inner[0]);
}

static void test_main_type_chooses_first(void) {
  Sketch sketch = sketch_begin();
  const LvId rank = sketch_container(&sketch, LV_ROOT, "rank");
  const LvType type = {.kind = LV_KIND_STATE, .parent = sketch.container_type, .priority = -1};
  Sketch other = sketch;
  other.state_type = lv_builder_add_type(sketch.builder, &type);
  for (int i = 0; i < 100; i++) {
    g_autofree char *name = g_strdup_printf("%d", i);
    sketch_call(&other, rank, sketch_value(&other, other.state_type, name, 0), i, i + 1);
  }
  /* These two hash to the same tone. */
  const LvId first = sketch_value(&sketch, sketch.state_type, "a", 0);
  const LvId second = sketch_value(&sketch, sketch.state_type, "m", 0);
  sketch_call(&sketch, rank, first, 0, 1);
  sketch_call(&sketch, rank, second, 1, 2);
  g_autoptr(LvTrace) trace = sketch_finish(&sketch);
  g_autoptr(LvView) view = lv_view_new(trace);
  LvPalette *palette = lv_palette_new(trace, view);
  g_assert_cmphex(palette->value_colors[first], !=, palette->value_colors[second]);
  lv_palette_unref(palette);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/view/zoom-and-pan", test_zoom_and_pan);
  g_test_add_func("/view/copies", test_copies_are_independent);
  g_test_add_func("/ruler/labels", test_ruler_labels);
  g_test_add_func("/ruler/labels-never-touch", test_ruler_labels_never_touch);
  g_test_add_func("/rows/fold-and-hide", test_rows);
  g_test_add_func("/rows/scroll", test_scroll);
  g_test_add_func("/rows/deep-tree", test_deep_tree);
  g_test_add_func("/hit/tooltips", test_tooltips);
  g_test_add_func("/legend/shares-and-rules", test_legend_and_rules);
  g_test_add_func("/colors/stable-and-distinct", test_colors);
  g_test_add_func("/colors/carry-arrows", test_tones_carry_arrows);
  g_test_add_func("/colors/main-type-first", test_main_type_chooses_first);
  return g_test_run();
}
