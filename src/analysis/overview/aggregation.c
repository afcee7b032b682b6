#include "analysis/overview/aggregation.h"

#include <math.h>

#include "analysis/overview/ladder.h"

#define N_SLICES 30

/* The aggregations with details that are in use. The lock also guards all reference counts. */
static GSList *shared;
G_LOCK_DEFINE_STATIC(shared);

/* Time by state. Emptying it costs by what it holds. */
typedef struct {
  LvTickSum *ticks;
  uint32_t *states;
} Tally;

static bool are_equal(const LvSlices *a, const LvSlices *b) {
  return a->trace == b->trace && a->n_rows == b->n_rows && a->edges[0] == b->edges[0] &&
         a->edges[a->n_slices] == b->edges[b->n_slices] &&
         memcmp(a->rows, b->rows, a->n_rows * sizeof(const LvTrack *)) == 0;
}

static LvAggregation *find_shared(const LvSlices *slices) {
  G_LOCK(shared);
  const GSList *link = shared;
  while (link != NULL && !are_equal(((LvAggregation *)link->data)->slices, slices))
    link = link->next;
  LvAggregation *found = link ? link->data : NULL;
  if (found != NULL)
    found->n_references++;
  G_UNLOCK(shared);
  return found;
}

static LvPartitioner *make_partitioner(const LvAggregation *aggregation,
                                       const LvRowPrints *prints) {
  const LvRowTree *tree = &aggregation->tree;
  const size_t n_slices = prints->n_slices;
  g_autofree double *amounts = g_new(double, tree->n_leaves *n_slices * prints->n_classes);
  for (const LvRowNode *leaf = tree->nodes; leaf < tree->nodes + tree->n_leaves; leaf++) {
    for (uint32_t slice = 0; slice < n_slices; slice++) {
      const LvTime length = lv_slices_length(aggregation->slices, slice);
      LvTickSum ticks[LV_MAX_CLASSES] = {(LvTickSum)length * leaf->n_rows};
      size_t n_times = 0;
      const LvStateTime *times =
          lv_slice_sums_get(aggregation->sums, leaf->first_leaf, slice, &n_times);
      for (size_t i = 0; i < n_times; i++) {
        ticks[prints->class_of_state[times[i].state]] += times[i].ticks;
        ticks[0] -= times[i].ticks;
      }
      double *cell = amounts + (leaf->first_leaf * n_slices + slice) * prints->n_classes;
      for (uint32_t i = 0; i < prints->n_classes; i++)
        cell[i] = (double)ticks[i] / (double)length;
    }
  }
  return lv_partitioner_new(tree, prints->n_slices, prints->n_classes, amounts);
}

static bool prepare(LvAggregation *aggregation, bool has_details, const LvRequest *request,
                    GError **error) {
  GCancellable *cancellable = request->cancellable;
  const LvSlices *slices = aggregation->slices;
  if (slices->n_slices == 0)
    return true;
  g_autoptr(LvRowPrints) prints = lv_row_prints_new(slices, request->scope, cancellable, error);
  if (prints == NULL || prints->n_classes == 1)
    return prints != NULL;
  const LvRowTree *tree = &aggregation->tree;
  aggregation->tree = lv_row_tree_make(prints);
  aggregation->sums =
      lv_slice_sums_new(slices, tree->leaf_of_row, tree->n_leaves, cancellable, error);
  if (aggregation->sums == NULL)
    return false;
  aggregation->partitioner = make_partitioner(aggregation, prints);
  if (has_details)
    aggregation->ladder = lv_ladder_new(aggregation->partitioner,
                                        (LvTile){tree->n_nodes - 1, 0, (uint16_t)slices->n_slices},
                                        &aggregation->default_rung, cancellable);
  return !g_cancellable_set_error_if_cancelled(cancellable, error);
}

LvAggregation *lv_aggregation_obtain(const LvRequest *request, bool has_details, GError **error) {
  g_autoptr(LvSlices) slices =
      lv_slices_new(request->trace, request->scope, N_SLICES, LV_SLICES_BY_STATE);
  g_autoptr(LvAggregation) aggregation = find_shared(slices);
  if (aggregation != NULL)
    return g_steal_pointer(&aggregation);
  aggregation = g_new0(LvAggregation, 1);
  aggregation->n_references = 1;
  aggregation->trace = lv_trace_ref(request->trace);
  aggregation->slices = g_steal_pointer(&slices);
  if (!prepare(aggregation, has_details, request, error))
    return NULL;
  G_LOCK(shared);
  shared = has_details ? g_slist_prepend(shared, aggregation) : shared;
  G_UNLOCK(shared);
  return g_steal_pointer(&aggregation);
}

