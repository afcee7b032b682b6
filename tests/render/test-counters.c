/* Graphs, heat maps, their scales, and the choice of counters and events. */
#include "render/counter-names.h"
#include "render/counter-painter.h"
#include "render/heat-map.h"
#include "render/legend.h"
#include "sketch.h"

#define WIDTH 700
#define HEIGHT 300
#define LENGTH 20000
#define SPIKE 12345
#define WORK_COLOR LV_RGB(0x0000ff)

typedef double (*Level)(int rank, int time);

/* Each rank works throughout. All but the last have the counter, sampled every `step` ticks and
 * around SPIKE. */
static LvTrace *trace_levels(int n_ranks, int step, Level level, LvId *type) {
  Sketch sketch = sketch_begin();
  *type = sketch_type(&sketch, LV_KIND_COUNTER, "load");
  const LvId work = sketch_value(&sketch, sketch.state_type, "work", WORK_COLOR);
  const LvId node = sketch_container(&sketch, LV_ROOT, "node");
  for (int rank = 0; rank < n_ranks; rank++) {
    const LvId id = sketch_container(&sketch, node, "rank");
    sketch_call(&sketch, id, work, 0, LENGTH);
    for (int time = 0; rank + 1 < n_ranks && time < LENGTH; time++)
      if (time % step == 0 || time == SPIKE || time == SPIKE + 1)
        lv_writer_set_level(sketch.writer, lv_writer_track(sketch.writer, id, *type), time,
                            level(rank, time));
  }
  return sketch_finish(&sketch);
}

static double garbage_once(int rank, int time) {
  return rank == 0 && time == SPIKE ? 1.8e19 : 40 + time % 41;
}

static double spike_once(int rank, int time) {
  return rank == 1 && time == SPIKE ? 40 : 10;
}

static double wave(int rank, int time) {
  return (time * 7919 + rank) % 1013;
}

static LvColor pixel_in_row(const Picture *picture, uint32_t row, LvTime time, double depth) {
  const LvRect rect = lv_layout_row_rect(picture->layout, row);
  return picture_pixel(picture, (int)lv_layout_x_of(picture->layout, time),
                       (int)(rect.y + depth * rect.height));
}

static void test_garbage_is_clipped_and_marked(void) {
  LvId type = 0;
  g_autoptr(LvTrace) trace = trace_levels(3, 1, garbage_once, &type);
  g_autoptr(LvView) view = lv_view_new(trace);
  lv_view_set_type_mark(view, trace, type, LV_TYPE_GRAPHED, true);
  g_auto(Picture) picture = picture_paint(trace, view, WIDTH, HEIGHT, 1);
  const LvRows *rows = picture.layout->rows;
  static const LvRowKind kinds[] = {LV_ROW_STATES, LV_ROW_COUNTER, LV_ROW_STATES, LV_ROW_COUNTER,
                                    LV_ROW_STATES};
  g_assert_cmpuint(rows->n_rows, ==, G_N_ELEMENTS(kinds));
  for (uint32_t row = 0; row < rows->n_rows; row++)
    g_assert_cmpint(rows->rows[row].kind, ==, kinds[row]);

  const LvGauge *gauge = lv_counter_row_gauge(picture.layout, &rows->rows[1]);
  g_assert_cmpfloat(gauge->most, ==, 100);
  g_assert_true(gauge->clips_high && !gauge->clips_low);
  const LvInks *inks = picture.layout->inks;
  g_assert_cmphex(pixel_in_row(&picture, 1, SPIKE, 0.03), ==, inks->warning);
  g_assert_cmphex(pixel_in_row(&picture, 3, SPIKE, 0.03), ==, inks->lane);
  g_assert_cmphex(pixel_in_row(&picture, 3, SPIKE, 0.7), !=, inks->lane);
}

/* The garbage sample makes one huge rise and one huge fall. */
static void test_rate_of_garbage(void) {
  LvId type = 0;
  g_autoptr(LvTrace) trace = trace_levels(2, 1, garbage_once, &type);
  g_autoptr(LvView) view = lv_view_new(trace);
  lv_view_set_type_mark(view, trace, type, LV_TYPE_OTHER_READING, true);
  LvGauges *gauges = lv_gauges_new(trace);
  const LvGauge *gauge = lv_gauges_get(gauges, view, type);
  g_assert_true(gauge->clips_high && gauge->clips_low);
  g_assert_cmpfloat(gauge->most - gauge->least, <, 60.0 * (double)trace->info.ticks_per_second);
  lv_gauges_free(gauges);
}

static void test_other_reading_against_steps(void) {
  LvId type = 0;
  g_autoptr(LvTrace) trace = trace_levels(2, 1, wave, &type);
  g_autoptr(LvView) view = lv_view_new(trace);
  lv_view_set_type_mark(view, trace, type, LV_TYPE_GRAPHED | LV_TYPE_OTHER_READING, true);
  g_auto(Picture) picture = picture_paint(trace, view, WIDTH, HEIGHT, 1);
  const double per_second = (double)trace->info.ticks_per_second;
  for (int i = 0; i < 200; i++) {
    const int from = g_test_rand_int_range(0, LENGTH - 2);
    const int to = g_test_rand_int_range(from + 1, LENGTH - 1);
    double most = -G_MAXDOUBLE;
    for (int time = from; time < to; time++)
      most = MAX(most, wave(0, time + 1) - wave(0, time));
    const LvCounterRange range =
        lv_counter_row_range(picture.layout, &picture.layout->rows->rows[1], from, to);
    g_assert_cmpint(range.covered, ==, to - from);
    g_assert_cmpfloat(range.most, ==, most * per_second);
    g_assert_cmpfloat_with_epsilon(range.integral / per_second, wave(0, to) - wave(0, from), 1e-3);
  }
}

