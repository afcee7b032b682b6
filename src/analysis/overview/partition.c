/* A cell's shares add up to 1, so a block of n cells has gain = n log n − loss, and scores
 * p × n log n − loss. The loss is Σ v log v − Σ V log (V / n), whose first sum is the same for all
 * partitions and is left out. So no single cell is ever looked at. */
#include "analysis/overview/partition.h"

#include <math.h>

#include "model/parallel.h"
#include "model/vectorised.h"

#define WIDTH LV_MAX_PARTITION_SLICES

/* Scores that differ by less than this for each cell differ only by rounding. */
#define TIE 1e-12

/* A span is the slices `first` to `last`. Lists of spans are by node, then `first`, then `last`. */
struct LvPartitioner {
  const LvRowTree *tree;
  uint32_t n_slices;
  size_t n_spans;
  double *fits; /* Σ V log (V / n) of each span */
  double log_of_length[WIDTH];
};

typedef struct {
  LvPartitioner *partitioner;
  uint32_t n_classes;
  const double *amounts; /* by node, then slice, then class */
} Fitting;

typedef struct {
  const LvPartitioner *partitioner;
  double p;
  double *bests; /* of each span */
} Solving;

static size_t span_of(const LvPartitioner *partitioner, uint32_t node, size_t first, size_t last) {
  return node * partitioner->n_spans + first * (2 * partitioner->n_slices - first - 1) / 2 + last;
}

/* For `x` from 0 up, to the last digits. Unlike the C library's, it runs in vector registers. */
G_ALWAYS_INLINE static inline double times_own_log2(double x) {
  const uint64_t bits_of_root_half = UINT64_C(0x3fe6a09e667f3bcd);
  const uint64_t bits_of_one = UINT64_C(0x3ff0000000000000);
  const uint64_t bits_of_2_to_52 = UINT64_C(0x4330000000000000);
  union {
    double real;
    uint64_t bits;
  } mantissa = {x}, exponent;
  /* x = mantissa × 2^exponent, with the mantissa between √½ and √2. */
  const uint64_t biased = (mantissa.bits + bits_of_one - bits_of_root_half) >> 52;
  mantissa.bits += bits_of_one - (biased << 52);
  exponent.bits = bits_of_2_to_52 | biased;
  const double z = (mantissa.real - 1) / (mantissa.real + 1);
  double series = 0; /* artanh (z) / z */
  for (int k = 17; k > 0; k -= 2)
    series = series * (z * z) + 1.0 / k;
  return x * (exponent.real - (0x1p52 + 1023) + 2 / G_LN2 * z * series);
}

/* `amounts` has `stride` between slices. */
LV_VECTORISED static void add_class(double *restrict fits, const double *amounts, size_t stride,
                                    uint32_t n_slices) {
  double sums[WIDTH * (WIDTH + 1) / 2];
  size_t n_spans = 0;
  for (uint32_t first = 0; first < n_slices; first++) {
    double sum = 0;
    for (uint32_t last = first; last < n_slices; last++)
      sums[n_spans++] = sum += amounts[last * stride];
    if (first == 0 && sum == 0)
      return;
  }
  for (size_t span = 0; span < n_spans; span++)
    fits[span] += times_own_log2(sums[span]);
}

/* n log n for a node's cells in `length` slices. */
static double complexity(const LvPartitioner *partitioner, double n_rows, double log_of_rows,
                         uint32_t length) {
  return n_rows * length * (log_of_rows + partitioner->log_of_length[length - 1]);
}

static void fit_node(size_t node, unsigned worker, void *data) {
  const Fitting *fitting = data;
  const LvPartitioner *partitioner = fitting->partitioner;
  const uint32_t n_slices = partitioner->n_slices;
  const double n_rows = partitioner->tree->nodes[node].n_rows;
  const double log_of_rows = log2(n_rows);
  double *fits = partitioner->fits + node * partitioner->n_spans;
  double *fit = fits;
  for (uint32_t first = 0; first < n_slices; first++)
    for (uint32_t length = 1; first + length <= n_slices; length++)
      *fit++ = -complexity(partitioner, n_rows, log_of_rows, length);
  const double *amounts = fitting->amounts + node * n_slices * fitting->n_classes;
  for (uint32_t i = 0; i < fitting->n_classes; i++)
    add_class(fits, amounts + i, fitting->n_classes, n_slices);
}

LvPartitioner *lv_partitioner_new(const LvRowTree *tree, uint32_t n_slices, uint32_t n_classes,
                                  const double *amounts) {
  g_assert(n_slices <= WIDTH);
  LvPartitioner *partitioner = g_new0(LvPartitioner, 1);
  partitioner->tree = tree;
  partitioner->n_slices = n_slices;
  partitioner->n_spans = n_slices * (n_slices + 1) / 2;
  partitioner->fits = g_new(double, tree->n_nodes * partitioner->n_spans);
  for (uint32_t length = 1; length <= n_slices; length++)
    partitioner->log_of_length[length - 1] = log2(length);

  const size_t size = (size_t)n_slices * n_classes;
  g_autofree double *sums = g_new(double, tree->n_nodes *size);
  for (uint32_t node = 0; node < tree->n_nodes; node++) {
    const uint32_t *children = tree->nodes[node].children;
    for (size_t i = 0; i < size; i++)
      sums[node * size + i] = children[0] == LV_NONE
                                  ? amounts[tree->nodes[node].first_leaf * size + i]
                                  : sums[children[0] * size + i] + sums[children[1] * size + i];
  }
  lv_parallel_for(tree->n_nodes, fit_node, &(Fitting){partitioner, n_classes, sums});
  return partitioner;
}

