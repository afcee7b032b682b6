/* State tracks and their summaries against a plain list of calls. */
#include "fixture.h"

#include "model/state-totals.h"

typedef struct {
  const char *name;
  unsigned n_steps;
  unsigned n_values;
  unsigned most_depth;
  int64_t longest_step;
} Shape;

typedef struct {
  LvTime time;
  LvStep step;
  LvId value;
} Step;

typedef struct {
  char *path;
  LvTime begin;
  LvTime end;
  int parent; /* an index, or -1 */
  int depth;
  LvId value;
} Call;

static const Shape SHAPES[] = {
    {"one-block", 40, 3, 3, 10},
    {"flat", 30000, 4, 1, 1000},
    {"ties", 20000, 3, 3, 1},
    {"deep", 20000, 1, 300, 50},
    {"many-names", 40000, 20000, 2, 100},
    {"some-names", 70000, 12, 2, 100},
    {"long-steps", 9000, 3, 2, 1LL << 45},
};

static GArray *make_steps(GRand *random, const Shape *shape) {
  GArray *steps = g_array_new(FALSE, FALSE, sizeof(Step));
  LvTime time = -1000;
  for (unsigned i = 0, depth = 0; i < shape->n_steps; i++) {
    time += fixture_random(random, 0, shape->longest_step);
    Step step = {time, LV_STEP_PUSH, (LvId)fixture_random(random, 0, shape->n_values - 1)};
    /* The outermost call lasts long, so that it crosses many summaries. */
    const bool may_pop = depth > 1 || (depth == 1 && g_rand_int_range(random, 0, 3000) == 0);
    if (g_rand_int_range(random, 0, 4000) == 0)
      step.step = g_rand_boolean(random) ? LV_STEP_SET : LV_STEP_RESET;
    else if (depth >= shape->most_depth || (may_pop && g_rand_boolean(random)))
      step.step = LV_STEP_POP;
    depth = step.step == LV_STEP_PUSH  ? depth + 1
            : step.step == LV_STEP_POP ? depth - 1
                                       : step.step == LV_STEP_SET;
    g_array_append_val(steps, step);
  }
  return steps;
}

static void clear_call(void *call) {
  g_free(((Call *)call)->path);
}

static GArray *list_calls(const GArray *steps) {
  GArray *calls = g_array_new(FALSE, FALSE, sizeof(Call));
  g_array_set_clear_func(calls, clear_call);
  const LvTime end = g_array_index(steps, Step, steps->len - 1).time;
  int top = -1;
  for (guint i = 0; i < steps->len; i++) {
    const Step step = g_array_index(steps, Step, i);
    while (top >= 0 && step.step != LV_STEP_PUSH) {
      g_array_index(calls, Call, top).end = step.time;
      top = g_array_index(calls, Call, top).parent;
      if (step.step == LV_STEP_POP)
        break;
    }
    if (step.step == LV_STEP_PUSH || step.step == LV_STEP_SET) {
      const Call above = top >= 0 ? g_array_index(calls, Call, top) : (Call){.depth = -1};
      const Call call = {
          g_strdup_printf("%s%s%u", above.path ?: "", above.path ? "/" : "", step.value),
          step.time,
          end,
          top,
          above.depth + 1,
          step.value};
      top = (int)calls->len;
      g_array_append_val(calls, call);
    }
  }
  return calls;
}

static void write_steps(Fixture *fixture, LvTrackWriter *track, const GArray *steps, guint first,
                        guint end) {
  for (guint i = first; i < end; i++) {
    const Step step = g_array_index(steps, Step, i);
    if (step.step == LV_STEP_PUSH)
      lv_writer_push(fixture->writer, track, step.time, step.value, LV_NO_ATTRIBUTES);
    else if (step.step == LV_STEP_SET)
      lv_writer_set(fixture->writer, track, step.time, step.value, LV_NO_ATTRIBUTES);
    else if (step.step == LV_STEP_POP)
      lv_writer_pop(fixture->writer, track, step.time, LV_NO_ATTRIBUTES);
    else
      lv_writer_reset(fixture->writer, track, step.time);
  }
}

static LvTrackWriter *add_state_track(Fixture *fixture, const Shape *shape) {
  const LvId type = fixture_add_type(fixture, (LvType){.kind = LV_KIND_STATE});
  fixture_add_values(fixture, type, shape->n_values);
  return fixture_add_track(fixture, type);
}

static GHashTable *total_by_brute_force(const GArray *calls, LvTime from, LvTime to,
                                        LvTime trace_end) {
  GHashTable *totals = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
  for (guint i = 0; i < calls->len; i++) {
    const Call *call = &g_array_index(calls, Call, i);
    const LvTime ticks = MIN(call->end, to) - MAX(call->begin, from);
    const bool lies_within = call->begin >= from && (call->begin < to || to >= trace_end);
    if (ticks <= 0 && !lies_within)
      continue;
    LvPathTotal *total = g_hash_table_lookup(totals, call->path);
    if (!total)
      g_hash_table_insert(totals, call->path,
                          total = g_memdup2(&(LvPathTotal){.shortest = INT64_MAX}, sizeof *total));
    total->calls++;
    total->exclusive += ticks;
    total->shortest = MIN(total->shortest, ticks);
    total->longest = MAX(total->longest, ticks);
    if (call->parent >= 0 && ticks > 0) {
      LvPathTotal *parent =
          g_hash_table_lookup(totals, g_array_index(calls, Call, call->parent).path);
      parent->exclusive -= ticks;
    }
  }
  return totals;
}

