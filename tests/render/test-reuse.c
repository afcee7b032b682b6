/* What is kept from one picture to the next, or found in parts, is what making it anew gives. */
#include "render/category-colors.h"
#include "render/layout-private.h"
#include "sketch.h"

#define N_NAMES 10000
#define WIDTH 400
#define HEIGHT 200

/* The names come in the reverse of their order, so the last have the first choice of colours. */
static LvTrace *make_tasks(LvId *values) {
  Sketch sketch = sketch_begin();
  const LvId rank = sketch_container(&sketch, LV_ROOT, "rank");
  for (int i = N_NAMES; i-- > 0;) {
    g_autofree char *name = g_strdup_printf("task%05d", i);
    values[i] = sketch_value(&sketch, sketch.state_type, name, 0);
    sketch_call(&sketch, rank, values[i], N_NAMES - i, N_NAMES - i + 1);
  }
  return sketch_finish(&sketch);
}

static void test_many_names(void) {
  LvId values[N_NAMES];
  g_autoptr(LvTrace) trace = make_tasks(values);
  g_autoptr(LvTimeline) timeline = lv_timeline_new(trace);
  g_autoptr(LvView) view = lv_view_new(trace);
  for (view->depth = 0; view->depth < 2; view->depth++) {
    g_autoptr(LvLayout) layout = lv_layout_new(timeline, view, WIDTH, HEIGHT, 1);
    LvCategoryColors taken = {0};
    for (int i = 0; i < N_NAMES; i++) {
      const LvValue *value = &trace->values[values[i]];
      g_assert_cmphex(layout->palette->value_colors[values[i]], ==,
                      lv_category_colors_pick(&taken, value->category,
                                              lv_trace_string(trace, value->name), view->theme));
    }
    g_assert_cmpuint(layout->palette->n_swatches, ==, N_NAMES + 1);
  }
}

static bool adopts(const Picture *picture, const LvView *view, int width) {
  g_autoptr(LvLayout) layout = lv_layout_new(picture->timeline, view, width, HEIGHT, 1);
  const bool has_adopted = lv_frame_adopt_layout(picture->frame, layout);
  g_assert_true(has_adopted == (lv_frame_layout(picture->frame) == layout));
  return has_adopted;
}

static void test_frame(void) {
  LvId values[N_NAMES];
  g_autoptr(LvTrace) trace = make_tasks(values);
  g_autoptr(LvView) view = lv_view_new(trace);
  g_auto(Picture) picture = picture_paint(trace, view, WIDTH, HEIGHT, 1);
  view->chart = "profile";
  view->compared.origin = 5;
  g_assert_true(adopts(&picture, view, WIDTH));
  g_assert_false(adopts(&picture, view, WIDTH + 1));
  view->to--;
  g_assert_false(adopts(&picture, view, WIDTH));
  view->to++;
  view->theme = LV_THEME_DARK;
  g_assert_false(adopts(&picture, view, WIDTH));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/reuse/colors-of-many-names", test_many_names);
  g_test_add_func("/reuse/frame", test_frame);
  return g_test_run();
}
