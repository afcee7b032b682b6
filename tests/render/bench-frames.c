/* Times whole, exact frames over a replay of zooming and panning: bench-frames TRACE */
#include <stdio.h>
#include <time.h>

#include "bench.h"
#include "model/links.h"
#include "render/finder.h"
#include "render/frame-private.h"
#include "render/frame.h"
#include "render/overlays.h"
#include "render/overview.h"

#define WIDTH 1920
#define HEIGHT 1080
#define ZOOM_STEP 1.5
#define PANS_PER_LEVEL 4
#define PAN_SHARE 0.3
#define SCROLLED_ROW_HEIGHT 16
#define N_BOOKMARKS 20

/* The replay zooms in until a row has about this many records in view. */
#define FEWEST_RECORDS 4

typedef struct {
  LvTimeline *timeline;
  LvView *view;
  cairo_t *cr;
  GArray *times;     /* milliseconds */
  GArray *cpu_times; /* of all threads together */
} Replay;

static void draw_frame(const Replay *replay) {
  const clock_t cpu_start = clock();
  const int64_t start = g_get_monotonic_time();
  g_autoptr(LvLayout) layout = lv_layout_new(replay->timeline, replay->view, WIDTH, HEIGHT, 1);
  g_autoptr(LvFrame) frame = lv_frame_paint(layout, NULL);
  lv_timeline_draw(layout, frame, replay->cr);
  const double time = (double)(g_get_monotonic_time() - start) / 1000;
  const double cpu_time = (double)(clock() - cpu_start) * 1000 / CLOCKS_PER_SEC;
  g_array_append_val(replay->times, time);
  g_array_append_val(replay->cpu_times, cpu_time);
  g_debug("%" G_GINT64_FORMAT " ticks, %" G_GUINT64_FORMAT
          " messages, style %d: %.1f ms, CPU %.1f ms",
          replay->view->to - replay->view->from, frame->rate.n_messages,
          lv_frame_arrow_style(frame), time, cpu_time);
}

static void pan(const Replay *replay, double share) {
  for (int i = 0; i < PANS_PER_LEVEL; i++) {
    draw_frame(replay);
    lv_view_pan(replay->view, share);
  }
}

