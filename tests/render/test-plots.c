/* The plots by their pixels and spots, and the profile's chart. */
#include <math.h>

#include "render/charts/plot-labels.h"
#include "render/charts/plot-scale.h"
#include "render/charts/plots.h"
#include "render/charts/profile-chart.h"
#include "render/heat-map.h"
#include "render/raster.h"
#include "sketch.h"

#define RED LV_RGB(0xff0000)
#define BLUE LV_RGB(0x0000ff)

static const LvPlotKey keys[] = {{NULL, RED}, {NULL, BLUE}};

typedef struct {
  LvChartSheet sheet;
  cairo_surface_t *image;
  cairo_t *cr;
  LvRect area;
} Canvas;

static Canvas canvas_new(int width, int height) {
  Canvas canvas = {.sheet = {.width = width,
                             .height = height,
                             .scale = 1,
                             .inks = lv_theme_inks(LV_THEME_LIGHT),
                             .spots = lv_spots_new()},
                   .image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height)};
  canvas.cr = cairo_create(canvas.image);
  canvas.area = lv_plot_area(&canvas.sheet);
  lv_color_set_source(canvas.cr, canvas.sheet.inks->background, 1);
  cairo_paint(canvas.cr);
  return canvas;
}

static void canvas_clear(Canvas *canvas) {
  g_assert_cmpint(cairo_status(canvas->cr), ==, CAIRO_STATUS_SUCCESS);
  cairo_destroy(canvas->cr);
  cairo_surface_destroy(canvas->image);
  lv_spots_free(canvas->sheet.spots);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Canvas, canvas_clear)

static LvColor pixel_at(const Canvas *canvas, int x, int y) {
  cairo_surface_flush(canvas->image);
  const LvRaster raster = lv_raster_of(canvas->image);
  return LV_RGB(raster.pixels[y * raster.stride + x] & 0xffffff);
}

/* Counts the pixels of just this colour, and gives the spot under the middle one. */
static int count_color(const Canvas *canvas, LvColor color, LvSpot *spot) {
  const int width = (int)canvas->sheet.width;
  g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(int));
  for (int place = 0; place < width * (int)canvas->sheet.height; place++)
    if (pixel_at(canvas, place % width, place / width) == color)
      g_array_append_val(places, place);
  if (spot) {
    g_assert_cmpuint(places->len, >, 0);
    const div_t middle = div(g_array_index(places, int, places->len / 2), width);
    g_assert_true(lv_spots_find(canvas->sheet.spots, middle.rem + 0.5, middle.quot + 0.5, spot));
  }
  return (int)places->len;
}

/* Also where it is mixed with the other key, or with a grey. `shift` names its channel. */
static double measure_area(const Canvas *canvas, int shift) {
  double area = 0;
  for (int y = 0; y < canvas->sheet.height; y++) {
    for (int x = 0; x < canvas->sheet.width; x++) {
      const LvColor pixel = pixel_at(canvas, x, y);
      area += ((double)(pixel >> shift & 0xff) - (pixel >> 8 & 0xff)) / 255;
    }
  }
  return area;
}

static void test_bars(void) {
  const LvPlotSegment segments[] = {{0, 0, 2}, {0, 1, 1}, {1, 0, NAN}, {2, 0, -1}};
  const LvStacks stacks = {{.n = 3}, segments, 4, keys, 2, .unit = LV_CELL_DURATION};
  g_auto(Canvas) canvas = canvas_new(700, 220);
  lv_plot_bars(&stacks, &canvas.sheet, canvas.area, 7, canvas.cr);
  LvSpot spot;
  const double blue = count_color(&canvas, BLUE, &spot);
  g_assert_cmpfloat_with_epsilon(count_color(&canvas, RED, NULL) / blue, 3, 0.04);
  g_assert_true(spot.plot == 7 && spot.item == 0 && spot.part == 1);
}

static void test_bars_that_do_not_fit(void) {
  LvPlotSegment segments[100];
  for (uint32_t i = 0; i < G_N_ELEMENTS(segments); i++)
    segments[i] = (LvPlotSegment){i, i >= 20, 1};
  const LvStacks stacks = {{.n = 100}, segments, 100, keys, 2, .unit = LV_CELL_COUNT};
  g_auto(Canvas) canvas = canvas_new(700, 220);
  g_assert_false(lv_plot_bars_all_fit(&stacks, &canvas.sheet, canvas.area));
  lv_plot_bars(&stacks, &canvas.sheet, canvas.area, 0, canvas.cr);
  g_assert_cmpint(count_color(&canvas, RED, NULL), >, 0);
  g_assert_cmpint(count_color(&canvas, BLUE, NULL), ==, 0);
}