static int count_pixels(const Picture *picture, int x, LvColor color) {
  const LvRect plot = lv_layout_plot(picture->layout);
  int count = 0;
  for (int y = (int)plot.y; y < plot.y + plot.height; y++)
    count += picture_pixel(picture, x, y) == color;
  return count;
}

/* With rows that are tall, thinner than a pixel, and folded. */
static void test_heat_map_keeps_a_spike(void) {
  static const int n_ranks[] = {3, 1000, 4};
  for (size_t i = 0; i < G_N_ELEMENTS(n_ranks); i++) {
    LvId type = 0;
    g_autoptr(LvTrace) trace = trace_levels(n_ranks[i], 500, spike_once, &type);
    g_autoptr(LvView) view = lv_view_new(trace);
    view->heat_map = trace->types[type].name;
    lv_view_set_mark(view, 1, LV_MARK_FOLDED, i == 2);
    g_auto(Picture) picture = picture_paint(trace, view, WIDTH, HEIGHT, 1);
    const int spike = (int)lv_layout_x_of(picture.layout, SPIKE);
    g_assert_cmpint(count_pixels(&picture, spike, lv_heat_color(1)), >, 0);
    g_assert_cmpint(count_pixels(&picture, spike + 2, lv_heat_color(1)), ==, 0);
    g_assert_cmpint(count_pixels(&picture, spike + 2, lv_heat_color(64 / 255.0)), >, 50);
    g_assert_cmpint(count_pixels(&picture, spike, WORK_COLOR), ==, 0);
    if (i == 0)
      g_assert_cmphex(pixel_in_row(&picture, 2, SPIKE, 0.5), ==, picture.layout->inks->lane);
  }
}

static void test_names(void) {
  static const char *const cases[][2] = {
      {"A2rocm_smi:::busy_percent:device=0", "…busy_percent:device=0"},
      {"A2rocm_smi:::energy_count:device=0", "…energy_count:device=0"},
      {"Mean number of memory reads per second", "…reads per second"},
      {"Mean number of memory writes per second", "…writes per second"},
      {"the_first_component:::power", "the_first_component:::power"},
      {"the_first_component:::clock", "…clock"},
      {"the_second_component:::power", "the_second_component:::power"},
      {"the_second_component:::heat", "…heat"},
      {"PAPI_TOT_INS", "PAPI_TOT_INS"},
  };
  Sketch sketch = sketch_begin();
  LvId types[G_N_ELEMENTS(cases)];
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    types[i] = sketch_type(&sketch, LV_KIND_COUNTER, cases[i][0]);
  g_autoptr(LvTrace) trace = sketch_finish(&sketch);
  g_auto(GStrv) labels = lv_counter_names_shorten(trace);
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    g_assert_cmpstr(labels[types[i]], ==, cases[i][1]);
}

static void test_events_can_be_left_out(void) {
  Sketch sketch = sketch_begin();
  const LvId rank = sketch_container(&sketch, LV_ROOT, "rank");
  const LvId type = sketch_type(&sketch, LV_KIND_EVENT, "Signal");
  sketch_call(&sketch, rank, sketch_value(&sketch, sketch.state_type, "work", WORK_COLOR), 0, 100);
  lv_writer_event(sketch.writer, lv_writer_track(sketch.writer, rank, type), 20,
                  sketch_value(&sketch, type, "alarm", LV_RGB(0xff0000)), LV_NO_ATTRIBUTES);
  g_autoptr(LvTrace) trace = sketch_finish(&sketch);
  g_autoptr(LvView) view = lv_view_new(trace);
  for (int is_left_out = 0; is_left_out < 2; is_left_out++) {
    lv_view_set_type_mark(view, trace, type, LV_TYPE_LEFT_OUT, is_left_out);
    g_auto(Picture) picture = picture_paint(trace, view, WIDTH, HEIGHT, 1);
    g_assert_cmphex(pixel_in_row(&picture, 0, 20, 0.02), ==,
                    is_left_out ? WORK_COLOR : LV_RGB(0xff0000));
    g_autoptr(GArray) legend = lv_legend_new(picture.layout);
    g_assert_cmpuint(legend->len, ==, is_left_out ? 1 : 2);
    g_assert_cmpstr(g_array_index(legend, LvLegendEntry, legend->len - 1).name, ==,
                    is_left_out ? "work" : "alarm");
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/graph/garbage", test_garbage_is_clipped_and_marked);
  g_test_add_func("/graph/rate-of-garbage", test_rate_of_garbage);
  g_test_add_func("/graph/other-reading", test_other_reading_against_steps);
  g_test_add_func("/heat-map/spike", test_heat_map_keeps_a_spike);
  g_test_add_func("/counters/names", test_names);
  g_test_add_func("/events/left-out", test_events_can_be_left_out);
  return g_test_run();
}
