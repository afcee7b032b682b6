/* What the efficiency chart tells under the pointer, and where a click leads. */
#include <string.h>

#include "analysis/efficiency/efficiency.h"
#include "render/charts/efficiency-chart.h"
#include "sketch.h"

#define WIDTH 1000
#define HEIGHT 240

/* The last rank works for 100 ticks, and the others for 50. */
static LvTrace *sketch_run(unsigned n_ranks) {
  Sketch sketch = sketch_begin();
  const LvId work = sketch_value(&sketch, sketch.state_type, "solve", 0);
  for (unsigned i = 0; i < n_ranks; i++) {
    g_autofree char *name = g_strdup_printf("rank-%u", i);
    sketch_call(&sketch, sketch_container(&sketch, LV_ROOT, name), work, 0,
                i + 1 == n_ranks ? 100 : 50);
  }
  return sketch_finish(&sketch);
}

static LvSpots *draw(const LvChart *chart, double width, double height) {
  const LvChartSheet sheet = {.width = width,
                              .height = height,
                              .scale = 1,
                              .shows_legend = true,
                              .inks = lv_paper_inks(false),
                              .spots = lv_spots_new()};
  cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)width, (int)height);
  cairo_t *cr = cairo_create(image);
  lv_chart_draw(chart, &sheet, cr);
  g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
  cairo_destroy(cr);
  cairo_surface_destroy(image);
  return sheet.spots;
}

/* The first hit whose text begins so. There must be one. */
static LvChartHit point_at(const LvChart *chart, const char *beginning) {
  g_autoptr(LvSpots) spots = draw(chart, WIDTH, HEIGHT);
  for (int y = 0; y < HEIGHT; y += 7) {
    for (int x = 0; x < WIDTH; x += 50) {
      LvSpot spot;
      if (!lv_spots_find(spots, x, y, &spot))
        continue;
      LvChartHit hit = lv_chart_explain(chart, spot, spot);
      if (g_str_has_prefix(hit.text, beginning))
        return hit;
      lv_chart_hit_clear(&hit);
    }
  }
  g_error("Nothing tells of %s", beginning);
}

static LvChart *chart_of(LvTrace *trace, LvTrace *other) {
  const LvScope scope = lv_scope_whole(trace);
  const LvRun run = {other, lv_scope_whole(other ?: trace)};
  const LvRequest request = {
      .trace = trace, .scope = &scope, .others = &run, .n_others = other != NULL};
  return lv_chart_new(&lv_efficiency_chart, &request, WIDTH, HEIGHT, NULL);
}

static void test_factors_are_explained(void) {
  g_autoptr(LvTrace) trace = sketch_run(2);
  g_autoptr(LvChart) chart = chart_of(trace, NULL);
  g_auto(LvChartHit) hit = point_at(chart, "Load balance: 75.0%\n");
  g_assert_nonnull(strstr(hit.text, "mean useful time"));
}

static void test_the_busiest_rank_can_be_reached(const void *n_ranks) {
  g_autoptr(LvTrace) trace = sketch_run(GPOINTER_TO_UINT(n_ranks));
  g_autoptr(LvChart) chart = chart_of(trace, NULL);
  g_autofree char *name = g_strdup_printf("rank-%u\n", GPOINTER_TO_UINT(n_ranks) - 1);
  g_auto(LvChartHit) hit = point_at(chart, name);
  g_assert_cmpuint(hit.origin.container, ==, trace->n_containers - 1);
}

static void test_scaling_table(void) {
  g_autoptr(LvTrace) one = sketch_run(1);
  g_autoptr(LvTrace) three = sketch_run(3);
  g_autoptr(LvChart) chart = chart_of(one, three);
  g_auto(LvChartHit) scaling = point_at(chart, "Computation scaling: 50.0%\n");
  g_auto(LvChartHit) absent = point_at(chart, "IPC scaling: no data\n");
  g_assert_nonnull(strstr(scaling.text, "first run"));
  g_assert_nonnull(strstr(absent.text, "per cycle"));
  lv_spots_free(draw(chart, 20, 10));
}

/* Each rank works for `length` ticks. */
static LvTrace *sketch_even_run(unsigned n_ranks, LvTime length) {
  Sketch sketch = sketch_begin();
  const LvId work = sketch_value(&sketch, sketch.state_type, "solve", 0);
  for (unsigned i = 0; i < n_ranks; i++) {
    g_autofree char *name = g_strdup_printf("rank-%u", i);
    sketch_call(&sketch, sketch_container(&sketch, LV_ROOT, name), work, 0, length);
  }
  return sketch_finish(&sketch);
}

/* Of runs on 2, 4 and 8 ranks, beginning with the one at `first`. */
static LvChart *study_of(unsigned first, LvOptionValues options) {
  static const LvTime lengths[] = {1000, 625, 400};
  LvRun runs[3];
  for (unsigned i = 0; i < 3; i++) {
    const unsigned which = (first + i) % 3;
    LvTrace *trace = sketch_even_run(2U << which, lengths[which]);
    runs[i] = (LvRun){trace, lv_scope_whole(trace)};
  }
  const LvRequest request = {.trace = runs[0].trace,
                             .scope = &runs[0].scope,
                             .others = runs + 1,
                             .n_others = 2,
                             .options = options};
  LvChart *chart = lv_chart_new(&lv_efficiency_chart, &request, WIDTH, HEIGHT, NULL);
  for (unsigned i = 0; i < 3; i++)
    lv_trace_unref(runs[i].trace);
  return chart;
}

