/* Flame charts, cuts and colourings, against a tick-by-tick record of the stack. */
#include "render/frame-private.h"
#include "render/legend.h"
#include "render/state-labels.h"
#include "sketch.h"

#define DEPTH 5
#define N_NAMES 3
#define WAIT 2
#define WIDTH 200
#define LANE 40
#define RUN 400000

static const LvColor PRIMARIES[N_NAMES] = {LV_RGB(0xff0000), LV_RGB(0x00ff00), LV_RGB(0x0000ff)};

typedef struct {
  uint8_t depth;
  uint8_t names[DEPTH];
} Stack;

typedef struct {
  LvTrace *trace;
  LvView *view;
  Stack *stacks; /* at each tick */
} Run;

static void set_up(Run *run, const void *unused) {
  static const char *const names[N_NAMES] = {"solve", "step", "MPI_Wait"};
  g_autoptr(GRand) random = g_rand_new_with_seed(7);
  Sketch sketch = sketch_begin();
  LvId values[N_NAMES];
  for (int i = 0; i < N_NAMES; i++)
    values[i] = sketch_value(&sketch, sketch.state_type, names[i], PRIMARIES[i]);
  LvTrackWriter *track =
      lv_writer_track(sketch.writer, sketch_container(&sketch, LV_ROOT, "rank"), sketch.state_type);
  run->stacks = g_new(Stack, RUN);
  Stack stack = {0};
  for (LvTime time = 0; time < RUN; time++) {
    /* Dense enough for the summaries in the first half, and sparse in the second. */
    const bool changes = time == 0 || g_rand_int_range(random, 0, time < RUN / 2 ? 4 : 8000) == 0;
    if (changes && (stack.depth == 0 || (stack.depth < DEPTH && g_rand_boolean(random)))) {
      stack.names[stack.depth] = g_rand_int_range(random, 0, N_NAMES);
      lv_writer_push(sketch.writer, track, time, values[stack.names[stack.depth++]],
                     LV_NO_ATTRIBUTES);
    } else if (changes) {
      lv_writer_pop(sketch.writer, track, time, LV_NO_ATTRIBUTES);
      stack.depth--;
    }
    run->stacks[time] = stack;
  }
  for (; stack.depth > 0; stack.depth--)
    lv_writer_pop(sketch.writer, track, RUN, LV_NO_ATTRIBUTES);
  sketch_call(&sketch, 1, values[0], RUN, RUN);
  run->trace = sketch_finish(&sketch);
  run->view = lv_view_new(run->trace);
  run->view->is_bare = true;
}

static void tear_down(Run *run, const void *unused) {
  lv_view_free(run->view);
  lv_trace_unref(run->trace);
  g_free(run->stacks);
}

/* The name that should be drawn, or -1. */
typedef int (*Rule)(const Stack *stack, int depth);

static int at_depth(const Stack *stack, int depth) {
  return stack->depth >= depth ? stack->names[depth - 1] : -1;
}

static int cut_at(const Stack *stack, int depth) {
  return stack->depth > 0 ? stack->names[MIN(stack->depth, depth) - 1] : -1;
}

static int enclosing(const Stack *stack, int depth) {
  for (int i = MIN(stack->depth, depth); i-- > 0;)
    if (stack->names[i] != WAIT)
      return stack->names[i];
  return cut_at(stack, depth);
}

/* On white, a column lacks each primary's channel for the time spent in the other two. */
static void assert_lane(const Run *run, const Picture *picture, int lane, Rule rule, int depth) {
  const LvTime ticks = RUN / WIDTH;
  for (int x = 0; x < WIDTH; x++) {
    for (int name = 0; name < N_NAMES; name++) {
      int n_others = 0;
      for (LvTime time = x * ticks; time < (x + 1) * ticks; time++) {
        const int drawn = rule(&run->stacks[time], depth);
        n_others += drawn >= 0 && drawn != name;
      }
      double lacking = 0;
      for (int y = lane * LANE; y < (lane + 1) * LANE; y++)
        lacking += 255 - (picture_pixel(picture, x, y) >> (16 - 8 * name) & 0xff);
      g_assert_cmpfloat_with_epsilon(lacking / (255 * LANE), (double)n_others / (double)ticks,
                                     0.002);
    }
  }
}

static void test_flame_areas(Run *run, const void *unused) {
  lv_view_set_mark(run->view, 1, LV_MARK_FLAME, true);
  g_auto(Picture) picture = picture_paint(run->trace, run->view, WIDTH, DEPTH * LANE, 1);
  for (int lane = 0; lane < DEPTH; lane++)
    assert_lane(run, &picture, lane, at_depth, lane + 1);
}

