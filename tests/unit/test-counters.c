/* Counters of every mode, and their summaries, against brute force. */
#include "fixture.h"

#include <math.h>

#include "model/counter-track.h"

#define N_SAMPLES 5000
#define N_CELLS 7
/* Beyond 2^53, where a double would lose the differences. */
#define LARGE_TOTAL ((int64_t)1 << 60)

typedef struct {
  LvTime time;
  int64_t number;
  bool is_present;
} Sample;

static bool step_by_definition(LvCounterMode mode, Sample before, Sample after, double *value) {
  const double seconds = (double)(after.time - before.time) / 1e9;
  const double values[] = {[LV_COUNTER_LEVEL] = (double)before.number,
                           [LV_COUNTER_LEVEL_BEFORE] = (double)after.number,
                           [LV_COUNTER_TOTAL] = (double)(after.number - before.number) / seconds,
                           [LV_COUNTER_DELTA] = (double)after.number / seconds,
                           [LV_COUNTER_DELTA_AFTER] = (double)before.number / seconds};
  *value = 0.5 * values[mode];
  if (mode == LV_COUNTER_TOTAL)
    return before.is_present && after.is_present;
  return mode == LV_COUNTER_LEVEL || mode == LV_COUNTER_DELTA_AFTER ? before.is_present
                                                                    : after.is_present;
}

static void check_cell(LvCounterMode mode, const Sample *samples, LvTime from, LvTime to,
                       LvCounterRange found) {
  LvCounterRange right = {INFINITY, -INFINITY, 0, 0};
  for (int i = 0; i + 1 < N_SAMPLES; i++) {
    const LvTime ticks = MIN(samples[i + 1].time, to) - MAX(samples[i].time, from);
    double value = 0;
    if (ticks > 0 && step_by_definition(mode, samples[i], samples[i + 1], &value))
      right = (LvCounterRange){fmin(right.least, value), fmax(right.most, value),
                               right.integral + value * (double)ticks, right.covered + ticks};
  }
  g_assert_cmpint(found.covered, ==, right.covered);
  if (right.covered == 0)
    return;
  g_assert_cmpfloat_with_epsilon(found.least, right.least, 1e-12 * right.least);
  g_assert_cmpfloat_with_epsilon(found.most, right.most, 1e-12 * right.most);
  g_assert_cmpfloat_with_epsilon(found.integral, right.integral, 1e-9 * right.integral);
}

static void test_sweep(const void *data) {
  const LvCounterMode mode = GPOINTER_TO_UINT(data);
  g_autoptr(GRand) random = g_rand_new_with_seed(mode);
  Fixture fixture = fixture_new();
  const LvType type = {
      .kind = LV_KIND_COUNTER, .number = LV_NUMBER_SIGNED, .mode = mode, .scale = 0.5};
  LvTrackWriter *track = fixture_add_track(&fixture, fixture_add_type(&fixture, type));
  g_autofree Sample *samples = g_new(Sample, N_SAMPLES);
  Sample sample = {0, LARGE_TOTAL, false};
  for (int i = 0; i < N_SAMPLES; i++) {
    /* The counter under test joins a track that has begun, as with rotating sets. */
    if (i == 100)
      g_assert_cmpuint(
          lv_writer_add_member(fixture.writer, track, fixture_add_type(&fixture, type)), ==, 1);
    sample.time += fixture_random(random, 0, 100);
    sample.number =
        fixture_random(random, 1, 1000) + (mode == LV_COUNTER_TOTAL ? sample.number : 0);
    sample.is_present = i >= 100 && g_rand_int_range(random, 0, 10) > 0;
    samples[i] = sample;
    const LvNumber numbers[] = {{.integer = i}, {.integer = sample.number}};
    lv_writer_sample(fixture.writer, track, sample.time, sample.is_present ? 3 : 1, numbers);
  }
  g_autoptr(LvTrace) trace = fixture_finish(&fixture);
  LvCounterTrack counter;
  lv_counter_track_init(&counter, trace, &trace->tracks[1], lv_counter_natural_reading(&type));

  for (int round = 0; round < 40; round++) {
    LvTime edges[N_CELLS + 1] = {fixture_random(random, -100, sample.time / 2)};
    for (int i = 1; i <= N_CELLS; i++)
      edges[i] = edges[i - 1] + fixture_random(random, 0, 1 << round % 18);
    LvCounterRange cells[N_CELLS];
    lv_counter_track_sweep(&counter, edges, N_CELLS, cells);
    for (int i = 0; i < N_CELLS; i++)
      check_cell(mode, samples, edges[i], edges[i + 1], cells[i]);
  }
}

static void test_unsorted_additions(void) {
  Fixture fixture = fixture_new();
  LvTrackWriter *track =
      fixture_add_track(&fixture, fixture_add_type(&fixture, (LvType){.kind = LV_KIND_COUNTER}));
  lv_writer_set_level(fixture.writer, track, 10, 1);
  lv_writer_add_level(fixture.writer, track, 30, 2);
  lv_writer_add_level(fixture.writer, track, 30, 2);
  lv_writer_set_level(fixture.writer, track, 20, 100);
  lv_writer_cover(fixture.writer, 40);
  g_autoptr(LvTrace) trace = fixture_finish(&fixture);
  LvCounterTrack counter;
  lv_counter_track_init(&counter, trace, trace->tracks, LV_READING_LEVEL);
  LvCounterRange cells[4];
  lv_counter_track_sweep(&counter, (const LvTime[]){0, 10, 20, 30, 40}, 4, cells);
  g_assert_cmpint(cells[0].covered, ==, 0);
  g_assert_cmpfloat(cells[1].integral, ==, 10);
  g_assert_cmpfloat(cells[2].integral, ==, 1000);
  g_assert_cmpfloat(cells[3].integral, ==, 1040);
  g_assert_cmpuint(trace->info.n_samples, ==, 4);
}

int main(int argc, char **argv) {
  static const char *const modes[] = {"level", "level-before", "total", "delta", "delta-after"};
  g_test_init(&argc, &argv, NULL);
  for (guint mode = 0; mode < G_N_ELEMENTS(modes); mode++) {
    g_autofree char *name = g_strconcat("/counters/sweep/", modes[mode], NULL);
    g_test_add_data_func(name, GUINT_TO_POINTER(mode), test_sweep);
  }
  g_test_add_func("/counters/unsorted-additions", test_unsorted_additions);
  return g_test_run();
}