void lv_aggregation_unref(LvAggregation *aggregation) {
  G_LOCK(shared);
  const bool is_last = --aggregation->n_references == 0;
  shared = is_last ? g_slist_remove(shared, aggregation) : shared;
  G_UNLOCK(shared);
  if (!is_last)
    return;
  g_clear_pointer(&aggregation->ladder, g_ptr_array_unref);
  lv_partitioner_free(aggregation->partitioner);
  lv_slice_sums_free(aggregation->sums);
  lv_row_tree_clear(&aggregation->tree);
  lv_slices_free(aggregation->slices);
  lv_trace_unref(aggregation->trace);
  g_free(aggregation);
}

double lv_aggregation_default_detail(const LvAggregation *aggregation) {
  if (aggregation->default_rung == 0)
    return 0;
  return (double)aggregation->default_rung / (aggregation->ladder->len - 1);
}

static LvAggregate measure(const LvAggregation *aggregation, LvTile tile, const Tally *tally) {
  const LvSlices *slices = aggregation->slices;
  const LvRowNode *node = &aggregation->tree.nodes[tile.node];
  size_t n_met = 0;
  for (uint32_t leaf = node->first_leaf; leaf < node->first_leaf + node->n_leaves; leaf++) {
    for (uint32_t slice = tile.first; slice < tile.end; slice++) {
      size_t n_times = 0;
      const LvStateTime *times = lv_slice_sums_get(aggregation->sums, leaf, slice, &n_times);
      for (const LvStateTime *time = times; time < times + n_times; time++) {
        tally->states[n_met] = time->state;
        n_met += tally->ticks[time->state] == 0;
        tally->ticks[time->state] += time->ticks;
      }
    }
  }
  const LvTime length = slices->edges[tile.end] - slices->edges[tile.first];
  LvAggregate aggregate = {.tile = tile, .ticks = (LvTickSum)length * node->n_rows};
  LvStateTime stateless = {aggregate.ticks, 0};
  for (size_t i = 0; i < n_met; i++) {
    const LvStateTime time = {tally->ticks[tally->states[i]], tally->states[i]};
    lv_state_times_keep(aggregate.states, &aggregate.n_states, LV_AGGREGATE_STATES, time, slices);
    stateless.ticks -= time.ticks;
    tally->ticks[time.state] = 0;
  }
  lv_state_times_keep(aggregate.states, &aggregate.n_states, LV_AGGREGATE_STATES, stateless,
                      slices);
  return aggregate;
}

static int compare_aggregates(const void *first, const void *second, void *data) {
  const LvRowNode *nodes = data;
  const LvTile a = ((const LvAggregate *)first)->tile;
  const LvTile b = ((const LvAggregate *)second)->tile;
  const uint64_t a_cells = (uint64_t)nodes[a.node].n_rows * (a.end - a.first);
  const uint64_t b_cells = (uint64_t)nodes[b.node].n_rows * (b.end - b.first);
  if (nodes[a.node].odd_set != nodes[b.node].odd_set)
    return LV_COMPARE(nodes[a.node].odd_set ?: UINT8_MAX, nodes[b.node].odd_set ?: UINT8_MAX);
  if (a_cells != b_cells)
    return LV_COMPARE(b_cells, a_cells);
  return LV_COMPARE(nodes[a.node].first_leaf, nodes[b.node].first_leaf)
             ?: LV_COMPARE(a.first, b.first);
}

static GArray *choose_tiles(const LvAggregation *aggregation, double detail) {
  const GPtrArray *ladder = aggregation->ladder;
  if (ladder == NULL)
    return lv_ladder_solve_default(aggregation->partitioner);
  const long rung = isnan(detail) ? aggregation->default_rung : lround(detail * (ladder->len - 1));
  return g_array_ref(ladder->pdata[rung]);
}

GArray *lv_aggregation_cut(const LvAggregation *aggregation, double detail) {
  GArray *aggregates = g_array_new(FALSE, FALSE, sizeof(LvAggregate));
  if (aggregation->tree.n_nodes == 0)
    return aggregates;
  g_autoptr(GArray) tiles = choose_tiles(aggregation, detail);
  g_autofree LvTickSum *ticks = g_new0(LvTickSum, aggregation->slices->n_states);
  g_autofree uint32_t *states = g_new0(uint32_t, aggregation->slices->n_states);
  for (guint i = 0; i < tiles->len; i++) {
    const LvAggregate aggregate =
        measure(aggregation, g_array_index(tiles, LvTile, i), &(Tally){ticks, states});
    g_array_append_val(aggregates, aggregate);
  }
  g_array_sort_with_data(aggregates, compare_aggregates, aggregation->tree.nodes);
  return aggregates;
}