static int compare_times(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void report(const char *title, GArray *times) {
  g_array_sort(times, compare_times);
  const double *sorted = (const double *)times->data;
  printf("  %-7s  median %5.1f ms  p95 %5.1f ms  max %5.1f ms\n", title, sorted[times->len / 2],
         sorted[times->len * 95 / 100], sorted[times->len - 1]);
}

static void run(const Replay *replay, const char *title) {
  const LvTrace *trace = lv_timeline_trace(replay->timeline);
  int n_levels = 1;
  for (uint64_t records = trace->info.n_records / MAX(trace->n_tracks, 1); records > FEWEST_RECORDS;
       n_levels++)
    records = (uint64_t)((double)records / ZOOM_STEP);

  g_array_set_size(replay->times, 0);
  g_array_set_size(replay->cpu_times, 0);
  for (int level = 0; level < n_levels; level++) {
    pan(replay, PAN_SHARE);
    lv_view_zoom(replay->view, ZOOM_STEP, 0.1);
  }
  for (int level = 0; level < n_levels; level++) {
    lv_view_zoom(replay->view, 1 / ZOOM_STEP, 0.5);
    pan(replay, -PAN_SHARE);
  }
  printf("%s, %u frames\n", title, replay->times->len);
  report("elapsed", replay->times);
  report("CPU", replay->cpu_times);
}

static void run_messages(const Replay *replay) {
  const LvTrace *trace = lv_timeline_trace(replay->timeline);
  if (trace->info.links[LV_LINK_MESSAGE].series.n_rows == 0)
    return;
  LvLinks links;
  lv_links_init(&links, trace, LV_LINK_MESSAGE);
  replay->view->message_filter.container = lv_links_get(&links, 0).send.container;
  lv_view_show_all(replay->view);
  run(replay, "messages of one container");
  replay->view->message_filter = LV_ALL_MESSAGES;
}

static void run_counters(const Replay *replay) {
  const LvTrace *trace = lv_timeline_trace(replay->timeline);
  const LvTrack *track = trace->tracks;
  while (track < trace->tracks + trace->n_tracks && track->kind != LV_KIND_COUNTER)
    track++;
  if (track == trace->tracks + trace->n_tracks)
    return;
  LvView *view = replay->view;
  lv_view_show_all(view);
  lv_view_set_type_mark(view, trace, track->type, LV_TYPE_GRAPHED, true);
  run(replay, "a counter graph under each row");
  lv_view_show_all(view);
  lv_view_set_type_mark(view, trace, track->type, LV_TYPE_OTHER_READING, true);
  run(replay, "the same in the other reading");
  lv_view_set_type_mark(view, trace, track->type, LV_TYPE_OTHER_READING, false);
  lv_view_set_type_mark(view, trace, track->type, LV_TYPE_GRAPHED, false);
  lv_view_show_all(view);
  view->heat_map = trace->types[track->type].name;
  run(replay, "a heat map");
  view->heat_map = LV_NONE;
}

static void run_annotated(const Replay *replay) {
  const LvTrace *trace = lv_timeline_trace(replay->timeline);
  g_autoptr(LvView) view = lv_view_new(trace);
  g_autoptr(LvLayout) layout = lv_layout_new(replay->timeline, view, WIDTH, HEIGHT, 1);
  const clock_t start = clock();
  cairo_surface_destroy(lv_overview_paint(layout, NULL));
  printf("overview, once, on one core: CPU %.1f ms\n",
         (double)(clock() - start) * 1000 / CLOCKS_PER_SEC);

  const LvTime length = view->to - view->from;
  lv_selection_set_range(&view->selection, trace, view->from, view->to - length / 10);
  for (int i = 0; i < N_BOOKMARKS; i++) {
    const LvTime time = view->from + length / N_BOOKMARKS * i;
    lv_bookmarks_put(&view->bookmarks, time, time, NULL);
  }
  Replay annotated = *replay;
  annotated.view = view;
  run(&annotated, "selection and bookmarks");
}

static double lap(int64_t *start) {
  const int64_t before = *start;
  *start = g_get_monotonic_time();
  return (double)(*start - before) / 1000;
}

static void run_query(const Replay *replay, const char *query) {
  lv_view_show_all(replay->view);
  lv_view_set_query(replay->view, query);
  int64_t start = g_get_monotonic_time();
  g_autoptr(LvLayout) layout = lv_layout_new(replay->timeline, replay->view, WIDTH, HEIGHT, 1);
  g_autoptr(LvFinder) finder = lv_finder_new(layout, NULL, NULL);
  printf("finding %s: %" G_GUINT64_FORMAT " counted in %.1f ms", query, finder->count, lap(&start));
  if (finder->count > 0) {
    lv_finder_go_to_longest(finder);
    printf(", longest %.1f ms", lap(&start));
    lv_finder_step(finder, replay->view, finder->pick, false);
    printf(", next %.1f ms", lap(&start));
  }
  draw_frame(replay);
  printf(", first picture %.1f ms\n", lap(&start));
  run(replay, "dimmed");
  lv_view_set_query(replay->view, "");
  lv_view_show_all(replay->view);
}

static void run_overlays(const Replay *replay) {
  g_autoptr(LvView) view = lv_view_new(lv_timeline_trace(replay->timeline));
  Replay overlaid = *replay;
  overlaid.view = view;
  view->shows_waits = view->shows_critical_path = true;
  int64_t start = g_get_monotonic_time();
  lv_overlays_prepare(replay->timeline, view, false, NULL, NULL);
  printf("waits and critical path, once: %.1f ms\n", lap(&start));
  view->shows_critical_path = false;
  run(&overlaid, "waits");
  lv_view_show_all(view);
  view->shows_critical_path = true;
  run(&overlaid, "waits and critical path");
}

int main(int argc, char **argv) {
  g_autoptr(LvTrace) trace = bench_load(argc, argv);
  g_autoptr(LvTimeline) timeline = lv_timeline_new(trace);
  g_autoptr(LvView) view = lv_view_new(trace);
  g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(double));
  g_autoptr(GArray) cpu_times = g_array_new(FALSE, FALSE, sizeof(double));
  cairo_surface_t *screen = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  const Replay replay = {timeline, view, cairo_create(screen), times, cpu_times};

  draw_frame(&replay);
  printf("first frame, with fonts and rows: %.1f ms\n", g_array_index(times, double, 0));
  run(&replay, "all rows fitted");
  run_overlays(&replay);
  run_annotated(&replay);
  run_query(&replay, "MPI_Recv");
  run_query(&replay, "MPI >1ms");
  run_query(&replay, "MPI >5us");
  lv_view_show_all(view);
  view->row_height = SCROLLED_ROW_HEIGHT;
  run(&replay, "64 rows in view");
  run_messages(&replay);
  run_counters(&replay);

  lv_view_show_all(view);
  view->row_height = LV_FIT_ROWS;
  for (LvId id = 1; id < trace->n_containers; id++)
    lv_view_set_mark(view, id, LV_MARK_FOLDED, trace->containers[id].depth == 1);
  run(&replay, "top level folded");

  lv_view_show_all(view);
  lv_view_set_marks(view, LV_MARK_FOLDED, NULL);
  lv_view_set_mark_below(view, trace, LV_ROOT, LV_MARK_FLAME, true);
  view->row_height = SCROLLED_ROW_HEIGHT;
  run(&replay, "flame charts, 64 lanes in view");

  lv_view_show_all(view);
  lv_view_set_marks(view, LV_MARK_FLAME, NULL);
  view->depth = 2;
  run(&replay, "cut at depth 2, 64 rows in view");
  view->depth = LV_ALL_DEPTHS;
  view->row_height = LV_FIT_ROWS;

  cairo_destroy(replay.cr);
  cairo_surface_destroy(screen);
  return 0;
}
