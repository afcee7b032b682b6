/* The recurrence against every tiling of small random cases, scored from the definitions. */
#include <math.h>

#include "analysis/overview/partition.h"

#define MAX_ROWS 5
#define MAX_SLICES 4
#define N_CLASSES 3
#define N_CASES 150

/* Each leaf is one row. */
typedef struct {
  LvRowNode nodes[2 * MAX_ROWS - 1];
  LvRowTree tree;
  uint32_t n_slices;
  double shares[MAX_ROWS * MAX_SLICES * N_CLASSES];
  double p;
} Case;

/* A tiling of some cells, each of which has a bit. */
typedef struct {
  uint32_t cells;
  double score;
} Tiling;

static void make_tree(Case *c, GRand *random, uint32_t n_rows) {
  uint32_t tops[MAX_ROWS];
  for (uint32_t row = 0; row < n_rows; row++) {
    c->nodes[row] = (LvRowNode){{LV_NONE, LV_NONE}, .first_leaf = row, .n_leaves = 1, .n_rows = 1};
    tops[row] = row;
  }
  c->tree = (LvRowTree){.nodes = c->nodes, .n_nodes = n_rows, .n_leaves = n_rows};
  for (uint32_t n_tops = n_rows; n_tops > 1; n_tops--) {
    const uint32_t i = g_rand_int_range(random, 0, (int)n_tops - 1);
    const LvRowNode *left = &c->nodes[tops[i]];
    const LvRowNode *right = &c->nodes[tops[i + 1]];
    const uint32_t size = left->n_rows + right->n_rows;
    c->nodes[c->tree.n_nodes] = (LvRowNode){
        {tops[i], tops[i + 1]}, .first_leaf = left->first_leaf, .n_leaves = size, .n_rows = size};
    tops[i] = c->tree.n_nodes++;
    memmove(&tops[i + 1], &tops[i + 2], (n_tops - i - 2) * sizeof *tops);
  }
}

static void make_case(Case *c, GRand *random) {
  make_tree(c, random, g_rand_int_range(random, 2, MAX_ROWS + 1));
  c->nodes[c->tree.n_nodes - 1].is_mixed = g_rand_int_range(random, 0, 5) == 0;
  c->n_slices = g_rand_int_range(random, 1, MAX_SLICES + 1);
  c->p = pow(g_rand_double(random), 2) / 2;
  for (size_t cell = 0; cell < (size_t)c->tree.n_leaves * c->n_slices; cell++) {
    double *shares = c->shares + cell * N_CLASSES;
    shares[0] = g_rand_boolean(random) ? 0 : g_rand_double(random);
    shares[1] = g_rand_boolean(random) ? 0 : (1 - shares[0]) * g_rand_double(random);
    shares[2] = 1 - shares[0] - shares[1];
  }
}

static Tiling score_tile(const Case *c, LvTile tile) {
  const LvRowNode *node = &c->nodes[tile.node];
  Tiling tiling = {0, node->is_mixed ? -INFINITY : 0};
  for (uint32_t row = node->first_leaf; row < node->first_leaf + node->n_rows; row++)
    for (uint32_t slice = tile.first; slice < tile.end; slice++)
      tiling.cells |= 1U << (row * c->n_slices + slice);
  const double n_cells = __builtin_popcount(tiling.cells);
  for (int state = 0; state < N_CLASSES; state++) {
    double sum = 0;
    double own = 0;
    for (uint32_t rest = tiling.cells; rest != 0; rest &= rest - 1) {
      const double share = c->shares[__builtin_ctz(rest) * N_CLASSES + state];
      sum += share;
      own += share > 0 ? share * log2(share) : 0;
    }
    const double gain = sum > 0 ? sum * log2(sum) - own : 0;
    tiling.score += c->p * gain - (1 - c->p) * (sum * log2(n_cells) - gain);
  }
  return tiling;
}

