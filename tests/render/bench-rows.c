/* Times what the main thread does when the choice of rows changes, and when they scroll:
 * bench-rows TRACE */
#include <stdio.h>
#include <time.h>

#include "bench.h"
#include "render/fold-levels.h"
#include "render/frame.h"

#define WIDTH 1920
#define HEIGHT 1080
#define ROW_HEIGHT 16
#define SCROLL_STEPS 200

typedef struct {
  LvTimeline *timeline;
  LvView *view;
  cairo_t *cr;
} Bench;

static double milliseconds_since(clock_t start) {
  return (double)(clock() - start) * 1000 / CLOCKS_PER_SEC;
}

static void time_change(const Bench *bench, const char *title) {
  const clock_t start = clock();
  g_autoptr(LvLayout) layout = lv_layout_new(bench->timeline, bench->view, WIDTH, HEIGHT, 1);
  lv_timeline_draw(layout, NULL, bench->cr);
  printf("%-24s CPU %5.1f ms\n", title, milliseconds_since(start));
}

static void time_sort(const Bench *bench, LvSortKind kind, const char *title) {
  LvView *view = bench->view;
  const LvSortKey key = {kind, LV_NONE, view->from, view->to};
  g_autoptr(LvSortOrder) order =
      lv_row_choice_sort(&view->rows, lv_timeline_trace(bench->timeline), key, NULL);
  lv_row_choice_set_order(&view->rows, order);
  time_change(bench, title);
  lv_row_choice_set_order(&view->rows, NULL);
}

static void time_scrolling(const Bench *bench) {
  bench->view->row_height = ROW_HEIGHT;
  time_change(bench, "choose a height");
  const clock_t start = clock();
  for (int step = 0; step < SCROLL_STEPS; step++) {
    g_autoptr(LvLayout) layout = lv_layout_new(bench->timeline, bench->view, WIDTH, HEIGHT, 1);
    g_autoptr(LvFrame) frame = lv_frame_paint(layout, NULL);
    lv_timeline_draw(layout, frame, bench->cr);
    bench->view->scroll += lv_layout_content_height(layout) / SCROLL_STEPS;
  }
  printf("%-24s CPU %5.1f ms\n", "scroll, mean exact frame",
         milliseconds_since(start) / SCROLL_STEPS);
}

int main(int argc, char **argv) {
  g_autoptr(LvTrace) trace = bench_load(argc, argv);
  g_autoptr(LvTimeline) timeline = lv_timeline_new(trace);
  g_autoptr(LvView) view = lv_view_new(trace);
  cairo_surface_t *screen = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  const Bench bench = {timeline, view, cairo_create(screen)};

  time_change(&bench, "first rows, with fonts");
  lv_view_fold_level(view, trace);
  time_change(&bench, "fold a level");
  lv_view_unfold_level(view, trace);
  time_change(&bench, "unfold it");
  lv_row_choice_set_filter(&view->rows, "*1*7");
  time_change(&bench, "filter by a glob");
  lv_row_choice_set_filter(&view->rows, NULL);
  time_sort(&bench, LV_SORT_NAME, "show sorted by name");
  time_sort(&bench, LV_SORT_USEFUL, "show sorted by time");
  lv_view_set_mark_below(view, trace, LV_ROOT, LV_MARK_FLAME, true);
  time_change(&bench, "unfold all flame charts");
  lv_view_set_marks(view, LV_MARK_FLAME, NULL);
  time_scrolling(&bench);

  cairo_destroy(bench.cr);
  cairo_surface_destroy(screen);
  return 0;
}
