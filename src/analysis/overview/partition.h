/* Ocelotl's aggregation: of all ways to tile a hierarchy's rows and slices with blocks, the one
 * with the greatest p × gain − (1 − p) × loss. A mixed node is never a block. */
#pragma once

#include "analysis/overview/row-tree.h"

#define LV_MAX_PARTITION_SLICES 32

/* The rows of a node in the slices `first` to `end` - 1. */
typedef struct {
  uint32_t node;
  uint16_t first;
  uint16_t end;
} LvTile;

/* It never changes, so any thread may use it. */
typedef struct LvPartitioner LvPartitioner;

/* `amounts` is by leaf, then slice, then class: the sum of the rows' shares, each row's adding up
 * to 1. It borrows the tree. */
LvPartitioner *lv_partitioner_new(const LvRowTree *tree, uint32_t n_slices, uint32_t n_classes,
                                  const double *amounts);
void lv_partitioner_free(LvPartitioner *partitioner);

/* The LvTile of the best partition. Ties keep a block whole. */
GArray *lv_partitioner_solve(const LvPartitioner *partitioner, double p);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvPartitioner, lv_partitioner_free)
