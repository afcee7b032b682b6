/* Times descriptions, and the drawing of picks, at each depth across a run: bench-picks TRACE */
#include <stdio.h>
#include <time.h>

#include "bench.h"
#include "render/describing/describe.h"
#include "render/highlight.h"
#include "render/stepping.h"

#define WIDTH 1920
#define HEIGHT 1080
#define N_PICKS 20

typedef struct {
  double brief;
  double full;
  double drawing;
} Worst;

static void keep_worst(double *worst, clock_t start) {
  const double milliseconds = (double)(clock() - start) * 1000 / CLOCKS_PER_SEC;
  *worst = MAX(*worst, milliseconds);
}

static void measure(const LvLayout *layout, LvPick pick, cairo_t *cr, Worst *worst) {
  clock_t start = clock();
  lv_hit_free(lv_describe_pick(layout, pick, LV_DESCRIBE_BRIEFLY));
  keep_worst(&worst->brief, start);
  start = clock();
  g_autoptr(LvHit) hit = lv_describe_pick(layout, pick, LV_DESCRIBE_FULLY);
  keep_worst(&worst->full, start);
  start = clock();
  lv_pick_draw(pick, hit->links, layout, cr);
  keep_worst(&worst->drawing, start);
}

int main(int argc, char **argv) {
  g_autoptr(LvTrace) trace = bench_load(argc, argv);
  g_autoptr(LvTimeline) timeline = lv_timeline_new(trace);
  g_autoptr(LvView) view = lv_view_new(trace);
  g_autoptr(LvLayout) layout = lv_layout_new(timeline, view, WIDTH, HEIGHT, 1);
  cairo_surface_t *screen = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  cairo_t *cr = cairo_create(screen);
  const LvTrack *track = &trace->tracks[lv_pick_middle(layout).track];
  printf("%" G_GUINT64_FORMAT " links; the worst CPU time of %d picks\n", trace->info.n_links,
         N_PICKS);
  const uint32_t depths[] = {1, LV_INNERMOST};
  for (size_t i = 0; i < G_N_ELEMENTS(depths); i++) {
    Worst worst = {0};
    for (int n = 0; n < N_PICKS; n++)
      measure(
          layout,
          lv_pick_near(trace, track, view->from + (view->to - view->from) / N_PICKS * n, depths[i]),
          cr, &worst);
    printf("%s calls: tooltip %.2f ms, details %.2f ms, drawing %.2f ms\n",
           i == 0 ? "outermost" : "innermost", worst.brief, worst.full, worst.drawing);
  }
  cairo_destroy(cr);
  cairo_surface_destroy(screen);
  return 0;
}
