/* Which nodes of a graph are connected: a forest in which each part has a leader. */
#pragma once

#include "model/basics.h"

/* Each node alone. The caller frees it. */
static inline uint32_t *lv_leaders_new(uint32_t n_nodes) {
  uint32_t *leaders = g_new(uint32_t, n_nodes);
  for (uint32_t node = 0; node < n_nodes; node++)
    leaders[node] = node;
  return leaders;
}

/* It flattens the forest on its way. */
static inline uint32_t lv_leaders_find(uint32_t *leaders, uint32_t node) {
  while (leaders[node] != node)
    node = leaders[node] = leaders[leaders[node]];
  return node;
}

/* False if the two were connected already. */
static inline bool lv_leaders_join(uint32_t *leaders, uint32_t a, uint32_t b) {
  a = lv_leaders_find(leaders, a);
  b = lv_leaders_find(leaders, b);
  leaders[b] = a;
  return a != b;
}
