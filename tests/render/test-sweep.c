/* The sweep against a count of every transition. */
#include <math.h>

#include "analysis/state-sweep.h"
#include "render/spotlight.h"
#include "sketch.h"

typedef struct {
  uint32_t n_values;
  uint32_t n_steps;
  LvTime start;
  int32_t longest;    /* step */
  uint32_t rare_step; /* unless 0, only one step in this many may take any but the first 3 values */
} Shape;

/* Nested calls, gaps, ties, bursts and long pauses. */
static LvTrace *random_trace(GRand *random, const Shape *shape) {
  Sketch sketch = sketch_begin();
  g_autofree LvId *values = g_new(LvId, shape->n_values);
  for (uint32_t i = 0; i < shape->n_values; i++) {
    g_autofree char *name = g_strdup_printf("f%u", i);
    values[i] = sketch_value(&sketch, sketch.state_type, name, 0);
  }
  LvTrackWriter *track =
      lv_writer_track(sketch.writer, sketch_container(&sketch, LV_ROOT, "p"), sketch.state_type);
  LvTime time = shape->start;
  int depth = 0;
  for (uint32_t i = 0; i < shape->n_steps; i++) {
    time +=
        g_rand_int_range(random, 0, 4) == 0 ? 0 : g_rand_int_range(random, 1, shape->longest + 1);
    time += g_rand_int_range(random, 0, 5000) == 0 ? (LvTime)shape->longest * 2000 : 0;
    const bool pushes = depth == 0 || (depth < 2 && g_rand_boolean(random));
    const uint32_t n_values = shape->rare_step && i % shape->rare_step ? 3 : shape->n_values;
    if (pushes)
      lv_writer_push(sketch.writer, track, time,
                     values[g_rand_int_range(random, 0, (int32_t)n_values)], 0);
    else
      lv_writer_pop(sketch.writer, track, time, 0);
    depth += pushes ? 1 : -1;
  }
  lv_writer_cover(sketch.writer, time + 10);
  return sketch_finish(&sketch);
}

static double *count_shares(const LvStateTrack *states, const LvCells *cells, const uint32_t *keys,
                            uint32_t n_keys) {
  double *shares = g_new0(double, (size_t)cells->n_cells *n_keys);
  uint32_t first_cell = 0;
  for (uint64_t row = 0; row + 1 < states->series.n_rows; row++) {
    const LvTime from = lv_series_get(&states->series, row, LV_STATE_TIME) - cells->origin;
    const LvTime to = lv_series_get(&states->series, row + 1, LV_STATE_TIME) - cells->origin;
    const double begin = ldexp((double)from, cells->shift);
    const double end = ldexp((double)to, cells->shift);
    const uint32_t key = keys[lv_state_track_path(states, row)];
    while (first_cell < cells->n_cells && (double)cells->edges[first_cell + 1] <= begin)
      first_cell++;
    for (uint32_t i = first_cell; key != 0 && i < cells->n_cells && (double)cells->edges[i] < end;
         i++)
      shares[(size_t)i * n_keys + key] +=
          (fmin(end, (double)cells->edges[i + 1]) - fmax(begin, (double)cells->edges[i])) /
          (double)(cells->edges[i + 1] - cells->edges[i]);
  }
  return shares;
}

/* Takes the swept shares off the expected ones. */
static void subtract(double *shares, LvSwept swept, uint32_t n_cells, uint32_t n_keys) {
  LvCellRun before = {0};
  for (uint32_t i = 0; i < swept.n_runs; before = swept.runs[i++]) {
    g_assert_cmpuint(swept.runs[i].end_cell, >, before.end_cell);
    for (uint32_t part = before.end_part; part < swept.runs[i].end_part; part++) {
      g_assert_true(part == before.end_part || swept.parts[part].key > swept.parts[part - 1].key);
      for (uint32_t cell = before.end_cell; cell < swept.runs[i].end_cell; cell++)
        shares[(size_t)cell * n_keys + swept.parts[part].key] -= swept.parts[part].share;
    }
  }
  g_assert_cmpuint(before.end_cell, ==, n_cells);
}