/* What the plotted points tell, from left to right, with an "h" first if there is a heat map. */
static char *read_points(const LvChart *chart, int width, int height) {
  g_autoptr(LvSpots) spots = draw(chart, width, height);
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  GString *text = g_string_new(NULL);
  for (int x = 0; x < width; x += 6) {
    for (int y = 0; y < height; y += 6) {
      LvSpot spot;
      if (!lv_spots_find(spots, x, y, &spot))
        continue;
      const unsigned key = spot.plot == 0 ? 0 : spot.plot * 100 + spot.item;
      if (!g_hash_table_add(seen, GUINT_TO_POINTER(key)))
        continue;
      g_auto(LvChartHit) hit = lv_chart_explain(chart, spot, spot);
      if (key == 0)
        g_string_prepend_c(text, 'h');
      else
        g_string_append(text, strchr(hit.text, '\n'));
    }
  }
  return g_string_free(text, FALSE);
}

#define POINT(threads, speedup, efficiency)                                                        \
  "\nThreads: " threads "\nSpeed-up: " speedup "\nScaling efficiency: " efficiency
#define STRONG POINT("2", "1", "100.0%") POINT("4", "1.6", "80.0%") POINT("8", "2.5", "62.5%")
#define WEAK POINT("2", "1", "100.0%") POINT("4", "3.2", "160.0%") POINT("8", "10", "250.0%")

static void test_plots_in_any_order(void) {
  for (unsigned first = 0; first < 3; first++) {
    g_autoptr(LvChart) strong = study_of(first, (const char *const[]){"show=speedup", NULL});
    g_autoptr(LvChart) weak =
        study_of(first, (const char *const[]){"show=efficiency", "scaling=weak", NULL});
    g_autofree char *strong_points = read_points(strong, 333, 200);
    g_autofree char *weak_points = read_points(weak, 333, 200);
    g_assert_cmpstr(strong_points, ==, STRONG);
    g_assert_cmpstr(weak_points, ==, WEAK);
    g_assert_cmpint(strstr(strong->table->notes->pdata[0], "fewer threads") != NULL, ==, first > 0);
  }
}

static void test_plots_join_the_table_where_there_is_room(void) {
  static const struct {
    const char *option;
    int width;
    int height;
    const char *points;
  } cases[] = {{NULL, 1200, 300, "h" STRONG STRONG},
               {NULL, 400, 520, "h" STRONG STRONG},
               {NULL, 850, 220, "h" STRONG STRONG},
               {NULL, 333, 260, "h"},
               {"show=table", 1200, 300, "h"},
               {"show=plots", 500, 200, STRONG STRONG},
               {"show=plots", 20, 10, ""}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(LvChart) chart = study_of(0, (const char *const[]){cases[i].option, NULL});
    g_autofree char *points = read_points(chart, cases[i].width, cases[i].height);
    g_assert_cmpstr(points, ==, cases[i].points);
  }
}

static void test_equal_runs_have_no_plots(void) {
  g_autoptr(LvTrace) trace = sketch_run(2);
  g_autoptr(LvChart) chart = chart_of(trace, trace);
  g_autofree char *points = read_points(chart, 1200, 300);
  g_assert_cmpstr(points, ==, "h");
}

static bool is_idle(const LvChart *chart, const LvOption *option) {
  return lv_option_find(chart->idle, option->name) != NULL;
}

static void test_idle_options(void) {
  g_autoptr(LvTrace) trace = sketch_run(2);
  g_autoptr(LvChart) alone = chart_of(trace, NULL);
  g_autoptr(LvChart) pair = chart_of(trace, trace);
  g_assert_true(is_idle(alone, &lv_efficiency_model));
  g_assert_true(is_idle(alone, &lv_efficiency_scaling));
  g_assert_false(is_idle(alone, &lv_efficiency_by));
  g_assert_false(is_idle(pair, &lv_efficiency_scaling));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/efficiency-chart/factors", test_factors_are_explained);
  g_test_add_data_func("/efficiency-chart/busiest-of-few", GUINT_TO_POINTER(3),
                       test_the_busiest_rank_can_be_reached);
  g_test_add_data_func("/efficiency-chart/busiest-of-many", GUINT_TO_POINTER(5000),
                       test_the_busiest_rank_can_be_reached);
  g_test_add_func("/efficiency-chart/scaling", test_scaling_table);
  g_test_add_func("/efficiency-chart/plots/any-order", test_plots_in_any_order);
  g_test_add_func("/efficiency-chart/plots/room", test_plots_join_the_table_where_there_is_room);
  g_test_add_func("/efficiency-chart/plots/equal-runs", test_equal_runs_have_no_plots);
  g_test_add_func("/efficiency-chart/idle-options", test_idle_options);
  return g_test_run();
}