static void check_range(const LvTrace *trace, LvStateTotals *scratch, const GArray *calls,
                        LvTime from, LvTime to) {
  g_autoptr(GHashTable) expected = total_by_brute_force(calls, from, to, trace->info.end);
  size_t n_totals = 0;
  const LvPathTotal *totals = lv_state_totals_measure(scratch, trace->tracks, from, to, &n_totals);
  g_assert_cmpuint(n_totals, ==, g_hash_table_size(expected));
  for (size_t i = 0; i < n_totals; i++) {
    g_autofree char *path = lv_trace_dup_call_path(trace, totals[i].path);
    const LvPathTotal *right = g_hash_table_lookup(expected, path);
    g_assert_nonnull(right);
    g_assert_cmpuint(totals[i].calls, ==, right->calls);
    g_assert_cmpint(totals[i].exclusive, ==, right->exclusive);
    g_assert_cmpint(totals[i].shortest, ==, right->shortest);
    g_assert_cmpint(totals[i].longest, ==, right->longest);
  }
}

static void check_ranges(GRand *random, const LvTrace *trace, const GArray *steps,
                         const GArray *calls) {
  g_autoptr(LvStateTotals) scratch = lv_state_totals_new(trace);
  g_assert_cmpuint(trace->info.n_states, ==, calls->len);
  check_range(trace, scratch, calls, trace->info.start, trace->info.end);
  check_range(trace, scratch, calls, trace->info.start - 9, trace->info.start - 1);
  check_range(trace, scratch, calls, trace->info.end + 1, trace->info.end + 9);
  for (int i = 0; i < 24; i++) {
    /* On transitions, where the edge cases are, or next to them. */
    const guint first = (guint)fixture_random(random, 0, steps->len - 1);
    const guint last = (guint)fixture_random(random, first, MIN(steps->len - 1, first + (2U << i)));
    const LvTime from = g_array_index(steps, Step, first).time - (i % 3 == 0);
    const LvTime to = g_array_index(steps, Step, last).time + (i % 2 == 0);
    check_range(trace, scratch, calls, from, to);
  }
}

static void test_totals(const void *data) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(GArray) steps = make_steps(random, data);
  g_autoptr(GArray) calls = list_calls(steps);
  Fixture fixture = fixture_new();
  write_steps(&fixture, add_state_track(&fixture, data), steps, 0, steps->len);
  g_autoptr(LvTrace) trace = fixture_finish(&fixture);
  g_assert_cmpuint(trace->n_problems, ==, 0);
  check_ranges(random, trace, steps, calls);
}

static void test_unsorted_steps(const void *data) {
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  g_autoptr(GArray) steps = make_steps(random, data);
  g_autoptr(GArray) calls = list_calls(steps);
  guint middle = steps->len / 2;
  while (g_array_index(steps, Step, middle).time == g_array_index(steps, Step, middle - 1).time)
    middle++;
  Fixture fixture = fixture_new();
  LvTrackWriter *track = add_state_track(&fixture, data);
  write_steps(&fixture, track, steps, middle, steps->len);
  write_steps(&fixture, track, steps, 0, middle);
  g_autoptr(LvTrace) trace = fixture_finish(&fixture);
  g_assert_cmpuint(trace->n_problems, ==, 1);
  g_assert_cmpuint(fixture_count_problems(trace, "unsorted_records"), ==, 1);
  check_ranges(random, trace, steps, calls);
}

static void check_intervals(const Shape *shape, bool is_shuffled) {
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  g_autoptr(GArray) steps = make_steps(random, shape);
  /* Out of order, nothing tells whose child a zero-length state is. */
  for (guint i = 0; i < steps->len && is_shuffled; i++)
    g_array_index(steps, Step, i).time += i;
  const Step last = {g_array_index(steps, Step, steps->len - 1).time + 1, LV_STEP_RESET, 0};
  g_array_append_val(steps, last);
  g_autoptr(GArray) calls = list_calls(steps);

  Fixture fixture = fixture_new();
  LvTrackWriter *track = add_state_track(&fixture, shape);
  const guint stride = is_shuffled ? 1000003 : 1;
  for (guint64 i = 0; i < calls->len; i++) {
    const Call *call = &g_array_index(calls, Call, i * stride % calls->len);
    lv_writer_interval(fixture.writer, track, call->begin, call->end, call->depth, call->value,
                       LV_NO_ATTRIBUTES);
  }
  g_autoptr(LvTrace) trace = fixture_finish(&fixture);
  g_assert_cmpuint(trace->n_problems, ==, 0);
  check_ranges(random, trace, steps, calls);
}