void lv_partitioner_free(LvPartitioner *partitioner) {
  if (partitioner == NULL)
    return;
  g_free(partitioner->fits);
  g_free(partitioner);
}

/* What a node adds to the fit of each length. */
static void list_rewards(const Solving *solving, uint32_t index, double *rewards) {
  const LvRowNode *node = &solving->partitioner->tree->nodes[index];
  const double log_of_rows = log2(node->n_rows);
  for (uint32_t length = 1; length <= solving->partitioner->n_slices; length++)
    rewards[length - 1] =
        node->is_mixed
            ? -INFINITY
            : solving->p * complexity(solving->partitioner, node->n_rows, log_of_rows, length);
}

G_ALWAYS_INLINE static inline double greater(double a, double b) {
  return a > b ? a : b;
}

G_ALWAYS_INLINE static inline void offer_cut(double *row, double piece, const double *rests,
                                             size_t from) {
  for (size_t last = from; last < WIDTH; last++)
    row[last] = greater(row[last], piece + rests[last]);
}

/* The best of a span is its best first piece, whole or by children, and the best of the rest. Rows
 * of a fixed width, padded with −∞, keep the inner loop in vector registers. */
LV_VECTORISED static void solve_node(const Solving *solving, uint32_t node) {
  const LvPartitioner *partitioner = solving->partitioner;
  const uint32_t *children = partitioner->tree->nodes[node].children;
  const uint32_t n_slices = partitioner->n_slices;
  double rewards[WIDTH];
  list_rewards(solving, node, rewards);
  double bests[WIDTH][WIDTH];
  for (uint32_t first = n_slices; first-- > 0;) {
    const size_t length = n_slices - first;
    const double *fits = partitioner->fits + span_of(partitioner, node, first, first);
    double pieces[WIDTH];
    for (size_t i = 0; i < WIDTH; i++)
      pieces[i] = -INFINITY;
    for (size_t i = 0; i < length; i++)
      pieces[first + i] = fits[i] + rewards[i];
    if (children[0] != LV_NONE) {
      const double *left = solving->bests + span_of(partitioner, children[0], first, 0);
      const double *right = solving->bests + span_of(partitioner, children[1], first, 0);
      for (size_t last = first; last < n_slices; last++)
        pieces[last] = greater(pieces[last], left[last] + right[last]);
    }
    double row[WIDTH];
    memcpy(row, pieces, sizeof row);
    uint32_t cut = first + 1;
    for (; cut < MIN(n_slices, WIDTH / 2); cut++)
      offer_cut(row, pieces[cut - 1], bests[cut], 0);
    for (; cut < n_slices; cut++)
      offer_cut(row, pieces[cut - 1], bests[cut], WIDTH / 2);
    memcpy(bests[first], row, sizeof row);
    memcpy(solving->bests + span_of(partitioner, node, first, first), row + first,
           length * sizeof *row);
  }
}

static double best_of(const Solving *solving, uint32_t node, uint32_t first, uint32_t end) {
  return solving->bests[span_of(solving->partitioner, node, first, end - 1)];
}

/* Finds the two halves that give a tile its best score. False if it is best whole. */
static bool divide(const Solving *solving, LvTile tile, LvTile *halves) {
  const LvPartitioner *partitioner = solving->partitioner;
  const LvRowNode *node = &partitioner->tree->nodes[tile.node];
  const double tie = TIE * node->n_rows * (tile.end - tile.first);
  double rewards[WIDTH];
  list_rewards(solving, tile.node, rewards);
  double best = partitioner->fits[span_of(partitioner, tile.node, tile.first, tile.end - 1)] +
                rewards[tile.end - tile.first - 1];
  bool is_divided = false;
  for (uint16_t cut = tile.first + (node->children[0] == LV_NONE); cut < tile.end; cut++) {
    const bool by_rows = cut == tile.first;
    const LvTile a = {by_rows ? node->children[0] : tile.node, tile.first,
                      by_rows ? tile.end : cut};
    const LvTile b = {by_rows ? node->children[1] : tile.node, cut, tile.end};
    const double score =
        best_of(solving, a.node, a.first, a.end) + best_of(solving, b.node, b.first, b.end);
    if (score > best + tie) {
      best = score;
      halves[0] = b;
      halves[1] = a;
      is_divided = true;
    }
  }
  return is_divided;
}

GArray *lv_partitioner_solve(const LvPartitioner *partitioner, double p) {
  const uint32_t n_nodes = partitioner->tree->n_nodes;
  g_autofree double *bests = g_new(double, n_nodes * partitioner->n_spans);
  const Solving solving = {partitioner, p, bests};
  for (uint32_t node = 0; node < n_nodes; node++)
    solve_node(&solving, node);

  GArray *tiles = g_array_new(FALSE, FALSE, sizeof(LvTile));
  g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(LvTile));
  g_array_append_vals(pending, &(LvTile){n_nodes - 1, 0, (uint16_t)partitioner->n_slices}, 1);
  while (pending->len > 0) {
    const LvTile tile = g_array_index(pending, LvTile, pending->len - 1);
    g_array_set_size(pending, pending->len - 1);
    LvTile halves[2];
    if (divide(&solving, tile, halves))
      g_array_append_vals(pending, halves, 2);
    else
      g_array_append_val(tiles, tile);
  }
  return tiles;
}
