/* The shape that all summaries share. A node of level 0 covers one block of a series, and each
 * level above joins LV_PYRAMID_FAN nodes, up to a single root. Nodes lie in one array, level after
 * level. A series of one block has no nodes: it is quicker to read. */
#pragma once

#include "basics.h"

#define LV_PYRAMID_SHIFT 2
#define LV_PYRAMID_FAN (1U << LV_PYRAMID_SHIFT)
#define LV_PYRAMID_MAX_LEVELS 24

typedef struct {
  uint64_t n_blocks;
  int n_levels;
  uint64_t level_start[LV_PYRAMID_MAX_LEVELS + 1]; /* the entry after the last is the node count */
} LvPyramid;

/* The blocks that a node of `level` covers, unless it is its level's last. */
static inline uint64_t lv_pyramid_span(int level) {
  return (uint64_t)1 << (LV_PYRAMID_SHIFT * level);
}

static inline void lv_pyramid_init(LvPyramid *pyramid, uint64_t n_blocks) {
  pyramid->n_blocks = n_blocks;
  pyramid->n_levels = 0;
  pyramid->level_start[0] = 0;
  for (uint64_t n = n_blocks; n_blocks > 1; n = (n + LV_PYRAMID_FAN - 1) >> LV_PYRAMID_SHIFT) {
    pyramid->level_start[pyramid->n_levels + 1] = pyramid->level_start[pyramid->n_levels] + n;
    pyramid->n_levels++;
    if (n == 1)
      break;
  }
}

static inline uint64_t lv_pyramid_n_nodes(const LvPyramid *pyramid) {
  return pyramid->level_start[pyramid->n_levels];
}

/* The index of the node of `level` that covers `block`. */
static inline uint64_t lv_pyramid_node(const LvPyramid *pyramid, int level, uint64_t block) {
  return pyramid->level_start[level] + (block >> (LV_PYRAMID_SHIFT * level));
}

/* The block after the node of `level` that starts at `block`. */
static inline uint64_t lv_pyramid_node_end(const LvPyramid *pyramid, int level, uint64_t block) {
  return MIN(block + lv_pyramid_span(level), pyramid->n_blocks);
}

/* The highest level with a node that starts at `block` and ends by `end_block`, or -1. */
static inline int lv_pyramid_fit(const LvPyramid *pyramid, uint64_t block, uint64_t end_block) {
  int level = -1;
  while (level + 1 < pyramid->n_levels && (block & (lv_pyramid_span(level + 1) - 1)) == 0 &&
         lv_pyramid_node_end(pyramid, level + 1, block) <= end_block)
    level++;
  return level;
}