static void test_areas_of_columns(void) {
  static const uint32_t counts[] = {5, 100, 400, 5000};
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
    const uint32_t n_segments = 2 * counts[i];
    g_autofree LvPlotSegment *segments = g_new(LvPlotSegment, n_segments);
    double sums[2] = {0};
    for (uint32_t j = 0; j < n_segments; j++) {
      segments[j] = (LvPlotSegment){j / 2, j % 2, g_rand_double(random) * (j % 2 ? 1 : 4)};
      sums[j % 2] += segments[j].amount;
    }
    const LvStacks stacks = {{.n = counts[i]}, segments, n_segments, keys, 2, .unit = LV_CELL_REAL};
    g_auto(Canvas) canvas = canvas_new(700, 400);
    canvas.sheet.inks = lv_paper_inks(false);
    lv_plot_columns(&stacks, &canvas.sheet, canvas.area, 0, canvas.cr);
    g_assert_cmpfloat_with_epsilon(measure_area(&canvas, 0) / measure_area(&canvas, 16),
                                   sums[1] / sums[0], 0.005);
  }
}

static void test_rare_bin(void) {
  const LvPlotSegment segments[] = {{0, 0, 1e6}, {1, 1, 1}};
  const LvStacks stacks = {{.n = 2}, segments, 2, keys, 2, .unit = LV_CELL_COUNT};
  g_auto(Canvas) canvas = canvas_new(700, 220);
  lv_plot_columns(&stacks, &canvas.sheet, canvas.area, 0, canvas.cr);
  LvSpot spot;
  count_color(&canvas, BLUE, &spot);
  g_assert_cmpuint(spot.item, ==, 1);
}

static void test_odd_cell(void) {
  enum {
    N_ROWS = 10000,
    N_COLUMNS = 100
  };
  g_autofree double *amounts = g_new0(double, (size_t)N_ROWS *N_COLUMNS);
  amounts[3777 * N_COLUMNS + 42] = 1;
  const LvGrid grid = {{.n = N_ROWS}, {.n = N_COLUMNS}, amounts, .unit = LV_CELL_REAL};
  g_auto(Canvas) canvas = canvas_new(700, 220);
  lv_plot_grid(&grid, &canvas.sheet, canvas.area, 0, canvas.cr);
  LvSpot spot;
  g_assert_cmpint(count_color(&canvas, lv_heat_color(1), &spot), <=, 7);
  g_assert_true(spot.item == 3777 && spot.part == 42);
}

static void test_empty_cell(void) {
  const double amounts[] = {0, NAN, 1, 1000};
  for (int is_logarithmic = 0; is_logarithmic < 2; is_logarithmic++) {
    const LvGrid grid = {{.n = 2}, {.n = 2}, amounts, LV_CELL_BYTES, NULL, is_logarithmic, true};
    g_auto(Canvas) canvas = canvas_new(700, 220);
    lv_plot_grid(&grid, &canvas.sheet, canvas.area, 0, canvas.cr);
    LvSpot spot;
    count_color(&canvas, canvas.sheet.inks->lane, &spot);
    g_assert_true(spot.item == 0 && spot.part == 1);
    g_assert_cmpfloat_with_epsilon(spot.area.width, spot.area.height, 1);
  }
}

static void test_round_marks(void) {
  static const struct {
    LvPlotScale scale;
    const char *labels;
  } cases[] = {
      {{0, 0.0063, .unit = LV_CELL_DURATION}, "0|2 ms|4 ms|6 ms|"},
      {{0, 3 << 20, .unit = LV_CELL_BYTES}, "0|1 MiB|2 MiB|3 MiB|"},
      {{0, 2, .unit = LV_CELL_COUNT}, "0|1|2|"},
      {{0, 70000, .unit = LV_CELL_COUNT}, "0|20k|40k|60k|"},
      {{-0.1, 0.3, .unit = LV_CELL_RATIO}, "-10%|0|10%|20%|30%|"},
      {{1e-4, 0.5, LV_CELL_DURATION, .is_logarithmic = true}, "100 µs|1 ms|10 ms|100 ms|"},
      {{1, 1 << 30, LV_CELL_BYTES, .is_logarithmic = true}, "1 B|1 KiB|1 MiB|1 GiB|"},
  };
  g_auto(Canvas) canvas = canvas_new(10, 10);
  g_auto(LvPlotPen) pen = lv_plot_pen_new(&canvas.sheet, canvas.cr);
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    LvPlotScale scale = cases[i].scale;
    lv_plot_scale_mark(&scale, &pen, 110, true);
    g_autoptr(GString) labels = g_string_new(NULL);
    for (unsigned j = 0; j < scale.n_marks; j++)
      g_string_append_printf(labels, "%s|", scale.marks[j].label);
    g_assert_cmpstr(labels->str, ==, cases[i].labels);
  }
}

/* Of 40 ranks all work, and only the last also waits. */
static LvTrace *sketch_ranks(LvId *last, LvId *wait) {
  Sketch sketch = sketch_begin();
  const LvId work = sketch_value(&sketch, sketch.state_type, "work", RED);
  *wait = sketch_value(&sketch, sketch.state_type, "MPI_Wait", BLUE);
  for (int i = 0; i < 40; i++) {
    g_autofree char *name = g_strdup_printf("rank-%d", i);
    *last = sketch_container(&sketch, 0, name);
    sketch_call(&sketch, *last, work, 0, 1000);
  }
  sketch_call(&sketch, *last, *wait, 1000, 3000);
  return sketch_finish(&sketch);
}

