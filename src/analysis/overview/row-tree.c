#include "analysis/overview/row-tree.h"

#include <math.h>

#include "analysis/overview/odd-rows.h"
#include "analysis/overview/row-groups.h"
#include "model/vectorised.h"

#define LANES 16
#define MIXED_SET UINT8_MAX

/* A node that has no parent yet. */
typedef struct {
  uint32_t node;
  uint32_t first_row;
  uint32_t n_rows;
  uint8_t set;
} Top;

typedef struct {
  LvRowTree tree;
  Top tops[LV_MAX_ROW_GROUPS];
  uint32_t n_tops;
  /* What joining two tops adds to the squares about the means; infinite across sets. */
  float costs[LV_MAX_ROW_GROUPS][LV_MAX_ROW_GROUPS];
} Joining;

LV_VECTORISED static float squared_distance(const float *a, const float *b, size_t length) {
  float sums[LANES] = {0};
  size_t i = 0;
  for (; i + LANES <= length; i += LANES)
    for (size_t lane = 0; lane < LANES; lane++)
      sums[lane] += (a[i + lane] - b[i + lane]) * (a[i + lane] - b[i + lane]);
  float sum = 0;
  for (; i < length; i++)
    sum += (a[i] - b[i]) * (a[i] - b[i]);
  for (size_t lane = 0; lane < LANES; lane++)
    sum += sums[lane];
  return sum;
}

static void add_leaves(Joining *joining, const LvRowPrints *prints, const LvRowGroups *groups,
                       const uint8_t *sets) {
  Top *tops = joining->tops;
  for (uint32_t row = prints->n_rows; row-- > 0;) {
    const uint32_t group = groups->group_of_row[row];
    tops[group] = (Top){group, row, tops[group].n_rows + 1, sets[row]};
  }
  joining->n_tops = joining->tree.n_nodes = groups->n_groups;
  for (uint32_t a = 0; a < groups->n_groups; a++) {
    joining->tree.nodes[a] =
        (LvRowNode){{LV_NONE, LV_NONE}, .n_leaves = 1, .n_rows = tops[a].n_rows};
    for (uint32_t b = 0; b < a; b++) {
      const float distance =
          squared_distance(groups->centres + a * prints->n_marks,
                           groups->centres + b * prints->n_marks, prints->n_marks);
      const float weight = 1 / (1 / (float)tops[a].n_rows + 1 / (float)tops[b].n_rows);
      joining->costs[a][b] = joining->costs[b][a] =
          tops[a].set == tops[b].set ? weight * distance : INFINITY;
    }
  }
}

/* `b` is below `a`. The new top takes the place of `b`, and the last one that of `a`. */
static void join(Joining *joining, uint32_t a, uint32_t b) {
  Top *tops = joining->tops;
  LvRowNode *nodes = joining->tree.nodes;
  for (uint32_t c = 0; c < joining->n_tops; c++) {
    const float n_a = (float)tops[a].n_rows;
    const float n_b = (float)tops[b].n_rows;
    const float n_c = (float)tops[c].n_rows;
    if (c != a && c != b && isfinite(joining->costs[b][c]))
      joining->costs[b][c] = joining->costs[c][b] =
          ((n_a + n_c) * joining->costs[a][c] + (n_b + n_c) * joining->costs[b][c] -
           n_c * joining->costs[a][b]) /
          (n_a + n_b + n_c);
  }
  const Top left = tops[a].first_row < tops[b].first_row ? tops[a] : tops[b];
  const Top right = tops[a].first_row < tops[b].first_row ? tops[b] : tops[a];
  const uint8_t set = left.set == right.set ? left.set : MIXED_SET;
  tops[b] = (Top){joining->tree.n_nodes++, left.first_row, left.n_rows + right.n_rows, set};
  nodes[tops[b].node] = (LvRowNode){
      .children = {left.node, right.node},
      .n_leaves = nodes[left.node].n_leaves + nodes[right.node].n_leaves,
      .n_rows = tops[b].n_rows,

      .is_mixed = set == MIXED_SET,
  };
  const uint32_t last = --joining->n_tops;
  tops[a] = tops[last];
  for (uint32_t c = 0; c < last; c++)
    joining->costs[a][c] = joining->costs[c][a] = joining->costs[last][c];
}

/* False once only different sets are left. */
static bool join_cheapest(Joining *joining) {
  float least = INFINITY;
  uint32_t pair[2] = {0};
  for (uint32_t a = 1; a < joining->n_tops; a++) {
    for (uint32_t b = 0; b < a; b++) {
      if (G_UNLIKELY(joining->costs[a][b] < least)) {
        least = joining->costs[a][b];
        pair[0] = a;
        pair[1] = b;
      }
    }
  }
  if (isfinite(least))
    join(joining, pair[0], pair[1]);
  return isfinite(least);
}

static int compare_tops(const void *a, const void *b) {
  return LV_COMPARE(((const Top *)a)->first_row, ((const Top *)b)->first_row);
}

LvRowTree lv_row_tree_make(const LvRowPrints *prints) {
  g_autofree uint8_t *sets = lv_odd_rows_find(prints);
  g_auto(LvRowGroups) groups = lv_row_groups_make(prints, sets);
  g_autofree Joining *joining = g_new0(Joining, 1);
  LvRowNode *nodes = joining->tree.nodes = g_new0(LvRowNode, 2 * groups.n_groups - 1);
  add_leaves(joining, prints, &groups, sets);
  while (join_cheapest(joining)) {
  }
  for (uint32_t i = 0; i < joining->n_tops; i++)
    nodes[joining->tops[i].node].odd_set = joining->tops[i].set;
  qsort(joining->tops, joining->n_tops, sizeof(Top), compare_tops);
  while (joining->n_tops > 1)
    join(joining, joining->n_tops - 1, joining->n_tops - 2);

  LvRowTree tree = joining->tree;
  tree.n_leaves = groups.n_groups;
  for (uint32_t node = tree.n_nodes; node-- > tree.n_leaves;) {
    LvRowNode *left = &nodes[nodes[node].children[0]];
    left->first_leaf = nodes[node].first_leaf;
    nodes[nodes[node].children[1]].first_leaf = left->first_leaf + left->n_leaves;
  }
  tree.leaf_of_row = g_new(uint32_t, prints->n_rows);
  for (uint32_t row = 0; row < prints->n_rows; row++)
    tree.leaf_of_row[row] = nodes[groups.group_of_row[row]].first_leaf;
  return tree;
}

void lv_row_tree_clear(LvRowTree *tree) {
  g_clear_pointer(&tree->nodes, g_free);
  g_clear_pointer(&tree->leaf_of_row, g_free);
}
