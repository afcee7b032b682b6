/* Pixels tell the truth. */
#include <math.h>

#include "render/color.h"
#include "render/frame-private.h"
#include "render/hit.h"
#include "sketch.h"

#define WIDTH 400
#define HEIGHT 301
#define N_STATES 3
#define RANKS_PER_NODE 7

static const LvColor PRIMARIES[N_STATES] = {LV_RGB(0xff0000), LV_RGB(0x00ff00), LV_RGB(0x0000ff)};

typedef struct {
  int n_ranks;
  int n_calls; /* of each */
  LvTime longest;
  bool is_folded;
  double scale;
} Run;

/* With primaries on white, each pixel tells how much of each it holds. */
static void measure_areas(const Picture *picture, double *areas) {
  double means[N_STATES] = {0};
  for (int y = 0; y < picture->height; y++)
    for (int x = 0; x < picture->width; x++)
      for (int i = 0; i < N_STATES; i++)
        means[i] += (picture_pixel(picture, x, y) >> (16 - 8 * i) & 0xff) / 255.0 /
                    (picture->width * picture->height);
  const double white = (means[0] + means[1] + means[2] - 1) / 2;
  for (int i = 0; i < N_STATES; i++)
    areas[i] = means[i] - white;
}

typedef struct {
  int state;
  LvTime from;
  LvTime to;
} Call;

/* Blue comes in many short calls, which a renderer that keeps the longest would lose. Odd ranks
 * differ from even ones, which one that skips rows would miss. */
static LvTrace *make_run(const Run *run, GArray *calls) {
  g_autoptr(GRand) random = g_rand_new_with_seed(run->n_ranks);
  Sketch sketch = sketch_begin();
  LvId values[N_STATES];
  for (int i = 0; i < N_STATES; i++)
    values[i] = sketch_value(&sketch, sketch.state_type, &"rgb"[i], PRIMARIES[i]);
  LvId node = LV_ROOT;
  for (int rank = 0; rank < run->n_ranks; rank++) {
    if (rank % RANKS_PER_NODE == 0)
      node = sketch_container(&sketch, LV_ROOT, "node");
    const LvId container = sketch_container(&sketch, node, "rank");
    LvTime time = 0;
    for (int i = 0; i < run->n_calls; i++) {
      const int state = i % 5 == 0 ? rank % 2 : 2;
      const double longest = (double)run->longest / (state == 2 ? 6 : 1);
      const Call call = {state, time, time + llround(g_rand_double(random) * longest)};
      sketch_call(&sketch, container, values[state], call.from, call.to);
      g_array_append_val(calls, call);
      time = call.to + (i % 7 == 0 ? run->longest / 3 : 0);
    }
  }
  return sketch_finish(&sketch);
}

static void test_areas(const void *data) {
  const Run *run = data;
  g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(Call));
  g_autoptr(LvTrace) trace = make_run(run, calls);
  g_autoptr(LvView) view = lv_view_new(trace);
  view->is_bare = true;
  for (LvId id = 1; run->is_folded && id < trace->n_containers; id++)
    lv_view_set_mark(view, id, LV_MARK_FOLDED, trace->containers[id].depth == 1);

  for (int zoom = 0; zoom < 6; zoom++) {
    double shares[N_STATES] = {0};
    for (guint i = 0; i < calls->len; i++) {
      const Call *call = &g_array_index(calls, Call, i);
      shares[call->state] += (double)MAX(MIN(call->to, view->to) - MAX(call->from, view->from), 0) /
                             (double)(view->to - view->from) / run->n_ranks;
    }
    g_auto(Picture) picture = picture_paint(trace, view, WIDTH, HEIGHT, run->scale);
    double areas[N_STATES];
    measure_areas(&picture, areas);
    for (int i = 0; i < N_STATES; i++)
      g_assert_cmpfloat_with_epsilon(areas[i], shares[i], 0.003);
    lv_view_zoom(view, 7, 0.4);
  }
}