static void test_cut_and_caller_areas(Run *run, const void *unused) {
  for (int depth = 1; depth <= DEPTH; depth++) {
    run->view->depth = depth < DEPTH ? depth : LV_ALL_DEPTHS;
    run->view->color_by = LV_COLOR_BY_STATE;
    g_auto(Picture) cut = picture_paint(run->trace, run->view, WIDTH, LANE, 1);
    assert_lane(run, &cut, 0, cut_at, depth);
    run->view->color_by = LV_COLOR_BY_CALLER;
    g_auto(Picture) enclosed = picture_paint(run->trace, run->view, WIDTH, LANE, 1);
    assert_lane(run, &enclosed, 0, enclosing, depth);
  }
}

static void test_category_legend(Run *run, const void *unused) {
  run->view->color_by = LV_COLOR_BY_CATEGORY;
  g_auto(Picture) picture = picture_paint(run->trace, run->view, WIDTH, LANE, 1);
  g_autoptr(GArray) legend = lv_legend_new(picture.layout);
  LvTime waited = 0;
  for (LvTime time = 0; time < RUN; time++)
    waited += cut_at(&run->stacks[time], DEPTH) == WAIT;
  g_assert_cmpuint(legend->len, ==, 2);
  const LvLegendEntry *entries = (const LvLegendEntry *)legend->data;
  g_assert_cmpstr(entries[0].name, ==, lv_category_label(LV_CATEGORY_USEFUL));
  g_assert_cmpstr(entries[1].name, ==, lv_category_label(LV_CATEGORY_MPI_POINT_TO_POINT));
  g_assert_cmpfloat_with_epsilon(entries[1].ticks, waited, 1);
}

/* A recursion that goes 100,000 calls down, and there waits for the middle third of the run. */
static LvTrace *make_recursion(void) {
  const LvTime depth = 100000;
  Sketch sketch = sketch_begin();
  const LvId solve = sketch_value(&sketch, sketch.state_type, "solve", PRIMARIES[0]);
  const LvId rank = sketch_container(&sketch, LV_ROOT, "rank");
  LvTrackWriter *track = lv_writer_track(sketch.writer, rank, sketch.state_type);
  for (LvTime time = 0; time < depth; time++)
    lv_writer_push(sketch.writer, track, time, solve, LV_NO_ATTRIBUTES);
  sketch_call(&sketch, rank, sketch_value(&sketch, sketch.state_type, "MPI_Wait", PRIMARIES[WAIT]),
              depth, 2 * depth);
  for (LvTime time = 2 * depth; time < 3 * depth; time++)
    lv_writer_pop(sketch.writer, track, time + 1, LV_NO_ATTRIBUTES);
  return sketch_finish(&sketch);
}

static void test_deep_flame(void) {
  g_autoptr(LvTrace) trace = make_recursion();
  g_autoptr(LvView) view = lv_view_new(trace);
  lv_view_set_mark(view, 1, LV_MARK_FLAME, true);
  g_auto(Picture) picture = picture_paint(trace, view, 900, 700, 1);
  const LvLayout *layout = picture.layout;
  const LvId deepest = trace->n_paths - 1;
  const int x = (int)lv_layout_x_of(layout, 110000);
  for (uint32_t depth = 1; depth <= LV_MAX_LANES; depth++) {
    const LvRect lane = lv_layout_lane_rect(layout, 0, depth);
    const bool is_last = depth == LV_MAX_LANES;
    g_assert_cmphex(picture_pixel(&picture, x, (int)lane.y + 1), ==, PRIMARIES[is_last ? WAIT : 0]);
    g_assert_cmpuint(lv_layout_depth_at(layout, 0, lane.y + 1, deepest), ==,
                     is_last ? 100001 : depth);
    g_assert_cmpuint(lv_layout_depth_at(layout, 0, lane.y + 1, 1), ==, depth == 1);
  }
  g_assert_cmpuint(picture.frame->labels->len, ==, LV_MAX_LANES);
}

static void test_cut_is_named(void) {
  g_autoptr(LvTrace) trace = make_recursion();
  g_autoptr(LvView) view = lv_view_new(trace);
  view->depth = 3;
  g_auto(Picture) picture = picture_paint(trace, view, 900, 200, 1);
  g_assert_cmpuint(picture.frame->labels->len, ==, 1);
  const LvStateLabel *label = &g_array_index(picture.frame->labels, LvStateLabel, 0);
  g_assert_cmpuint(trace->paths[label->path].depth, ==, 3);
  g_assert_cmpint(label->from, ==, 2);
  g_assert_cmpint(label->to, ==, 299998);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add("/flame/areas", Run, NULL, set_up, test_flame_areas, tear_down);
  g_test_add_func("/flame/deep", test_deep_flame);
  g_test_add("/cut/areas", Run, NULL, set_up, test_cut_and_caller_areas, tear_down);
  g_test_add_func("/cut/named", test_cut_is_named);
  g_test_add("/category/legend", Run, NULL, set_up, test_category_legend, tear_down);
  return g_test_run();
}
