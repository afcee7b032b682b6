/* Conjugate gradients, preconditioned with the heaviest spanning forest, which is solved exactly.
 */
#include "analysis/waiting/potentials.h"

#include <stdlib.h>

#define MAX_ITERATIONS 60
#define TOLERANCE 1e-8
#define LEAST_WEIGHT 1e-12 /* of the heaviest */
#define FEW_NUMBERS 32

typedef struct {
  uint32_t n_nodes;
  uint32_t *leaders;
  uint32_t *order; /* those that have a parent, each before it */
  uint32_t n_children;
  uint32_t *branch; /* by node: the rise that leads to its parent */
  const LvRise *rises;
} Forest;

uint32_t lv_find_leader(uint32_t *leaders, uint32_t node) {
  while (leaders[node] != node)
    node = leaders[node] = leaders[leaders[node]];
  return node;
}

static int compare_numbers(const void *a, const void *b) {
  return LV_COMPARE(*(const double *)a, *(const double *)b);
}

double lv_quantile(double *numbers, size_t count, double share) {
  if (count > FEW_NUMBERS)
    qsort(numbers, count, sizeof *numbers, compare_numbers);
  for (size_t i = 1; i < count; i++) {
    const double number = numbers[i];
    size_t place = i;
    for (; place > 0 && numbers[place - 1] > number; place--)
      numbers[place] = numbers[place - 1];
    numbers[place] = number;
  }
  return numbers[(size_t)((double)(count - 1) * share)];
}

static int compare_weights(const void *a, const void *b, void *data) {
  const LvRise *rises = data;
  return LV_COMPARE(rises[*(const uint32_t *)b].weight, rises[*(const uint32_t *)a].weight);
}

static uint32_t parent_of(const Forest *forest, uint32_t node) {
  const LvRise *rise = &forest->rises[forest->branch[node]];
  return rise->from ^ rise->to ^ node;
}

/* Kruskal's forest. Each node keeps the XOR of its branches, so a leaf knows its only one. */
static void grow(Forest *forest, size_t n_rises) {
  g_autofree uint32_t *heaviest = g_new(uint32_t, n_rises);
  g_autofree uint32_t *degrees = g_new0(uint32_t, forest->n_nodes);
  for (uint32_t i = 0; i < n_rises; i++)
    heaviest[i] = i;
  g_qsort_with_data(heaviest, (int)n_rises, sizeof *heaviest, compare_weights,
                    (void *)forest->rises);
  for (uint32_t node = 0; node < forest->n_nodes; node++)
    forest->leaders[node] = node;
  for (size_t i = 0; i < n_rises; i++) {
    const LvRise *rise = &forest->rises[heaviest[i]];
    const uint32_t from = lv_find_leader(forest->leaders, rise->from);
    const uint32_t to = lv_find_leader(forest->leaders, rise->to);
    if (from == to)
      continue;
    forest->leaders[to] = from;
    forest->branch[rise->from] ^= heaviest[i];
    forest->branch[rise->to] ^= heaviest[i];
    degrees[rise->from]++;
    degrees[rise->to]++;
  }
  for (uint32_t start = 0; start < forest->n_nodes; start++) {
    for (uint32_t node = start; degrees[node] == 1; node = parent_of(forest, node)) {
      const uint32_t parent = parent_of(forest, node);
      forest->order[forest->n_children++] = node;
      forest->branch[parent] ^= forest->branch[node];
      degrees[node] = 0;
      degrees[parent]--;
    }
  }
}

static void follow_forest(const Forest *forest, double *values) {
  for (uint32_t i = forest->n_children; i-- > 0;) {
    const uint32_t node = forest->order[i];
    const LvRise *rise = &forest->rises[forest->branch[node]];
    values[node] = values[parent_of(forest, node)] + (rise->to == node ? rise->rise : -rise->rise);
  }
}

/* The `steps` with which the forest alone would balance the `pulls`. Returns their product. */
static double precondition(const Forest *forest, const double *pulls, double *flows,
                           double *steps) {
  for (uint32_t node = 0; node < forest->n_nodes; node++) {
    flows[node] = pulls[node];
    steps[node] = 0;
  }
  for (uint32_t i = 0; i < forest->n_children; i++)
    flows[parent_of(forest, forest->order[i])] += flows[forest->order[i]];
  double product = 0;
  for (uint32_t i = forest->n_children; i-- > 0;) {
    const uint32_t node = forest->order[i];
    const double step = flows[node] / forest->rises[forest->branch[node]].weight;
    steps[node] = steps[parent_of(forest, node)] + step;
    product += step * flows[node];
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
    const uint32_t leader = lv_find_leader(forest->leaders, node);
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
  g_autofree uint32_t *leaders = g_new(uint32_t, n_nodes);
  g_autofree uint32_t *order = g_new(uint32_t, n_nodes);
  g_autofree uint32_t *branch = g_new0(uint32_t, n_nodes);
  Forest forest = {n_nodes, leaders, order, 0, branch, rises};
  for (uint32_t node = 0; node < n_nodes; node++)
    values[node] = 0;
  narrow_weights(rises, n_rises);
  grow(&forest, n_rises);
  follow_forest(&forest, values);
  refine(&forest, n_rises, values);
  center(&forest, values);
}