/* A tall row keeps its colours pure: each is a band of the column, in the same order everywhere. */
static void test_split(void) {
  Sketch sketch = sketch_begin();
  const LvId rank = sketch_container(&sketch, LV_ROOT, "rank");
  const LvId work = sketch_value(&sketch, sketch.state_type, "work", PRIMARIES[2]);
  const LvId wait = sketch_value(&sketch, sketch.state_type, "MPI_Wait", PRIMARIES[0]);
  for (LvTime time = 0; time < WIDTH * 1000; time += 4) {
    sketch_call(&sketch, rank, wait, time, time + 1);
    sketch_call(&sketch, rank, work, time + 1, time + 4);
  }
  g_autoptr(LvTrace) trace = sketch_finish(&sketch);
  g_autoptr(LvView) view = lv_view_new(trace);
  view->is_bare = true;
  g_auto(Picture) picture = picture_paint(trace, view, WIDTH, 100, 1);
  for (int y = 0; y < 100; y++)
    for (int x = 0; x < WIDTH; x++)
      g_assert_cmphex(picture_pixel(&picture, x, y), ==, PRIMARIES[y < 25 ? 0 : 2]);
}

static double mean_difference(const Picture *a, const Picture *b, int *largest) {
  double sum = 0;
  for (int y = 0; y < a->height; y++) {
    for (int x = 0; x < a->width; x++) {
      const int difference = abs((int)(picture_pixel(a, x, y) >> 8 & 0xff) -
                                 (int)(picture_pixel(b, x, y) >> 8 & 0xff));
      *largest = MAX(*largest, difference);
      sum += difference / 255.0;
    }
  }
  return sum / (a->width * a->height);
}

static LvTrace *make_traffic(int n_messages, int reach) {
  enum {
    N_RANKS = 32,
    END = 100000000
  };
  g_autoptr(GRand) random = g_rand_new_with_seed(n_messages);
  Sketch sketch = sketch_begin();
  const LvId work = sketch_value(&sketch, sketch.state_type, "work", PRIMARIES[1]);
  LvId ranks[N_RANKS];
  for (int i = 0; i < N_RANKS; i++) {
    ranks[i] = sketch_container(&sketch, LV_ROOT, "rank");
    sketch_call(&sketch, ranks[i], work, 0, END);
  }
  for (int i = 0; i < n_messages; i++) {
    const int sender = g_rand_int_range(random, 0, N_RANKS);
    const LvTime sent = END / 10 * (1 + i * 8 / n_messages) + g_rand_int_range(random, 0, END / 50);
    sketch_message(&sketch, ranks[sender],
                   ranks[(sender + g_rand_int_range(random, 1, reach + 1)) % N_RANKS], sent,
                   sent + END / 200);
  }
  return sketch_finish(&sketch);
}

static void test_arrows_leave_states_visible(void) {
  unsigned styles = 0;
  for (int reach = 1; reach < 32; reach += 30) {
    for (int n_messages = 1; n_messages < 200000; n_messages *= 3) {
      g_autoptr(LvTrace) trace = make_traffic(n_messages, reach);
      g_autoptr(LvView) view = lv_view_new(trace);
      view->is_bare = true;
      g_auto(Picture) with = picture_paint(trace, view, 900, 500, 1);
      view->shows_messages = false;
      g_auto(Picture) without = picture_paint(trace, view, 900, 500, 1);

      const LvArrowStyle style = lv_frame_arrow_style(with.frame);
      styles |= 1U << style;
      int largest = 0;
      g_assert_cmpfloat(mean_difference(&with, &without, &largest), <, 0.04);
      g_assert_cmpint(largest, <, 200);
      g_assert_true((largest > 0) == (style != LV_ARROWS_RATE));
      g_assert_cmpuint(with.frame->rate.n_messages, ==, n_messages);
    }
  }
  g_assert_cmphex(styles, ==,
                  1U << LV_ARROWS_SINGLE | 1U << LV_ARROWS_BUNDLES | 1U << LV_ARROWS_RATE);
}