static void test_shape(const void *data) {
  const Shape *shape = data;
  g_autoptr(GRand) random = g_rand_new_with_seed(shape->n_steps + shape->n_values);
  g_autoptr(LvTrace) trace = random_trace(random, shape);
  LvStateTrack states;
  lv_state_track_init(&states, trace, &trace->tracks[0]);
  const uint32_t n_keys = trace->n_values + 1;
  g_autofree uint32_t *keys = g_new0(uint32_t, trace->n_paths);
  for (LvId path = 1; path < trace->n_paths; path++)
    keys[path] = trace->paths[path].value + 1;

  g_autoptr(LvSweep) sweep = lv_sweep_new(keys, n_keys);
  const double extent = (double)(trace->info.end - trace->info.start);
  for (int round = 0; round < 120; round++) {
    const double zoom = g_rand_double(random);
    const LvTime length = (LvTime)pow(1.5 * extent, 1 - zoom * zoom * zoom);
    const LvTime from =
        trace->info.start + (LvTime)(g_rand_double(random) * extent) - length * (round % 3) / 2;
    const uint32_t n_cells = (uint32_t)pow(300, g_rand_double(random));
    g_autofree int64_t *edges = g_new(int64_t, n_cells + 1);
    const LvCells cells = lv_cells_divide(from, from + length, n_cells, edges);
    g_autofree double *shares = count_shares(&states, &cells, keys, n_keys);
    subtract(shares, lv_sweep_track(sweep, &states, &cells), n_cells, n_keys);
    for (size_t i = 0; i < (size_t)n_cells * n_keys; i++)
      g_assert_cmpfloat_with_epsilon(shares[i], 0, 1e-6);
  }
}

static GArray *add_up_lit_block(const LvStateTrack *states, uint64_t block, uint64_t inside) {
  const LvId n_paths = states->trace->n_paths;
  GArray *ticks = g_array_new(FALSE, TRUE, sizeof(LvTime));
  g_array_set_size(ticks, 2 * n_paths);
  for (uint64_t row = block << LV_BLOCK_SHIFT; row < (block + 1) << LV_BLOCK_SHIFT; row++) {
    const LvId path = lv_state_track_path(states, row) + (inside >> row % 64 & 1) * n_paths;
    g_array_index(ticks, LvTime, path) += lv_series_get(&states->series, row + 1, LV_STATE_TIME) -
                                          lv_series_get(&states->series, row, LV_STATE_TIME);
  }
  return ticks;
}

/* A search makes each block's own shares from the running ones. */
static void test_lit_shares(const void *shape) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(LvTrace) trace = random_trace(random, shape);
  g_autoptr(LvQuery) query = lv_query_new(trace, "f >20us", NULL);
  LvSpotlight *spotlight = lv_spotlight_new(query);
  const LvLitTrack *lit = lv_spotlight_track(spotlight, &trace->tracks[0], LV_ANY_DEPTH);
  g_assert_nonnull(lit->inside);
  LvStateTrack states;
  lv_state_track_init(&states, trace, &trace->tracks[0]);
  g_assert_cmpuint(states.nodes[1].n_running, !=, LV_NOT_KEPT);
  lv_lit_track_apply(lit, &states);
  for (uint64_t block = 0; block + 1 < states.series.n_blocks; block++) {
    const LvStateNode *node = &states.nodes[block];
    g_assert_cmpuint(node->n_running, ==, LV_NOT_KEPT);
    g_assert_cmpuint(node->n_shares, !=, LV_NOT_KEPT);
    g_autoptr(GArray) ticks = add_up_lit_block(&states, block, lit->inside[block]);
    for (uint32_t i = node->first_share; i < node->first_share + node->n_shares; i++) {
      g_assert_cmpint(states.shares[i].ticks, >, 0);
      g_array_index(ticks, LvTime, states.shares[i].path) -= states.shares[i].ticks;
    }
    for (guint path = LV_EMPTY_PATH + 1; path < ticks->len; path++)
      g_assert_cmpint(g_array_index(ticks, LvTime, path), ==, 0);
  }
  lv_spotlight_free(spotlight);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_data_func("/sweep/one-block", &(Shape){3, 40, 0, 1000, 0}, test_shape);
  g_test_add_data_func("/sweep/full-blocks", &(Shape){3, 1024, -5000, 50, 0}, test_shape);
  g_test_add_data_func("/sweep/summaries", &(Shape){3, 60000, 0, 1000, 0}, test_shape);
  g_test_add_data_func("/sweep/coarse-clock", &(Shape){2, 30000, 0, 1, 0}, test_shape);
  g_test_add_data_func("/sweep/some-summaries", &(Shape){12, 40000, 0, 100, 0}, test_shape);
  g_test_add_data_func("/sweep/dozens-of-names", &(Shape){40, 40000, 0, 100, 0}, test_shape);
  g_test_add_data_func("/sweep/many-names", &(Shape){500, 40000, 0, 100, 0}, test_shape);
  g_test_add_data_func("/sweep/epoch", &(Shape){4, 20000, INT64_C(1700000000000000000), 100000, 0},
                       test_shape);
  g_test_add_data_func("/sweep/running-shares", &(Shape){3, 280000, 0, 1000, 0}, test_shape);
  const Shape outgrown = {30, 280000, 0, 1000, 4001};
  g_test_add_data_func("/sweep/outgrown-running-shares", &outgrown, test_shape);
  g_test_add_data_func("/sweep/lit-running-shares", &outgrown, test_lit_shares);
  return g_test_run();
}