static double search_all(const Case *c, uint32_t all_cells) {
  g_autoptr(GArray) tiles = g_array_new(FALSE, FALSE, sizeof(Tiling));
  for (uint32_t node = 0; node < c->tree.n_nodes; node++)
    for (uint16_t first = 0; first < c->n_slices; first++)
      for (uint16_t end = first + 1; end <= c->n_slices; end++)
        g_array_append_vals(tiles, (Tiling[]){score_tile(c, (LvTile){node, first, end})}, 1);

  double best = -INFINITY;
  g_autoptr(GArray) pending = g_array_new(FALSE, TRUE, sizeof(Tiling));
  for (g_array_set_size(pending, 1); pending->len > 0;) {
    const Tiling tiling = g_array_index(pending, Tiling, pending->len - 1);
    g_array_set_size(pending, pending->len - 1);
    best = tiling.cells == all_cells ? fmax(best, tiling.score) : best;
    const uint32_t first_free = ~tiling.cells & (tiling.cells + 1);
    for (guint i = 0; i < tiles->len; i++) {
      const Tiling tile = g_array_index(tiles, Tiling, i);
      if ((tile.cells & first_free) != 0 && (tile.cells & tiling.cells) == 0)
        g_array_append_vals(pending,
                            &(Tiling){tiling.cells | tile.cells, tiling.score + tile.score}, 1);
    }
  }
  return best;
}

static void test_exhaustive(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(11);
  for (int i = 0; i < N_CASES; i++) {
    Case c = {0};
    make_case(&c, random);
    g_autoptr(LvPartitioner) partitioner =
        lv_partitioner_new(&c.tree, c.n_slices, N_CLASSES, c.shares);
    g_autoptr(GArray) tiles = lv_partitioner_solve(partitioner, c.p);
    Tiling found = {0};
    for (guint tile = 0; tile < tiles->len; tile++) {
      const Tiling part = score_tile(&c, g_array_index(tiles, LvTile, tile));
      g_assert_cmpuint(found.cells & part.cells, ==, 0);
      found = (Tiling){found.cells | part.cells, found.score + part.score};
    }
    g_assert_cmpuint(found.cells, ==, (1U << c.tree.n_leaves * c.n_slices) - 1);
    g_assert_cmpfloat_with_epsilon(found.score, search_all(&c, found.cells), 1e-10);
  }
}

/* Beyond what can be searched: phases of pure states are found wherever they part. */
static void test_every_cut(void) {
  LvRowNode row = {{LV_NONE, LV_NONE}, .n_leaves = 1, .n_rows = 1};
  const LvRowTree tree = {.nodes = &row, .n_nodes = 1, .n_leaves = 1};
  for (uint32_t odd = 1; odd + 1 < LV_MAX_PARTITION_SLICES; odd++) {
    double shares[LV_MAX_PARTITION_SLICES * 2] = {0};
    for (uint32_t slice = 0; slice < LV_MAX_PARTITION_SLICES; slice++)
      shares[2 * slice + (slice == odd)] = 1;
    g_autoptr(LvPartitioner) partitioner =
        lv_partitioner_new(&tree, LV_MAX_PARTITION_SLICES, 2, shares);
    g_autoptr(GArray) tiles = lv_partitioner_solve(partitioner, 0.05);
    g_assert_cmpuint(tiles->len, ==, 3);
    g_assert_cmpuint(g_array_index(tiles, LvTile, 1).first, ==, odd);
    g_assert_cmpuint(g_array_index(tiles, LvTile, 1).end, ==, odd + 1);
  }
}

static void test_ties_stay_whole(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(11);
  Case c = {0};
  make_tree(&c, random, MAX_ROWS);
  for (size_t i = 0; i < G_N_ELEMENTS(c.shares); i++)
    c.shares[i] = (double[]){0.1, 0.2, 0.7}[i % N_CLASSES];
  g_autoptr(LvPartitioner) partitioner =
      lv_partitioner_new(&c.tree, MAX_SLICES, N_CLASSES, c.shares);
  g_autoptr(GArray) tiles = lv_partitioner_solve(partitioner, 0);
  g_assert_cmpuint(tiles->len, ==, 1);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/partition/exhaustive", test_exhaustive);
  g_test_add_func("/partition/every-cut", test_every_cut);
  g_test_add_func("/partition/ties-stay-whole", test_ties_stay_whole);
  return g_test_run();
}
