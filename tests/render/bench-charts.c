/* Times each kind of chart as its page would make it: for the whole run, and for random ranges. */
#include <math.h>
#include <stdio.h>

#include "readers/load.h"
#include "render/charts/chart.h"
#include "render/view-scope.h"

#define WIDTH 1280
#define HEIGHT 360
#define N_WHOLE_RUNS 3
#define N_RANGES 15
#define SEED 1

typedef struct {
  LvTrace *trace;
  const LvChartKind *kind;
  LvOptionValues options;
  LvChartSheet sheet;
  cairo_t *cr;
} Bench;

static double milliseconds_since(int64_t start) {
  return (double)(g_get_monotonic_time() - start) / 1000;
}

static bool measure(const Bench *bench, const LvView *view, double *computing, double *drawing,
                    GError **error) {
  int64_t start = g_get_monotonic_time();
  g_auto(LvScope) scope = lv_view_to_scope(view, bench->trace);
  const LvRequest request = {.trace = bench->trace, .scope = &scope, .options = bench->options};
  g_autoptr(LvChart) chart = lv_chart_new(bench->kind, &request, WIDTH, HEIGHT, error);
  if (!chart)
    return false;
  *computing = milliseconds_since(start);
  start = g_get_monotonic_time();
  g_autoptr(LvSpots) spots = lv_spots_new();
  LvChartSheet sheet = bench->sheet;
  sheet.spots = spots;
  lv_chart_draw(chart, &sheet, bench->cr);
  *drawing = milliseconds_since(start);
  return true;
}

static int compare_doubles(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void print_median_and_worst(double *times, unsigned n_times) {
  qsort(times, n_times, sizeof *times, compare_doubles);
  printf(" %14.2f %13.2f", times[n_times / 2], times[n_times - 1]);
}

/* Ranges are from a thousandth of the run to all of it, and the same for each kind. */
static bool run(const Bench *bench, bool is_whole, GError **error) {
  const unsigned n_times = is_whole ? N_WHOLE_RUNS : N_RANGES;
  double computing[MAX(N_WHOLE_RUNS, N_RANGES)];
  double drawing[G_N_ELEMENTS(computing)];
  g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
  for (unsigned i = 0; i < n_times; i++) {
    g_autoptr(LvView) view = lv_view_new(bench->trace);
    const double factor = pow(1000, g_rand_double(random));
    if (!is_whole)
      lv_view_zoom(view, factor, g_rand_double(random));
    if (!measure(bench, view, &computing[i], &drawing[i], error))
      return false;
  }
  printf("%-12s %-6s", bench->kind->name, is_whole ? "whole" : "random");
  print_median_and_worst(computing, n_times);
  print_median_and_worst(drawing, n_times);
  putchar('\n');
  fflush(stdout);
  return true;
}

/* Goes on after a kind that fails. */
static bool run_kinds(LvTrace *trace, const LvChartKind *only, LvOptionValues options) {
  g_autoptr(LvView) view = lv_view_new(trace);
  LvPalette *palette = lv_palette_new(trace, view);
  cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  Bench bench = {.trace = trace,
                 .options = options,
                 .sheet = {.width = WIDTH,
                           .height = HEIGHT,
                           .scale = 1,
                           .shows_legend = true,
                           .inks = lv_paper_inks(false),
                           .palette = palette},
                 .cr = cairo_create(image)};
  printf("%-12s %-6s %14s %13s %14s %13s\n", "chart", "range", "compute-median", "compute-worst",
         "draw-median", "draw-worst");
  bool has_failed = false;
  for (const LvChartKind *const *kind = lv_chart_kinds; *kind; kind++) {
    g_autoptr(GError) error = NULL;
    bench.kind = *kind;
    if ((only && *kind != only) || (run(&bench, true, &error) && run(&bench, false, &error)))
      continue;
    fprintf(stderr, "%s: %s\n", bench.kind->name, error->message);
    has_failed = true;
  }
  cairo_destroy(bench.cr);
  cairo_surface_destroy(image);
  lv_palette_unref(palette);
  return !has_failed;
}

int main(int argc, char **argv) {
  const LvChartKind *only = argc > 2 ? lv_chart_kind_find(argv[2]) : NULL;
  if (argc < 2 || (argc > 2 && !only)) {
    fputs("Usage: bench-charts TRACE [CHART [OPTION=TEXT...]]\nTimes are milliseconds.\n", stderr);
    return 2;
  }
  g_autoptr(GError) error = NULL;
  const int64_t start = g_get_monotonic_time();
  g_autoptr(LvTrace) trace = lv_load_trace(argv[1], NULL, &error);
  if (!trace) {
    fprintf(stderr, "%s\n", error->message);
    return 1;
  }
  printf("opening %.2f ms\n", milliseconds_since(start));
  return !run_kinds(trace, only, only ? (LvOptionValues)argv + 3 : NULL);
}
