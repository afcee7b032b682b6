#include "analysis/call-tree.h"

#include <glib/gi18n.h>
#include <math.h>

#include "analysis/names.h"
#include "analysis/namesakes.h"
#include "analysis/profile.h"
#include "analysis/radix-sort.h"
#include "model/path-text.h"

/* One for each path of the trace. The empty path is the top, and so as a link it means none. */
typedef struct {
  LvTickSum inclusive;
  uint32_t row; /* 1 + the profile's, or 0 */
  LvId parent;
  LvId first_child;
  LvId next_sibling;
  bool is_used;
} Node;

typedef struct {
  const LvTrace *trace;
  const LvTable *profile;
  Node *nodes;
  GHashTable *totals; /* by the name of a type: the LvTickSum of its outermost calls */
} Tree;

static LvId type_name_of(const Tree *tree, LvId path) {
  return tree->trace->types[lv_path_top(tree->trace, path)->type].name;
}

static LvTickSum *total_of(const Tree *tree, LvId path) {
  void *key = GUINT_TO_POINTER(type_name_of(tree, path));
  LvTickSum *total = g_hash_table_lookup(tree->totals, key);
  if (total == NULL)
    g_hash_table_insert(tree->totals, key, total = g_new0(LvTickSum, 1));
  return total;
}

/* Returns the paths in use. A caller that ends where the range begins has no row in the profile,
 * though a call of no length within it may. */
static GArray *fill_nodes(const Tree *tree) {
  const unsigned inclusive = lv_table_column(tree->profile, "inclusive");
  for (size_t row = 0; row < tree->profile->n_rows; row++)
    tree->nodes[lv_table_origin(tree->profile, row).path] =
        (Node){.inclusive = lv_table_cell(tree->profile, row, inclusive).ticks,
               .row = row + 1,
               .is_used = true};

  g_autofree LvId *namesakes = lv_namesakes_by_path(tree->trace);
  GArray *used = g_array_new(FALSE, FALSE, sizeof(LvId));
  for (LvId path = tree->trace->n_paths; path-- > LV_EMPTY_PATH + 1;) {
    Node *node = &tree->nodes[path];
    if (!node->is_used)
      continue;
    node->parent = namesakes[tree->trace->paths[path].parent];
    tree->nodes[node->parent].is_used = true;
    if (node->parent == LV_EMPTY_PATH)
      *total_of(tree, path) += node->inclusive;
    g_array_append_val(used, path);
  }
  return used;
}

static uint64_t key_of_call(const void *path, void *data) {
  return lv_sort_key_of_ticks(((const Tree *)data)->nodes[*(const LvId *)path].inclusive);
}

/* Only the order of siblings matters, and only theirs is quick to tell by name. */
static int compare_calls(const void *first, const void *second, void *data) {
  const Tree *tree = data;
  const LvId a = *(const LvId *)first;
  const LvId b = *(const LvId *)second;
  if (tree->nodes[a].inclusive != tree->nodes[b].inclusive)
    return LV_COMPARE(tree->nodes[b].inclusive, tree->nodes[a].inclusive);
  return LV_COMPARE(tree->nodes[a].parent, tree->nodes[b].parent)
             ?: lv_namesakes_compare(tree->trace, a, b);
}

static int compare_types(const void *first, const void *second, void *data) {
  const Tree *tree = data;
  const LvId a = *(const LvId *)first;
  const LvId b = *(const LvId *)second;
  if (type_name_of(tree, a) == type_name_of(tree, b))
    return 0;
  return LV_COMPARE(*total_of(tree, b), *total_of(tree, a))
             ?: lv_namesakes_compare_strings(tree->trace, type_name_of(tree, a),
                                             type_name_of(tree, b));
}

static void link_nodes(Tree *tree) {
  g_autoptr(GArray) used = fill_nodes(tree);
  lv_sort_by_key(used->data, used->len, sizeof(LvId), key_of_call, compare_calls, tree);
  if (g_hash_table_size(tree->totals) > 1)
    g_array_sort_with_data(used, compare_types, tree);
  for (guint i = used->len; i-- > 0;) {
    const LvId path = g_array_index(used, LvId, i);
    Node *parent = &tree->nodes[tree->nodes[path].parent];
    tree->nodes[path].next_sibling = parent->first_child;
    parent->first_child = path;
  }
}

/* In preorder, or the empty path once all below `top` have come. */
static LvId find_next(const Tree *tree, LvId path, LvId top, bool descends) {
  if (descends && tree->nodes[path].first_child != LV_EMPTY_PATH)
    return tree->nodes[path].first_child;
  while (path != top && tree->nodes[path].next_sibling == LV_EMPTY_PATH)
    path = tree->nodes[path].parent;
  return path == top ? LV_EMPTY_PATH : tree->nodes[path].next_sibling;
}

