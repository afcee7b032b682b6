/* The treemap's areas, and going into and out of the treemap and the matrix. */
#include <math.h>

#include "render/charts/matrix.h"
#include "render/charts/squarify.h"
#include "render/charts/treemap-chart.h"
#include "render/charts/treemap-painter.h"
#include "render/charts/way-out.h"
#include "sketch.h"

#define WIDTH 800
#define HEIGHT 500
#define RANKS_PER_NODE 4

/* Rank i works for 100 + 10 i ticks, and sends to the next. */
static LvTrace *new_ring(uint32_t n_ranks) {
  Sketch sketch = sketch_begin();
  const LvId work = sketch_value(&sketch, sketch.state_type, "work", 0);
  LvId node = LV_ROOT;
  LvId previous = LV_NONE;
  for (uint32_t i = 0; i < n_ranks; i++) {
    g_autofree char *node_name = g_strdup_printf("node-%u", i / RANKS_PER_NODE);
    g_autofree char *name = g_strdup_printf("rank-%u", i);
    if (i % RANKS_PER_NODE == 0)
      node = sketch_container(&sketch, LV_ROOT, node_name);
    const LvId rank = sketch_container(&sketch, node, name);
    sketch_call(&sketch, rank, work, 0, 100 + 10 * (LvTime)i);
    if (previous != LV_NONE)
      sketch_message(&sketch, previous, rank, 10, 20);
    previous = rank;
  }
  return sketch_finish(&sketch);
}

static LvChart *new_chart(const LvChartKind *kind, LvTrace *trace, const char *option) {
  const LvScope scope = lv_scope_whole(trace);
  const LvRequest request = {trace, &scope, .options = (const char *[]){option, NULL}};
  return lv_chart_new(kind, &request, WIDTH, HEIGHT, NULL);
}

static LvSpots *draw(const LvChart *chart) {
  g_autoptr(LvView) view = lv_view_new(chart->table->trace);
  LvPalette *palette = lv_palette_new(chart->table->trace, view);
  const LvChartSheet sheet = {
      WIDTH, HEIGHT, 1, .inks = lv_paper_inks(false), .palette = palette, .spots = lv_spots_new()};
  cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  cairo_t *cr = cairo_create(image);
  lv_chart_draw(chart, &sheet, cr);
  g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
  cairo_destroy(cr);
  cairo_surface_destroy(image);
  lv_palette_unref(palette);
  return sheet.spots;
}

static void assert_leads_to(const LvChart *chart, LvSpot spot, const char *option) {
  g_auto(LvChartHit) hit = lv_chart_explain(chart, spot, spot);
  g_assert_cmpstr(hit.option, ==, option);
}

static void test_squarify(void) {
  g_autoptr(GRand) chance = g_rand_new_with_seed(1);
  for (size_t n = 1; n <= 60; n++) {
    const LvRect area = {5, 7, g_rand_double_range(chance, 200, 900), 400};
    double amounts[60];
    LvRect boxes[60];
    double total = 0;
    for (size_t i = 0; i < n; i++)
      total += amounts[i] = (i > 0 ? amounts[i - 1] : 1) * g_rand_double_range(chance, 0.8, 1);
    lv_squarify(amounts, n, area, boxes);
    for (const LvRect *a = boxes; a < boxes + n; a++) {
      g_assert_cmpfloat_with_epsilon(a->width * a->height,
                                     amounts[a - boxes] / total * area.width * area.height, 1e-6);
      g_assert_cmpfloat(fmax(a->width / a->height, a->height / a->width), <, 5);
      g_assert_true(a->x >= area.x && a->x + a->width < area.x + area.width + 1e-6);
      g_assert_true(a->y >= area.y && a->y + a->height < area.y + area.height + 1e-6);
      for (const LvRect *b = boxes; b < a; b++)
        g_assert_true(a->x > b->x + b->width - 1e-6 || a->y > b->y + b->height - 1e-6);
    }
  }
}

