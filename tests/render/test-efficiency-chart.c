/* What the efficiency chart tells under the pointer, and where a click leads. */
#include <string.h>

#include "analysis/efficiency.h"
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
  g_test_add_func("/efficiency-chart/idle-options", test_idle_options);
  return g_test_run();
}