static void test_intervals(const void *data) {
  check_intervals(data, false);
  check_intervals(data, true);
}

static void check_call_is_found(const LvCall *call, void *data) {
  const LvStateTrack *states = data;
  const uint32_t depth = states->trace->paths[call->path].depth;
  const LvCall found = lv_state_track_call(states, (call->begin_row + call->end_row) / 2, depth);
  g_assert_cmpuint(found.path, ==, call->path);
  g_assert_cmpuint(found.begin_row, ==, call->begin_row);
  g_assert_cmpuint(found.end_row, ==, call->end_row);
  g_assert_cmpint(found.begin, ==, call->begin);
  g_assert_cmpint(found.end, ==, call->end);
}

static void test_call_search(const void *data) {
  g_autoptr(GRand) random = g_rand_new_with_seed(4);
  g_autoptr(GArray) steps = make_steps(random, data);
  Fixture fixture = fixture_new();
  write_steps(&fixture, add_state_track(&fixture, data), steps, 0, steps->len);
  g_autoptr(LvTrace) trace = fixture_finish(&fixture);
  LvStateTrack states;
  lv_state_track_init(&states, trace, trace->tracks);
  lv_state_track_foreach_call(&states, check_call_is_found, &states);
}

static void test_moments(void) {
  Fixture fixture = fixture_new();
  LvTrackWriter *track = add_state_track(&fixture, SHAPES);
  LvMoment moments[3];
  for (LvId value = 0; value < 3; value++) {
    lv_writer_push(fixture.writer, track, 5, value, LV_NO_ATTRIBUTES);
    moments[value] = lv_track_writer_moment(track, 5);
    lv_writer_pop(fixture.writer, track, 5, LV_NO_ATTRIBUTES);
  }
  g_autoptr(LvTrace) trace = fixture_finish(&fixture);
  LvStateTrack states;
  lv_state_track_init(&states, trace, trace->tracks);
  for (LvId value = 0; value < 3; value++) {
    uint64_t row = 0;
    g_assert_true(lv_state_track_row_at_moment(&states, moments[value], &row));
    g_assert_cmpuint(trace->paths[lv_state_track_path(&states, row)].value, ==, value);
  }
}

static void test_recursion(void) {
  Fixture fixture = fixture_new();
  LvTrackWriter *track = add_state_track(&fixture, SHAPES);
  const unsigned depth = 100000;
  for (unsigned i = 0; i < depth; i++)
    lv_writer_push(fixture.writer, track, i, i % 3, LV_NO_ATTRIBUTES);
  g_autoptr(LvTrace) trace = fixture_finish(&fixture);
  g_assert_cmpuint(trace->n_paths, ==, depth + 1);
  for (LvId path = 1; path <= depth; path++)
    g_assert_cmpint(trace->paths[path].is_recursive, ==, trace->paths[path].depth > 3);
}

static void test_overlapping_intervals(void) {
  Fixture fixture = fixture_new();
  LvTrackWriter *track = add_state_track(&fixture, SHAPES);
  lv_writer_interval(fixture.writer, track, 0, 80, 0, 0, LV_NO_ATTRIBUTES);
  lv_writer_interval(fixture.writer, track, 20, 40, 0, 1, LV_NO_ATTRIBUTES);
  lv_writer_interval(fixture.writer, track, 70, LV_STILL_OPEN, 0, 2, LV_NO_ATTRIBUTES);
  lv_writer_cover(fixture.writer, 100);
  g_autoptr(LvTrace) trace = fixture_finish(&fixture);
  g_assert_cmpuint(fixture_count_problems(trace, "overlapping_states"), ==, 1);
  g_assert_cmpuint(fixture_count_problems(trace, "crossing_states"), ==, 1);
  g_autoptr(LvStateTotals) scratch = lv_state_totals_new(trace);
  size_t n_totals = 0;
  const LvPathTotal *totals = lv_state_totals_measure(scratch, trace->tracks, 0, 100, &n_totals);
  const LvTime expected[] = {50, 20, 30};
  g_assert_cmpuint(n_totals, ==, 3);
  for (size_t i = 0; i < n_totals; i++)
    g_assert_cmpint(totals[i].exclusive, ==, expected[trace->paths[totals[i].path].value]);
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    GTestDataFunc run;
  } tests[] = {{"totals", test_totals},
               {"unsorted", test_unsorted_steps},
               {"intervals", test_intervals},
               {"call-search", test_call_search}};
  g_test_init(&argc, &argv, NULL);
  for (size_t test = 0; test < G_N_ELEMENTS(tests); test++) {
    for (size_t shape = 0; shape < G_N_ELEMENTS(SHAPES); shape++) {
      g_autofree char *name =
          g_strdup_printf("/states/%s/%s", tests[test].name, SHAPES[shape].name);
      g_test_add_data_func(name, &SHAPES[shape], tests[test].run);
    }
  }
  g_test_add_func("/states/moments", test_moments);
  g_test_add_func("/states/recursion", test_recursion);
  g_test_add_func("/states/overlapping-intervals", test_overlapping_intervals);
  return g_test_run();
}
