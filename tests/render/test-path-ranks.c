/* The ranks of names and paths, and the numbers of pairs, against plain comparing. */
#include "analysis/numbering.h"
#include "analysis/path-ranks.h"
#include "sketch.h"

#define N_STEPS 6000
#define N_CHECKS 50000

/* The names share beginnings of any length, and some are defined more than once. */
static LvTrace *make_trace(GRand *random, int n_names, double share_of_pushes) {
  Sketch sketch = sketch_begin();
  const LvId container = sketch_container(&sketch, LV_ROOT, "thread");
  const LvId types[] = {sketch.state_type, sketch_type(&sketch, LV_KIND_STATE, "Other")};
  for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
    g_autofree LvId *values = g_new(LvId, n_names);
    for (int k = 0; k < n_names; k++) {
      g_autofree char *name =
          g_strdup_printf("%.*s%s%d", 7 * g_rand_int_range(random, 0, 4),
                          "a_namespace::a_class::", g_rand_boolean(random) ? "é" : "",
                          g_rand_int_range(random, 0, n_names));
      values[k] = sketch_value(&sketch, types[i], name, 0);
    }
    LvTrackWriter *track = lv_writer_track(sketch.writer, container, types[i]);
    for (int time = 0, depth = 0; time < N_STEPS; time++) {
      const bool pushes = depth == 0 || g_rand_double(random) < share_of_pushes;
      if (pushes)
        lv_writer_push(sketch.writer, track, time, values[g_rand_int_range(random, 0, n_names)],
                       LV_NO_ATTRIBUTES);
      else
        lv_writer_pop(sketch.writer, track, time, LV_NO_ATTRIBUTES);
      depth += pushes ? 1 : -1;
    }
  }
  return sketch_finish(&sketch);
}

static int compare_names(const LvTrace *trace, LvId a, LvId b) {
  return strcmp(lv_trace_string(trace, a), lv_trace_string(trace, b));
}

static int compare_paths(const LvTrace *trace, LvId a, LvId b) {
  for (; a != LV_EMPTY_PATH && b != LV_EMPTY_PATH;
       a = trace->paths[a].parent, b = trace->paths[b].parent) {
    const LvValue *first = &trace->values[trace->paths[a].value];
    const LvValue *second = &trace->values[trace->paths[b].value];
    const int order = compare_names(trace, first->name, second->name)
                          ?: compare_names(trace, trace->types[first->type].name,
                                           trace->types[second->type].name);
    if (order != 0)
      return order;
  }
  return LV_COMPARE(trace->paths[a].depth, trace->paths[b].depth);
}

static void check_ranks(GRand *random, const LvTrace *trace) {
  const uint32_t *names = lv_name_ranks_get(trace);
  const uint32_t *paths = lv_path_ranks_get(trace);
  for (int i = 0; i < N_CHECKS / 10; i++) {
    LvId a = trace->values[g_rand_int_range(random, 0, (int)trace->n_values)].name;
    LvId b = trace->values[g_rand_int_range(random, 0, (int)trace->n_values)].name;
    int order = compare_names(trace, a, b);
    g_assert_cmpint(LV_COMPARE(names[a], names[b]), ==, LV_COMPARE(order, 0));
    a = g_rand_int_range(random, 0, (int)trace->n_paths);
    b = g_rand_int_range(random, 0, (int)trace->n_paths);
    order = compare_paths(trace, a, b);
    g_assert_cmpint(LV_COMPARE(paths[a], paths[b]), ==, LV_COMPARE(order, 0));
  }
}

static void test_ranks(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int n_names = 1; n_names < 3000; n_names *= 3) {
    g_autoptr(LvTrace) shallow = make_trace(random, n_names, 0.3);
    check_ranks(random, shallow);
    g_autoptr(LvTrace) deep = make_trace(random, n_names, 0.6);
    check_ranks(random, deep);
  }
}

static void test_numbering(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(LvNumbering) numbering = lv_numbering_new();
  static uint32_t numbers[200][200]; /* plus 1 */
  uint32_t count = 1;
  g_assert_cmpuint(lv_numbering_text(numbering, "text"), ==, 0);
  for (int i = 0; i < N_CHECKS; i++) {
    const uint32_t a = g_rand_int_range(random, 0, G_N_ELEMENTS(numbers));
    const uint32_t b = g_rand_int_range(random, 0, G_N_ELEMENTS(numbers));
    numbers[a][b] = numbers[a][b] ?: ++count;
    g_assert_cmpuint(lv_numbering_pair(numbering, a - 1, b), ==, numbers[a][b] - 1);
  }
  g_assert_cmpuint(lv_numbering_text(numbering, "text"), ==, 0);
  g_assert_cmpuint(lv_numbering_count(numbering), ==, count);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/path-ranks/ranks", test_ranks);
  g_test_add_func("/path-ranks/numbering", test_numbering);
  return g_test_run();
}