static LvChart *draw_profile(LvTrace *trace, const char *const *options, Canvas *canvas) {
  const LvScope scope = lv_scope_whole(trace);
  const LvRequest request = {.trace = trace, .scope = &scope, .options = options};
  LvChart *chart = lv_chart_new(&lv_profile_chart, &request, 700, 220, NULL);
  g_autoptr(LvView) view = lv_view_new(trace);
  view->colors = LV_COLORS_DECLARED;
  LvPalette *palette = lv_palette_new(trace, view);
  canvas->sheet.palette = palette;
  lv_chart_draw(chart, &canvas->sheet, canvas->cr);
  lv_palette_unref(palette);
  return chart;
}

static const char *const forms[][3] = {{"by=state"},
                                       {"by=path", "time=inclusive"},
                                       {"by=container"},
                                       {"by=container", "time=inclusive"},
                                       {"chart=heat-map"},
                                       {"by=category"},
                                       {"by=category", "chart=heat-map"}};

static void test_profile_leads_back(void) {
  LvId last = 0;
  LvId wait = 0;
  g_autoptr(LvTrace) trace = sketch_ranks(&last, &wait);
  for (size_t i = 0; i < 5; i++) {
    g_auto(Canvas) canvas = canvas_new(700, 220);
    g_autoptr(LvChart) chart = draw_profile(trace, forms[i], &canvas);
    LvSpot spot;
    count_color(&canvas, i == 4 ? lv_heat_color(1) : BLUE, &spot);
    g_auto(LvChartHit) hit = lv_chart_explain(chart, spot, spot);
    g_assert_cmpuint(hit.origin.value, ==, wait);
    g_assert_cmpuint(hit.origin.container, ==, i < 2 ? LV_NONE : last);
    g_assert_nonnull(strstr(hit.text, i < 2 ? "\nBusiest: rank-39" : " · rank-39\n"));
  }
}

static void test_any_size_in_grey(void) {
  static const int sizes[][2] = {{1, 1}, {40, 300}, {300, 30}, {90, 70}, {375, 213}};
  LvId last = 0;
  LvId wait = 0;
  g_autoptr(LvTrace) trace = sketch_ranks(&last, &wait);
  for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
    for (size_t j = 0; j < G_N_ELEMENTS(sizes); j++) {
      g_auto(Canvas) canvas = canvas_new(sizes[j][0], sizes[j][1]);
      canvas.sheet.is_grey = canvas.sheet.shows_legend = true;
      canvas.sheet.inks = lv_paper_inks(true);
      lv_chart_unref(draw_profile(trace, forms[i], &canvas));
      for (int place = 0; place < sizes[j][0] * sizes[j][1]; place++) {
        const LvColor pixel = pixel_at(&canvas, place % sizes[j][0], place / sizes[j][0]);
        g_assert_cmphex(pixel, ==, lv_color_to_grey(pixel));
      }
    }
  }
}

static char *dup_hybrid_label(uint32_t index, const void *unused) {
  return index % 4 == 0 ? g_strdup_printf("MPI Rank %u/Master thread", index / 4)
                        : g_strdup_printf("MPI Rank %u/OMP thread %u", index / 4, index % 4);
}

static void test_short_labels_stay_distinct(void) {
  g_auto(Canvas) canvas = canvas_new(10, 10);
  g_auto(LvPlotPen) pen = lv_plot_pen_new(&canvas.sheet, canvas.cr);
  const LvPlotSteps steps = {.n = 48, .label = dup_hybrid_label};
  for (int room = 35; room < 200; room += 15) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t i = 0; i < steps.n; i++) {
      g_assert_cmpfloat(lv_plot_label_set(&steps, &pen, i, room), <=, room);
      g_assert_false(pango_layout_is_ellipsized(pen.text));
      g_assert_true(g_hash_table_add(seen, g_strdup(pango_layout_get_text(pen.text))));
    }
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/plots/bars", test_bars);
  g_test_add_func("/plots/bars-that-do-not-fit", test_bars_that_do_not_fit);
  g_test_add_func("/plots/areas-of-columns", test_areas_of_columns);
  g_test_add_func("/plots/rare-bin", test_rare_bin);
  g_test_add_func("/plots/odd-cell", test_odd_cell);
  g_test_add_func("/plots/empty-cell", test_empty_cell);
  g_test_add_func("/plots/short-labels-stay-distinct", test_short_labels_stay_distinct);
  g_test_add_func("/plots/round-marks", test_round_marks);
  g_test_add_func("/plots/profile-leads-back", test_profile_leads_back);
  g_test_add_func("/plots/any-size-in-grey", test_any_size_in_grey);
  return g_test_run();
}
