/* Conjugate gradients, preconditioned with the heaviest spanning forest, which is solved exactly.
 */
#include "analysis/waiting/potentials.h"

#include "analysis/radix-sort.h"
#include "analysis/waiting/leaders.h"
#include "analysis/waiting/quantile.h"

#define MAX_ITERATIONS 60
#define TOLERANCE 1e-8
#define LEAST_WEIGHT 1e-12 /* of the heaviest */

typedef struct {
  uint32_t child;
  uint32_t parent;
  double weight;
  double rise; /* from the parent to the child */
} Branch;

typedef struct {
  uint32_t n_nodes;
  uint32_t *leaders;
  Branch *branches; /* each before that of its parent */
  uint32_t n_branches;
  const LvRise *rises;
} Forest;

/* Kruskal's forest. Each node keeps the XOR of its rises, so a leaf knows its only one. */
static void grow(Forest *forest, size_t n_rises) {
  g_autofree LvSortEntry *heaviest = g_new(LvSortEntry, n_rises);
  g_autofree uint32_t *degrees = g_new0(uint32_t, forest->n_nodes);
  g_autofree size_t *held = g_new0(size_t, forest->n_nodes);
  for (size_t i = 0; i < n_rises; i++)
    heaviest[i] = (LvSortEntry){lv_sort_key_of_real(forest->rises[i].weight), i};
  lv_radix_sort(heaviest, n_rises);
  for (size_t i = 0; i < n_rises; i++) {
    const LvRise *rise = &forest->rises[heaviest[i].index];
    if (!lv_leaders_join(forest->leaders, rise->from, rise->to))
      continue;
    held[rise->from] ^= heaviest[i].index;
    held[rise->to] ^= heaviest[i].index;
    degrees[rise->from]++;
    degrees[rise->to]++;
  }
  for (uint32_t start = 0; start < forest->n_nodes; start++) {
    for (uint32_t node = start; degrees[node] == 1;) {
      const LvRise *rise = &forest->rises[held[node]];
      const uint32_t parent = rise->from ^ rise->to ^ node;
      forest->branches[forest->n_branches++] =
          (Branch){node, parent, rise->weight, rise->to == node ? rise->rise : -rise->rise};
      held[parent] ^= held[node];
      degrees[node] = 0;
      degrees[parent]--;
      node = parent;
    }
  }
}

static void follow_forest(const Forest *forest, double *values) {
  for (uint32_t i = forest->n_branches; i-- > 0;) {
    const Branch *branch = &forest->branches[i];
    values[branch->child] = values[branch->parent] + branch->rise;
  }
}

/* The `steps` with which the forest alone would balance the `pulls`. Returns their product. */
static double precondition(const Forest *forest, const double *pulls, double *flows,
                           double *steps) {
  for (uint32_t node = 0; node < forest->n_nodes; node++) {
    flows[node] = pulls[node];
    steps[node] = 0;
  }
  for (uint32_t i = 0; i < forest->n_branches; i++)
    flows[forest->branches[i].parent] += flows[forest->branches[i].child];
  double product = 0;
  for (uint32_t i = forest->n_branches; i-- > 0;) {
    const Branch *branch = &forest->branches[i];
    const double step = flows[branch->child] / branch->weight;
    steps[branch->child] = steps[branch->parent] + step;
    product += step * flows[branch->child];
  }
  return product;
}

static void refine(const Forest *forest, size_t n_rises, double *values) {
  const size_t n_nodes = forest->n_nodes;
  g_autofree double *pulls = g_new0(double, 4 * n_nodes);
  double *flows = pulls + n_nodes;
  double *steps = flows + n_nodes;
  double *direction = steps + n_nodes;
  const LvRise *end = forest->rises + n_rises;
  for (const LvRise *rise = forest->rises; rise < end; rise++) {
    const double pull = rise->weight * (rise->rise - (values[rise->to] - values[rise->from]));
    pulls[rise->to] += pull;
    pulls[rise->from] -= pull;
  }
  double previous = 0;
  double first = 0;
  for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    const double product = precondition(forest, pulls, flows, steps);
    first = iteration == 0 ? product : first;
    if (product <= first * TOLERANCE)
      return;
    for (size_t node = 0; node < n_nodes; node++)
      direction[node] = steps[node] + (iteration > 0 ? product / previous * direction[node] : 0);
    double stiffness = 0;
    for (const LvRise *rise = forest->rises; rise < end; rise++) {
      const double change = direction[rise->to] - direction[rise->from];
      stiffness += rise->weight * change * change;
    }
    if (stiffness <= 0)
      return;
    const double length = product / stiffness;
    for (size_t node = 0; node < n_nodes; node++)
      values[node] += length * direction[node];
    for (const LvRise *rise = forest->rises; rise < end; rise++) {
      const double eased = length * rise->weight * (direction[rise->to] - direction[rise->from]);
      pulls[rise->to] -= eased;
      pulls[rise->from] += eased;
    }
    previous = product;
  }
}

static void center(const Forest *forest, double *values) {
  const uint32_t n_nodes = forest->n_nodes;
  g_autofree uint32_t *first = g_new0(uint32_t, n_nodes); /* by leader; nodes count from 1 */
  g_autofree uint32_t *next = g_new(uint32_t, n_nodes);
  g_autofree double *part = g_new(double, n_nodes);
  for (uint32_t node = 0; node < n_nodes; node++) {
    const uint32_t leader = lv_leaders_find(forest->leaders, node);
    next[node] = first[leader];
    first[leader] = node + 1;
  }
  for (uint32_t leader = 0; leader < n_nodes; leader++) {
    size_t size = 0;
    for (uint32_t node = first[leader]; node != 0; node = next[node - 1])
      part[size++] = values[node - 1];
    const double median = size > 0 ? lv_quantile(part, size, 0.5) : 0;
    for (uint32_t node = first[leader]; node != 0; node = next[node - 1])
      values[node - 1] -= median;
  }
}

static void narrow_weights(LvRise *rises, size_t n_rises) {
  double heaviest = 0;
  for (size_t i = 0; i < n_rises; i++)
    heaviest = MAX(heaviest, rises[i].weight);
  for (size_t i = 0; i < n_rises; i++)
    rises[i].weight = MAX(rises[i].weight, heaviest * LEAST_WEIGHT);
}

void lv_potentials_solve(LvRise *rises, size_t n_rises, double *values, uint32_t n_nodes) {
  g_autofree uint32_t *leaders = lv_leaders_new(n_nodes);
  g_autofree Branch *branches = g_new(Branch, n_nodes);
  Forest forest = {n_nodes, leaders, branches, 0, rises};
  for (uint32_t node = 0; node < n_nodes; node++)
    values[node] = 0;
  narrow_weights(rises, n_rises);
  grow(&forest, n_rises);
  follow_forest(&forest, values);
  refine(&forest, n_rises, values);
  center(&forest, values);
}
