#include "render/charts/treemap-nodes.h"

#include "analysis/radix-sort.h"

#define NAME_COLUMN 1
#define MOST_NEVER_FOLDED 128
#define TILES_PER_RUN 64 /* which leaves a run room for its label */
#define MOST_RUNS 128
#define LEAST_SHARE 0.005 /* of the largest row, that some row of a key must have */

typedef struct {
  double amount;
  double largest;
  uint32_t row;
  LvId name;
} Key;

/* The sorts are stable. */
static int compare_keys(const void *a, const void *b, void *data) {
  return LV_COMPARE(((const Key *)b)->amount, ((const Key *)a)->amount);
}

static uint64_t key_of_key(const void *key, void *data) {
  return lv_sort_key_of_real(((const Key *)key)->amount);
}

static int compare_nodes(const void *a, const void *b, void *data) {
  return LV_COMPARE(((const LvTreemapNode *)b)->amount, ((const LvTreemapNode *)a)->amount);
}

/* Sets each name's number in `numbers`. */
static void number_keys(LvTreemapNodes *tree, const GArray *keys, double least, uint32_t *numbers) {
  g_autoptr(GArray) told = g_array_new(FALSE, FALSE, sizeof(Key));
  for (guint i = 0; i < keys->len; i++)
    if (g_array_index(keys, Key, i).largest >= least)
      g_array_append_val(told, g_array_index(keys, Key, i));
  lv_sort_by_key(told->data, told->len, sizeof(Key), key_of_key, compare_keys, NULL);
  const uint32_t n_told = MIN(told->len, LV_TREEMAP_MOST_KEYS - 1);
  for (guint i = 0; i < keys->len; i++)
    numbers[g_array_index(keys, Key, i).name] = n_told;
  for (; tree->n_keys < n_told; tree->n_keys++) {
    const Key *key = &g_array_index(told, Key, tree->n_keys);
    numbers[key->name] = tree->n_keys;
    tree->row_of_key[tree->n_keys] = key->row;
  }
  if (n_told < keys->len)
    tree->row_of_key[tree->n_keys++] = LV_NONE;
}

/* Each loop waits for memory in one place only, so the processor can run ahead. */
static void read_rows(LvTreemapNodes *tree, const LvTable *table) {
  const unsigned value_column = lv_table_column(table, "value");
  g_autofree LvId *names = g_new(LvId, table->n_rows);
  for (uint32_t row = 0; row < table->n_rows; row++) {
    names[row] = lv_table_cell(table, row, NAME_COLUMN).id;
    tree->amounts[row] = lv_table_cell(table, row, value_column).real;
  }
  g_autofree uint32_t *places = g_new0(uint32_t, table->trace->n_strings);
  g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(Key));
  for (uint32_t row = 0; row < table->n_rows; row++)
    if (places[names[row]] == 0)
      places[names[row]] = g_array_append_vals(keys, &(Key){0, 0, row, names[row]}, 1)->len;
  double largest = 0;
  for (uint32_t row = 0; row < table->n_rows; row++) {
    Key *key = &g_array_index(keys, Key, places[names[row]] - 1);
    key->amount += tree->amounts[row];
    key->largest = MAX(key->largest, tree->amounts[row]);
    largest = MAX(largest, tree->amounts[row]);
  }
  number_keys(tree, keys, LEAST_SHARE * largest, places);
  for (uint32_t row = 0; row < table->n_rows; row++)
    tree->keys[row] = (uint8_t)places[names[row]];
}

/* For each container, whether one below it has rows. */
static bool *find_branches(const LvTreemap *treemap, const LvTrace *trace) {
  bool *is_branch = g_new0(bool, trace->n_containers);
  for (LvId id = trace->n_containers - 1; id > LV_ROOT; id--)
    is_branch[trace->containers[id].parent] |= is_branch[id] || treemap->n_rows[id] > 0;
  return is_branch;
}

static void add_leaf(LvTreemapNodes *tree, const LvTreemap *treemap, LvId id) {
  LvTreemapNode leaf = {.container = id,
                        .last = id,
                        .first_row = treemap->first_row[id],
                        .n_rows = treemap->n_rows[id]};
  for (uint32_t i = 0; i < leaf.n_rows; i++)
    leaf.amount += tree->amounts[leaf.first_row + i];
  if (leaf.amount > 0)
    g_array_append_val(tree->nodes, leaf);
}

