#include "analysis/treemap.h"

#include <glib/gi18n.h>

#include "analysis/container-names.h"
#include "analysis/path-ranks.h"
#include "analysis/radix-sort.h"
#include "analysis/weights.h"

#define MOST_LEVELS 99

/* A container with rows. */
typedef struct {
  double amount;
  uint32_t position;
  uint32_t first_weight;
  uint32_t n_weights;
} Tile;

/* The uppermost of that path, or else that name. LV_NONE if there is none. */
static LvId find_container(const LvTrace *trace, const char *text) {
  g_autoptr(GArray) found = lv_containers_find(trace, text ?: "");
  uint32_t position = LV_NONE;
  for (guint i = 0; i < found->len; i++)
    position = MIN(position, trace->containers[g_array_index(found, LvId, i)].position);
  return found->len > 0 ? trace->preorder[position] : LV_NONE;
}

/* A container, or a run of siblings as in "rank-0..rank-63". */
static bool find_root(LvTreemap *treemap, const LvTrace *trace, const char *text) {
  const LvId root = find_container(trace, text);
  if (root != LV_NONE) {
    treemap->root = treemap->first = treemap->last = root;
    return true;
  }
  for (const char *dots = strstr(text, ".."); dots != NULL; dots = strstr(dots + 1, "..")) {
    g_autofree char *head = g_strndup(text, dots - text);
    const LvId first = find_container(trace, head);
    const LvId last = find_container(trace, dots + strlen(".."));
    if (first != LV_NONE && last != LV_NONE &&
        trace->containers[first].parent == trace->containers[last].parent &&
        trace->containers[first].position < trace->containers[last].position) {
      treemap->root = trace->containers[first].parent;
      treemap->first = first;
      treemap->last = last;
      return true;
    }
  }
  return false;
}

static LvId type_name_of(const LvTrace *trace, LvId container) {
  return trace->types[trace->containers[container].type].name;
}

static void find_largest(LvTreemap *treemap, const LvTrace *trace, const LvWeights *weights) {
  double most = 0;
  for (uint32_t position = 0; position < trace->n_containers; position++) {
    if (treemap->totals[trace->preorder[position]] > most) {
      treemap->largest = trace->preorder[position];
      most = treemap->totals[treemap->largest];
    }
  }
  double sum = 0;
  uint32_t n = 0;
  for (LvId id = 0; id < trace->n_containers && most > 0; id++) {
    if (weights->lists[id].is_measured &&
        type_name_of(trace, id) == type_name_of(trace, treemap->largest)) {
      sum += treemap->totals[id];
      n++;
    }
  }
  if (n > 1)
    treemap->largest_to_mean = most * n / sum;
  else
    treemap->largest = LV_NONE;
}

static void add_up(LvTreemap *treemap, const LvTrace *trace, const LvWeights *weights,
                   double length) {
  for (LvId id = 0; id < trace->n_containers; id++) {
    for (uint32_t i = 0; i < weights->lists[id].n; i++)
      treemap->totals[id] += weights->lists[id].weights[i].amount;
    treemap->totals[id] /= length;
  }
  find_largest(treemap, trace, weights);
  for (uint32_t position = trace->n_containers - 1; position > 0; position--) {
    const LvId id = trace->preorder[position];
    treemap->totals[trace->containers[id].parent] += treemap->totals[id];
  }
}

static uint32_t choose_depth(const LvTreemap *treemap, const LvTrace *trace,
                             const LvWeights *weights, uint32_t most_tiles) {
  g_autofree uint32_t *n_branches = g_new0(uint32_t, trace->n_containers + 1);
  g_autofree uint32_t *n_own = g_new0(uint32_t, trace->n_containers + 1);
  for (LvId id = 0; id < trace->n_containers; id++) {
    n_branches[trace->containers[id].depth] += treemap->totals[id] > 0;
    n_own[trace->containers[id].depth] += weights->lists[id].n > 0;
  }
  uint32_t depth = trace->containers[treemap->root].depth;
  for (uint32_t n_above = 0; n_branches[depth + 1] > 0; depth++) {
    n_above += n_own[depth];
    if (n_above + n_branches[depth] > 1 && n_above + n_branches[depth + 1] > most_tiles)
      break;
  }
  return depth;
}

