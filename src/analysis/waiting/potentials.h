/* Values for the nodes of a graph, from weighted measurements of their differences. */
#pragma once

#include "model/basics.h"

typedef struct {
  uint32_t from;
  uint32_t to;
  double rise;   /* the value of `to` less that of `from` */
  double weight; /* above 0 */
} LvRise;

/* Sets `values` by least squares, with the median of each connected part at 0. The cost is near
 * linear, also for long chains and rings. It raises the weights that rounding would drown. */
void lv_potentials_solve(LvRise *rises, size_t n_rises, double *values, uint32_t n_nodes);
