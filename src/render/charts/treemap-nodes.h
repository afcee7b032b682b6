/* A treemap's table as a tree that is ready to be laid out. */
#pragma once

#include "analysis/container-groups.h"
#include "analysis/treemap.h"

/* Further states or variables, and those too small to see, share the last key. */
#define LV_TREEMAP_MOST_KEYS 32

/* A node has children or rows. A container that has both gets a child for its own rows. */
typedef struct {
  double amount;
  LvId container;
  LvId last; /* `container` again; or the end of a run of siblings, which is drawn as one box */
  uint32_t first_child; /* set also where there is none, so that a run's children are a run */
  uint32_t n_children;  /* the largest first */
  uint32_t first_row;
  uint32_t n_rows;
} LvTreemapNode;

typedef struct {
  GArray *nodes;                             /* level after level, from the root */
  double *amounts;                           /* for each row */
  uint8_t *keys;                             /* for each row; the largest state or variable has 0 */
  uint32_t row_of_key[LV_TREEMAP_MOST_KEYS]; /* an example; LV_NONE for a shared last key */
  uint32_t n_keys;
} LvTreemapNodes;

/* Children that exceed their parent's part of `most_tiles` are folded into runs. */
void lv_treemap_nodes_init(LvTreemapNodes *tree, const LvTreemap *treemap, const LvTable *table,
                           uint32_t most_tiles);
void lv_treemap_nodes_clear(LvTreemapNodes *tree);

static inline const LvTreemapNode *lv_treemap_node(const LvTreemapNodes *tree, uint32_t index) {
  return &g_array_index(tree->nodes, LvTreemapNode, index);
}

static inline LvContainerGroup lv_treemap_node_group(const LvTreemapNode *node) {
  return (LvContainerGroup){.first_branch = node->container, .last_branch = node->last};
}

/* Adds the rows of the nodes [first, end) and of all below them to `sums`, by key. */
void lv_treemap_nodes_sum(const LvTreemapNodes *tree, uint32_t first, uint32_t end, double *sums);