static int compare_weights(const void *first, const void *second, void *data) {
  const uint32_t *ranks = data;
  const LvWeight *a = first;
  const LvWeight *b = second;
  if (a->amount != b->amount)
    return LV_COMPARE(b->amount, a->amount);
  return LV_COMPARE(ranks[a->name], ranks[b->name]);
}

static uint64_t key_of_weight(const void *weight, void *data) {
  return lv_sort_key_of_real(((const LvWeight *)weight)->amount);
}

/* Sums the weights of `n` containers by name. `places` is zero for each string, before and after.
 */
static Tile merge(LvTrace *trace, const LvWeights *weights, uint32_t position, uint32_t n,
                  uint32_t *places, GArray *merged) {
  Tile tile = {.position = position, .first_weight = merged->len};
  for (uint32_t i = 0; i < n; i++) {
    const LvWeightList *list = &weights->lists[trace->preorder[position + i]];
    for (size_t k = 0; k < list->n; k++) {
      const LvWeight *weight = &list->weights[k];
      if (places[weight->name] == 0)
        places[weight->name] = g_array_append_vals(merged, weight, 1)->len;
      else
        g_array_index(merged, LvWeight, places[weight->name] - 1).amount += weight->amount;
      tile.amount += weight->amount;
    }
  }
  tile.n_weights = merged->len - tile.first_weight;
  for (guint i = tile.first_weight; i < merged->len; i++)
    places[g_array_index(merged, LvWeight, i).name] = 0;
  if (tile.n_weights > 1)
    lv_sort_by_key(&g_array_index(merged, LvWeight, tile.first_weight), tile.n_weights,
                   sizeof(LvWeight), key_of_weight, compare_weights,
                   (void *)lv_name_ranks_get(trace));
  return tile;
}

/* The sort is stable, so ties stay in the tree's order. */
static int compare_tiles(const void *a, const void *b, void *data) {
  return LV_COMPARE(((const Tile *)b)->amount, ((const Tile *)a)->amount);
}

static uint64_t key_of_tile(const void *tile, void *data) {
  return lv_sort_key_of_real(((const Tile *)tile)->amount);
}

static GArray *list_tiles(LvTrace *trace, const LvWeights *weights, uint32_t depth,
                          GArray *merged) {
  GArray *tiles = g_array_new(FALSE, FALSE, sizeof(Tile));
  g_autofree uint32_t *places = g_new0(uint32_t, trace->n_strings);
  for (uint32_t position = 0; position < trace->n_containers;) {
    const LvContainer *container = &trace->containers[trace->preorder[position]];
    const uint32_t n = 1 + (container->depth < depth ? 0 : container->n_descendants);
    const Tile tile = merge(trace, weights, position, n, places, merged);
    if (tile.n_weights > 0)
      g_array_append_val(tiles, tile);
    position += n;
  }
  lv_sort_by_key(tiles->data, tiles->len, sizeof(Tile), key_of_tile, compare_tiles, NULL);
  return tiles;
}