static void add_node(LvTreemapNodes *tree, const LvTreemap *treemap, const bool *is_branch,
                     LvId id) {
  if (is_branch[id])
    g_array_append_vals(
        tree->nodes, &(LvTreemapNode){.amount = treemap->totals[id], .container = id, .last = id},
        1);
  else
    add_leaf(tree, treemap, id);
}

/* Those with a value, of a run or else of a container. */
static GArray *list_children(const LvTreemap *treemap, const LvTrace *trace,
                             const LvTreemapNode *node) {
  const bool is_run = node->container != node->last;
  const LvId end = is_run ? trace->containers[node->last].next_sibling : LV_NONE;
  GArray *children = g_array_new(FALSE, FALSE, sizeof(LvId));
  for (LvId id = is_run ? node->container : trace->containers[node->container].first_child;
       id != end; id = trace->containers[id].next_sibling)
    if (treemap->totals[id] > 0)
      g_array_append_val(children, id);
  return children;
}

static void add_children(LvTreemapNodes *tree, const LvTreemap *treemap, const LvTrace *trace,
                         const bool *is_branch, LvTreemapNode node, double n_tiles) {
  g_autoptr(GArray) children = list_children(treemap, trace, &node);
  const LvId *ids = (const LvId *)children->data;
  const bool is_run = node.container != node.last;
  const bool folds = !is_run && children->len > MAX(n_tiles, MOST_NEVER_FOLDED);
  g_autoptr(GArray) groups = lv_container_groups_fold(
      trace, ids, children->len,
      folds ? (uint32_t)CLAMP(n_tiles / TILES_PER_RUN, 2, MOST_RUNS) : UINT32_MAX);
  if (!is_run)
    add_leaf(tree, treemap, node.container);
  for (guint i = 0; i < groups->len; i++) {
    const LvContainerGroup *group = &g_array_index(groups, LvContainerGroup, i);
    LvTreemapNode run = {.container = ids[group->first], .last = ids[group->last]};
    for (uint32_t member = group->first; member <= group->last; member++)
      run.amount += treemap->totals[ids[member]];
    if (run.container != run.last)
      g_array_append_val(tree->nodes, run);
    else
      add_node(tree, treemap, is_branch, run.container);
  }
}

void lv_treemap_nodes_init(LvTreemapNodes *tree, const LvTreemap *treemap, const LvTable *table,
                           uint32_t most_tiles) {
  *tree = (LvTreemapNodes){.nodes = g_array_new(FALSE, FALSE, sizeof(LvTreemapNode)),
                           .amounts = g_new0(double, table->n_rows),
                           .keys = g_new(uint8_t, table->n_rows)};
  read_rows(tree, table);
  g_autofree bool *is_branch = find_branches(treemap, table->trace);
  add_node(tree, treemap, is_branch, treemap->root);
  for (guint i = 0; i < tree->nodes->len; i++) {
    const LvTreemapNode node = *lv_treemap_node(tree, i);
    const guint first = tree->nodes->len;
    if (node.n_rows == 0) {
      add_children(tree, treemap, table->trace, is_branch, node,
                   node.amount / treemap->totals[treemap->root] * most_tiles);
      g_qsort_with_data(lv_treemap_node(tree, first), (int)(tree->nodes->len - first),
                        sizeof(LvTreemapNode), compare_nodes, NULL);
    }
    g_array_index(tree->nodes, LvTreemapNode, i).first_child = first;
    g_array_index(tree->nodes, LvTreemapNode, i).n_children = tree->nodes->len - first;
  }
}

void lv_treemap_nodes_clear(LvTreemapNodes *tree) {
  g_clear_pointer(&tree->nodes, g_array_unref);
  g_clear_pointer(&tree->amounts, g_free);
  g_clear_pointer(&tree->keys, g_free);
}

void lv_treemap_nodes_sum(const LvTreemapNodes *tree, uint32_t first, uint32_t end, double *sums) {
  while (first < end) {
    for (uint32_t i = first; i < end; i++) {
      const LvTreemapNode *node = lv_treemap_node(tree, i);
      for (uint32_t row = node->first_row; row < node->first_row + node->n_rows; row++)
        sums[tree->keys[row]] += tree->amounts[row];
    }
    const LvTreemapNode *last = lv_treemap_node(tree, end - 1);
    first = lv_treemap_node(tree, first)->first_child;
    end = last->first_child + last->n_children;
  }
}