static LvTrace *make_one_message(LvTime sent, LvTime received) {
  Sketch sketch = sketch_begin();
  const LvId work = sketch_value(&sketch, sketch.state_type, "work", LV_RGB(0xffffff));
  const LvId ranks[] = {sketch_container(&sketch, LV_ROOT, "a"),
                        sketch_container(&sketch, LV_ROOT, "b")};
  sketch_call(&sketch, ranks[0], work, 0, 1000000000000);
  sketch_call(&sketch, ranks[1], work, 0, 1000000000000);
  sketch_message(&sketch, ranks[0], ranks[1], sent, received);
  return sketch_finish(&sketch);
}

static void test_arrow_with_both_ends_out_of_sight(void) {
  for (int is_backward = 0; is_backward < 2; is_backward++) {
    const LvTime ends[] = {0, 1000000000000};
    g_autoptr(LvTrace) trace = make_one_message(ends[is_backward], ends[!is_backward]);
    g_autoptr(LvView) view = lv_view_new(trace);
    view->is_bare = true;
    lv_view_set_range(view, 500000000000, 500000000100);
    g_auto(Picture) picture = picture_paint(trace, view, WIDTH, 101, 1);
    for (int x = 0; x < WIDTH; x++) {
      const LvColor pixel = picture_pixel(&picture, x, 50);
      g_assert_cmpuint(pixel >> 8 & 0xff, <, 128);
      g_assert_true(((pixel >> 16 & 0xff) > 200) == is_backward);
    }
  }
}

static void test_counter_spike(void) {
  enum {
    N_SAMPLES = 200000,
    SPIKE = 123457
  };
  Sketch sketch = sketch_begin();
  LvTrackWriter *track = lv_writer_track(sketch.writer, sketch_container(&sketch, LV_ROOT, "host"),
                                         sketch_type(&sketch, LV_KIND_COUNTER, "load"));
  for (int i = 0; i < N_SAMPLES; i++)
    lv_writer_set_level(sketch.writer, track, i, i == SPIKE ? 100 : 1 + i % 2);
  g_autoptr(LvTrace) trace = sketch_finish(&sketch);
  g_autoptr(LvView) view = lv_view_new(trace);
  g_auto(Picture) picture = picture_paint(trace, view, WIDTH, HEIGHT, 1);

  const LvRect plot = lv_layout_plot(picture.layout);
  const int spike = (int)lv_layout_x_of(picture.layout, SPIKE);
  const int label_width = 80;
  for (int x = (int)plot.x + label_width; x < plot.x + plot.width; x++)
    g_assert_true((picture_pixel(&picture, x, (int)plot.y + 1) !=
                   lv_theme_inks(LV_THEME_LIGHT)->lane) == (x == spike));

  g_autoptr(LvHit) hit = lv_hit_test(picture.frame, spike, plot.y + 20);
  g_autofree char *text = lv_hit_dup_text(hit);
  g_assert_true(g_str_has_prefix(text, "load\nGreatest: 100\n"));
}

static void test_zero_length_call(void) {
  Sketch sketch = sketch_begin();
  const LvId rank = sketch_container(&sketch, LV_ROOT, "rank");
  const LvId work = sketch_value(&sketch, sketch.state_type, "work", PRIMARIES[2]);
  sketch_call(&sketch, rank, work, 0, 700);
  sketch_call(&sketch, rank, sketch_value(&sketch, sketch.state_type, "probe", PRIMARIES[0]), 700,
              700);
  sketch_call(&sketch, rank, work, 700, 1000);
  g_autoptr(LvTrace) trace = sketch_finish(&sketch);
  g_autoptr(LvView) view = lv_view_new(trace);
  for (int is_bare = 0; is_bare < 2; is_bare++) {
    view->is_bare = is_bare;
    g_auto(Picture) picture = picture_paint(trace, view, WIDTH, HEIGHT, 1);
    const double y = lv_layout_plot(picture.layout).y + 0.8 * lv_layout_row_height(picture.layout);
    g_assert_cmphex(picture_pixel(&picture, (int)lv_layout_x_of(picture.layout, 700), (int)y), ==,
                    PRIMARIES[is_bare ? 2 : 0]);
  }
}

