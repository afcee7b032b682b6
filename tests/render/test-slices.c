/* Slices and their sums against the calls themselves, on random traces and ranges. */
#include "analysis/overview/slice-sums.h"
#include "sketch.h"

#define N_ROWS 3
#define N_RANGES 25

typedef struct {
  LvTime from;
  LvTime to;
  uint32_t row;
  LvId value;
} Call;

typedef struct {
  int n_names;
  int n_calls; /* of the busiest row */
} Shape;

static LvTrace *make_trace(const Shape *shape, GRand *random, GArray *calls) {
  Sketch sketch = sketch_begin();
  g_autofree LvId *values = g_new(LvId, shape->n_names);
  for (int i = 0; i < shape->n_names; i++) {
    g_autofree char *name = g_strdup_printf("state_%d", i);
    values[i] = sketch_value(&sketch, sketch.state_type, name, 0);
  }
  for (uint32_t row = 0; row < N_ROWS; row++) {
    const LvId container = sketch_container(&sketch, LV_ROOT, "rank");
    const int sparseness = 1 << (5 * row);
    LvTime time = 0;
    for (int i = 0; i < MAX(shape->n_calls / sparseness, 1); i++) {
      time += g_rand_boolean(random) ? 0 : g_rand_int_range(random, 0, 9 * sparseness);
      const Call call = {time, time + g_rand_int_range(random, 0, 40 * sparseness), row,
                         values[g_rand_int_range(random, 0, shape->n_names)]};
      sketch_call(&sketch, container, call.value, call.from, call.to);
      g_array_append_val(calls, call);
      time = call.to;
    }
  }
  return sketch_finish(&sketch);
}

static void check_slice(const LvSlices *slices, const LvSliceSums *sums, const GArray *calls,
                        const uint32_t *group_of_row, uint32_t group, uint32_t slice) {
  g_autofree LvTime *expected = g_new0(LvTime, slices->trace->n_values);
  size_t n_expected = 0;
  for (guint i = 0; i < calls->len; i++) {
    const Call *call = &g_array_index(calls, Call, i);
    const LvTime ticks =
        MIN(call->to, slices->edges[slice + 1]) - MAX(call->from, slices->edges[slice]);
    if (ticks > 0 && group_of_row[call->row] == group) {
      n_expected += expected[call->value] == 0;
      expected[call->value] += ticks;
    }
  }
  size_t n_times = 0;
  const LvStateTime *times = lv_slice_sums_get(sums, group, slice, &n_times);
  g_assert_cmpuint(n_times, ==, n_expected);
  for (size_t i = 0; i < n_times; i++)
    g_assert_cmpint(times[i].ticks, ==, expected[lv_slices_value(slices, times[i].state)]);
}

static void test_sums(const void *data) {
  g_autoptr(GRand) random = g_rand_new_with_seed(7);
  g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(Call));
  g_autoptr(LvTrace) trace = make_trace(data, random, calls);
  const uint32_t group_of_row[N_ROWS] = {1, 0, 1};
  for (int i = 0; i < N_RANGES; i++) {
    LvScope scope = lv_scope_whole(trace);
    scope.from = g_rand_int_range(random, -50, (int)trace->info.end / 2);
    scope.to = scope.from + 1 + (g_rand_int_range(random, 0, (int)trace->info.end) >> i % 3 * 7);
    const uint32_t n_slices = g_rand_int_range(random, 1, 70);
    g_autoptr(LvSlices) slices = lv_slices_new(trace, &scope, n_slices, LV_SLICES_BY_STATE);
    g_assert_cmpuint(slices->n_rows, ==, N_ROWS);
    g_assert_cmpuint(slices->n_slices, ==, MIN(n_slices, scope.to - scope.from));
    g_assert_cmpint(slices->edges[slices->n_slices], ==, scope.to);
    g_autoptr(LvSliceSums) sums = lv_slice_sums_new(slices, group_of_row, 2, NULL, NULL);
    for (uint32_t cell = 0; cell < 2 * slices->n_slices; cell++)
      check_slice(slices, sums, calls, group_of_row, cell % 2, cell / 2);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_data_func("/slices/few-calls", &(Shape){4, 100}, test_sums);
  g_test_add_data_func("/slices/few-names", &(Shape){4, 40000}, test_sums);
  g_test_add_data_func("/slices/some-names", &(Shape){25, 40000}, test_sums);
  g_test_add_data_func("/slices/many-names", &(Shape){20000, 40000}, test_sums);
  return g_test_run();
}