static void test_areas_are_proportional(void) {
  g_autoptr(LvTrace) trace = new_ring(22);
  g_autoptr(LvChart) chart = new_chart(&lv_treemap_chart, trace, NULL);
  g_autoptr(LvSpots) spots = draw(chart);
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  double pixels_per_tick = 0;
  for (int i = 0; i < WIDTH * HEIGHT; i += 97) {
    const div_t point = div(i, WIDTH);
    LvSpot spot;
    if (!lv_spots_find(spots, point.rem, point.quot, &spot) || spot.plot != LV_TREEMAP_LEAF ||
        !g_hash_table_add(seen, GUINT_TO_POINTER(spot.item)))
      continue;
    g_auto(LvChartHit) hit = lv_chart_explain(chart, spot, spot);
    const char *name = lv_trace_string(trace, trace->containers[hit.origin.container].name);
    const double ticks = 100 + 10 * g_ascii_strtod(name + strlen("rank-"), NULL);
    if (pixels_per_tick == 0)
      pixels_per_tick = spot.area.width * spot.area.height / ticks;
    g_assert_cmpfloat_with_epsilon(spot.area.width * spot.area.height, pixels_per_tick * ticks,
                                   1e-6);
  }
  g_assert_cmpuint(g_hash_table_size(seen), ==, 22);
}

static void test_treemap_in_and_out(void) {
  g_autoptr(LvTrace) trace = new_ring(8);
  g_autoptr(LvChart) whole = new_chart(&lv_treemap_chart, trace, NULL);
  g_autoptr(LvSpots) spots = draw(whole);
  LvSpot spot;
  g_assert_true(lv_spots_find(spots, 100, 100, &spot));
  assert_leads_to(whole, spot, "root=node-1");
  g_autoptr(LvChart) node = new_chart(&lv_treemap_chart, trace, "root=node-1");
  g_autoptr(LvSpots) inner_spots = draw(node);
  g_assert_cmpuint(node->table->n_rows, ==, RANKS_PER_NODE);
  g_assert_true(lv_spots_find(inner_spots, 100, 100, &spot));
  assert_leads_to(node, spot, "root=");
}

static void test_long_lists_fold_into_runs(void) {
  g_autoptr(LvTrace) trace = new_ring(16384);
  g_autoptr(LvChart) whole = new_chart(&lv_treemap_chart, trace, NULL);
  g_autoptr(LvSpots) spots = draw(whole);
  LvSpot spot;
  g_assert_true(lv_spots_find(spots, 30, 50, &spot));
  assert_leads_to(whole, spot, "root=node-3968..node-4095");
  g_autoptr(LvChart) run = new_chart(&lv_treemap_chart, trace, "root=node-3968..node-4095");
  g_assert_cmpuint(run->table->n_rows, ==, 512);
  assert_leads_to(run, (LvSpot){.plot = LV_WAY_OUT_PLOT}, "root=");
}

static void test_matrix_in_and_out(void) {
  g_autoptr(LvTrace) trace = new_ring(5000);
  const char *const ways[] = {"block=", "block=128-255,128-255", "block=132-135,132-135"};
  for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
    g_autoptr(LvChart) chart = new_chart(&lv_matrix_chart, trace, ways[i]);
    lv_spots_free(draw(chart));
    assert_leads_to(chart, (LvSpot){.item = 1, .part = 1}, ways[i < 2 ? i + 1 : 1]);
    if (i > 0)
      assert_leads_to(chart, (LvSpot){.plot = LV_WAY_OUT_PLOT}, ways[i - 1]);
  }
  g_autoptr(LvChart) pairs = new_chart(&lv_matrix_chart, trace, ways[2]);
  const LvSpot cell = {.item = 1, .part = 2};
  g_auto(LvChartHit) hit = lv_chart_explain(pairs, cell, cell);
  g_assert_true(g_str_has_prefix(hit.text, "rank-133 → rank-134\n"));
  g_assert_cmpstr(lv_trace_string(trace, trace->containers[hit.origin.peer].name), ==, "rank-134");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/treemap/squarify", test_squarify);
  g_test_add_func("/treemap/areas", test_areas_are_proportional);
  g_test_add_func("/treemap/in-and-out", test_treemap_in_and_out);
  g_test_add_func("/treemap/runs", test_long_lists_fold_into_runs);
  g_test_add_func("/matrix/in-and-out", test_matrix_in_and_out);
  return g_test_run();
}