/* While the exact frame is on its way, the last one stands in at the new place. */
static void test_stretch(void) {
  Sketch sketch = sketch_begin();
  const LvId rank = sketch_container(&sketch, LV_ROOT, "rank");
  sketch_call(&sketch, rank, sketch_value(&sketch, sketch.state_type, "a", PRIMARIES[0]), 0, 500);
  sketch_call(&sketch, rank, sketch_value(&sketch, sketch.state_type, "b", PRIMARIES[1]), 500,
              1000);
  g_autoptr(LvTrace) trace = sketch_finish(&sketch);
  g_autoptr(LvView) view = lv_view_new(trace);
  view->is_bare = true;
  g_auto(Picture) picture = picture_paint(trace, view, WIDTH, HEIGHT, 2);

  lv_view_set_range(view, 400, 800);
  g_autoptr(LvLayout) layout = lv_layout_new(picture.timeline, view, WIDTH / 2.0, HEIGHT / 2.0, 2);
  cairo_t *cr = cairo_create(picture.image);
  lv_timeline_draw(layout, picture.frame, cr);
  cairo_destroy(cr);
  g_assert_cmphex(picture_pixel(&picture, WIDTH / 4 - 2, 10), ==, PRIMARIES[0]);
  g_assert_cmphex(picture_pixel(&picture, WIDTH / 4 + 2, 10), ==, PRIMARIES[1]);

  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_cancellable_cancel(cancellable);
  g_assert_null(lv_frame_paint(layout, cancellable));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_data_func("/areas/wide-calls", &(Run){5, 20, 100000, false, 1}, test_areas);
  g_test_add_data_func("/areas/thousands-to-a-pixel", &(Run){1, 900000, 600, false, 1}, test_areas);
  g_test_add_data_func("/areas/scale-2", &(Run){16, 5000, 600, false, 2}, test_areas);
  g_test_add_data_func("/areas/coarse-clock", &(Run){14, 300, 6, false, 1}, test_areas);
  g_test_add_data_func("/areas/thin-rows", &(Run){200, 2000, 600, false, 1}, test_areas);
  g_test_add_data_func("/areas/more-rows-than-lines", &(Run){2000, 200, 600, false, 1}, test_areas);
  g_test_add_data_func("/areas/dense-hairlines", &(Run){350, 12000, 60, false, 1}, test_areas);
  g_test_add_data_func("/areas/hairlines-of-milliseconds", &(Run){400, 600, 1000000, false, 1},
                       test_areas);
  g_test_add_data_func("/areas/hairlines-of-seconds", &(Run){400, 600, 400000000, false, 1},
                       test_areas);
  g_test_add_data_func("/areas/very-many-rows", &(Run){50000, 5, 600, false, 1}, test_areas);
  g_test_add_data_func("/areas/folded", &(Run){21, 20000, 600, true, 1}, test_areas);
  g_test_add_data_func("/areas/folded-and-thin", &(Run){1400, 200, 600, true, 1}, test_areas);
  g_test_add_func("/states/split", test_split);
  g_test_add_func("/states/zero-length", test_zero_length_call);
  g_test_add_func("/arrows/leave-states-visible", test_arrows_leave_states_visible);
  g_test_add_func("/arrows/ends-out-of-sight", test_arrow_with_both_ends_out_of_sight);
  g_test_add_func("/counters/spike", test_counter_spike);
  g_test_add_func("/frame/stretch", test_stretch);
  return g_test_run();
}