static LvTable *tabulate(LvTreemap *treemap, LvTrace *trace, const LvWeights *weights,
                         uint32_t depth, double length) {
  const LvTableColumn columns[] = {
      {"container", N_("Container"), LV_CELL_CONTAINER},
      weights->is_of_variables ? (LvTableColumn){"variable", N_("Variable"), LV_CELL_NAME}
                               : (LvTableColumn){"state", N_("State"), LV_CELL_NAME},
      {"value", weights->is_of_variables ? N_("Mean") : N_("Value"), LV_CELL_REAL},
      {"share", N_("Share"), LV_CELL_RATIO},
      {"time", N_("Time"), LV_CELL_DURATION},
  };
  LvTable *table = lv_table_new(trace, columns, G_N_ELEMENTS(columns) - weights->is_of_variables);
  g_autoptr(GArray) merged = g_array_new(FALSE, FALSE, sizeof(LvWeight));
  g_autoptr(GArray) tiles = list_tiles(trace, weights, depth, merged);
  bool has_gaps = false;
  for (guint i = 0; i < tiles->len; i++) {
    const Tile *tile = &g_array_index(tiles, Tile, i);
    LvRowOrigin origin = LV_NO_ORIGIN;
    origin.container = trace->preorder[tile->position];
    treemap->first_row[origin.container] = (uint32_t)table->n_rows;
    treemap->n_rows[origin.container] = tile->n_weights;
    for (uint32_t j = 0; j < tile->n_weights; j++) {
      const LvWeight *weight = &g_array_index(merged, LvWeight, tile->first_weight + j);
      const LvCell cells[G_N_ELEMENTS(columns)] = {
          {.id = origin.container},
          {.id = weight->name},
          {.real = weight->amount / length},
          {.ratio = weight->amount / length / treemap->totals[treemap->root]},
          {.ticks = weights->is_of_variables ? 0 : (LvTickSum)weight->amount},
      };
      origin.value = weight->value;
      has_gaps |= !weights->is_of_variables && weight->value == LV_NONE;
      lv_table_add_row(table, cells, origin);
    }
  }
  if (table->n_rows == 0)
    lv_table_add_note(table, _("The chosen states or variables have nothing in this range."));
  if (has_gaps)
    lv_table_add_note(table, _("Rows without a state are the time between calls."));
  if (weights->has_negatives)
    lv_table_add_note(table, _("Means that are negative or not finite are left out."));
  return table;
}

LvTable *lv_treemap_compute(LvTreemap *treemap, const LvRequest *request, uint32_t most_tiles,
                            GError **error) {
  LvTrace *trace = request->trace;
  *treemap = (LvTreemap){.totals = g_new0(double, trace->n_containers),
                         .first_row = g_new0(uint32_t, trace->n_containers),
                         .n_rows = g_new0(uint32_t, trace->n_containers),
                         .largest = LV_NONE};
  treemap->lacks_root =
      !find_root(treemap, trace, lv_option_text(&lv_treemap_root, request->options));
  const uint32_t position = trace->containers[treemap->first].position;
  const LvContainer *last = &trace->containers[treemap->last];
  g_auto(LvWeights) weights = {0};
  if (!lv_weights_measure(&weights, request, position,
                          last->position + last->n_descendants + 1 - position, error))
    return NULL;
  treemap->is_of_variables = weights.is_of_variables;
  const double length = (double)MAX(request->scope->to - request->scope->from, 1);
  add_up(treemap, trace, &weights, length);
  const uint32_t level = (uint32_t)lv_option_number(&lv_treemap_level, request->options, 0);
  const uint32_t depth = level > 0 ? trace->containers[treemap->root].depth + level
                                   : choose_depth(treemap, trace, &weights, most_tiles);
  return tabulate(treemap, trace, &weights, depth, length);
}

void lv_treemap_clear(LvTreemap *treemap) {
  g_clear_pointer(&treemap->totals, g_free);
  g_clear_pointer(&treemap->first_row, g_free);
  g_clear_pointer(&treemap->n_rows, g_free);
}

static LvTable *run(const LvRequest *request, GError **error) {
  g_auto(LvTreemap) treemap = {0};
  g_autoptr(LvTable) table = lv_treemap_compute(&treemap, request, UINT32_MAX, error);
  if (table == NULL || !treemap.lacks_root)
    return g_steal_pointer(&table);
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _("No container matches “%s”."),
              lv_option_text(&lv_treemap_root, request->options));
  return NULL;
}

const LvOption lv_treemap_level = {
    .name = "level",
    .title = N_("Level"),
    .summary = N_("How many levels of containers to tell apart; 0 for all that fit"),
    .placeholder = "N",
    .kind = LV_OPTION_COUNT,
    .most = MOST_LEVELS,
};

const LvOption lv_treemap_root = {
    .name = "root",
    .summary = N_("Begin at this container, or at the siblings FIRST..LAST"),
    .placeholder = "PATH",
    .kind = LV_OPTION_TEXT,
};

const LvAnalysis lv_treemap_analysis = {
    .name = "treemap",
    .summary = N_("List what each container weighs, by state or variable"),
    .options = (const LvOption *const[]){&lv_weights_state, &lv_weights_variable, &lv_treemap_level,
                                         &lv_treemap_root, NULL},
    .run = run,
};