/* Returns whether it spelled all paths. */
static bool add_rows(const Tree *tree, LvId top, LvTable *table) {
  const unsigned calls = lv_table_column(tree->profile, "calls");
  const unsigned exclusive = lv_table_column(tree->profile, "exclusive");
  bool spells_all = true;
  for (LvId path = top; path != LV_EMPTY_PATH; path = find_next(tree, path, top, true)) {
    const Node *node = &tree->nodes[path];
    const uint32_t depth = tree->trace->paths[path].depth;
    const LvTickSum total = *total_of(tree, path);
    const LvCell cells[] = {
        {.id = type_name_of(tree, path)},
        {.id = lv_path_top(tree->trace, path)->name},
        {.count = depth},
        {.count = node->row ? lv_table_cell(tree->profile, node->row - 1, calls).count : 0},
        {.ticks = node->inclusive},
        {.ticks = node->row ? lv_table_cell(tree->profile, node->row - 1, exclusive).ticks : 0},
        {.ratio = total > 0 ? (double)node->inclusive / (double)total : NAN},
        {.id = depth <= LV_DEEPEST_WHOLE_PATH ? path : LV_EMPTY_PATH},
    };
    spells_all &= depth <= LV_DEEPEST_WHOLE_PATH;
    LvRowOrigin origin = LV_NO_ORIGIN;
    origin.value = tree->trace->paths[path].value;
    origin.path = path;
    lv_table_add_row(table, cells, origin);
  }
  return spells_all;
}

/* The outermost calls, or each path that reads as `root`: one for each type that has it. */
static GArray *find_tops(const Tree *tree, const char *root) {
  GArray *tops = g_array_new(FALSE, FALSE, sizeof(LvId));
  g_autoptr(GPtrArray) rests = g_ptr_array_new(); /* by depth, what is still to match */
  g_ptr_array_add(rests, (void *)root);
  for (LvId path = tree->nodes[LV_EMPTY_PATH].first_child; path != LV_EMPTY_PATH;) {
    const uint32_t depth = tree->trace->paths[path].depth;
    const char *name = lv_path_name(tree->trace, path);
    const char *rest =
        *root == '\0' ? root : lv_path_text_skip(rests->pdata[depth - 1], name, depth);
    const bool descends = rest != NULL && *rest == '/';
    g_ptr_array_set_size(rests, (int)depth);
    if (descends)
      g_ptr_array_add(rests, (void *)rest);
    else if (rest != NULL)
      g_array_append_val(tops, path);
    path = find_next(tree, path, LV_EMPTY_PATH, descends);
  }
  return tops;
}

static LvTable *tabulate(const Tree *tree, const char *root) {
  static const LvTableColumn columns[] = {
      {"type", N_("Type"), LV_CELL_NAME},
      {"state", N_("State"), LV_CELL_NAME},
      {"depth", N_("Depth"), LV_CELL_COUNT},
      {"calls", N_("Calls"), LV_CELL_COUNT},
      {"inclusive", N_("Inclusive"), LV_CELL_DURATION},
      {"exclusive", N_("Exclusive"), LV_CELL_DURATION},
      {"share", N_("Share"), LV_CELL_RATIO},
      {"path", N_("Call path"), LV_CELL_CALL_PATH},
  };
  LvTable *table = lv_table_new(tree->profile->trace, columns, G_N_ELEMENTS(columns));
  table->is_tree = true;
  g_autoptr(GArray) tops = find_tops(tree, root);
  bool spells_all = true;
  for (guint i = 0; i < tops->len; i++)
    spells_all &= add_rows(tree, g_array_index(tops, LvId, i), table);
  if (!spells_all)
    lv_table_add_note(table, _("Call paths of more than %d calls are not written out."),
                      LV_DEEPEST_WHOLE_PATH);
  if (tops->len == 0 && *root != '\0') {
    g_autofree char *printable = lv_name_dup_printable(root);
    lv_table_add_note(table, _("No call has the path “%s” in this range."), printable);
  }
  lv_table_add_notes(table, tree->profile->notes);
  return table;
}

static LvTable *run(const LvRequest *request, GError **error) {
  g_autoptr(LvTable) profile = lv_profile_table(request, LV_PROFILE_PATHS, false, error);
  if (profile == NULL)
    return NULL;
  g_autofree Node *nodes = g_new0(Node, MAX(request->trace->n_paths, 1));
  g_autoptr(GHashTable) totals = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  Tree tree = {request->trace, profile, nodes, totals};
  link_nodes(&tree);
  if (g_cancellable_set_error_if_cancelled(request->cancellable, error))
    return NULL;
  return tabulate(&tree, lv_option_text(&lv_calltree_root, request->options) ?: "");
}

const LvOption lv_calltree_root = {
    .name = "root",
    .title = N_("Root"),
    .summary = N_("Only this call path, such as main/solve, and the calls within it"),
    .placeholder = N_("PATH"),
    .kind = LV_OPTION_TEXT,
};

const LvAnalysis lv_calltree_analysis = {
    .name = "calltree",
    .summary = N_("List the calls and time of each call path, as a tree"),
    .options = (const LvOption *const[]){&lv_calltree_root, NULL},
    .run = run,
};
