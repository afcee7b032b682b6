/* A binary hierarchy of rows by how alike they behave, since a flat list of ranks would allow only
 * "all" or "each". Its leaves are the groups of row-groups.h, joined by Ward's method. */
#pragma once

#include "analysis/overview/row-prints.h"

typedef struct {
  uint32_t children[2]; /* LV_NONE for a leaf */
  uint32_t first_leaf;  /* leaves are counted from left to right */
  uint32_t n_leaves;
  uint32_t n_rows;
  uint8_t odd_set; /* its number if the rows are just one of the sets of odd-rows.h, or else 0 */
  bool is_mixed;   /* it holds such a set and other rows */
} LvRowNode;

/* Read the members directly. */
typedef struct {
  LvRowNode *nodes; /* children come before their parents, and the root is last */
  uint32_t n_nodes;
  uint32_t n_leaves;
  uint32_t *leaf_of_row;
} LvRowTree;

/* There must be a row. */
LvRowTree lv_row_tree_make(const LvRowPrints *prints);
void lv_row_tree_clear(LvRowTree *tree);
