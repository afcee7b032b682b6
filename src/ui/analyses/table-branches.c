#include "ui/analyses/table-branches.h"

#include "ui/number-model.h"

/* Limits to what opens by itself. */
#define MOST_ROWS 60
#define MOST_LEVELS 5
/* GTK recurses on the levels that are open, and one key opens them all. */
#define MOST_OPEN_LEVELS 200

static GHashTable *choices_of(GtkTreeView *view) {
  return g_object_get_data(G_OBJECT(view), "branches");
}

static LvNumberModel *model_of(GtkTreeView *view) {
  return LV_NUMBER_MODEL(gtk_tree_view_get_model(view));
}

static uint64_t key_of(GtkTreeView *view, uint32_t row) {
  const LvRowOrigin origin = lv_table_origin(lv_number_model_get_table(model_of(view)), row);
  return (uint64_t)origin.container << 32 | origin.path;
}

static void remember(GtkTreeView *view, GtkTreeIter *iter, GtkTreePath *path, void *is_open) {
  const uint64_t key = key_of(view, lv_number_model_row(iter));
  g_hash_table_insert(choices_of(view), g_memdup2(&key, sizeof key), is_open);
}

static gboolean is_too_deep(GtkTreeView *view, GtkTreeIter *iter, GtkTreePath *path, void *data) {
  return gtk_tree_path_get_depth(path) >= MOST_OPEN_LEVELS;
}

void lv_table_branches_attach(GtkTreeView *view) {
  g_object_set_data_full(G_OBJECT(view), "branches",
                         g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
                         (GDestroyNotify)g_hash_table_unref);
  g_signal_connect(view, "test-expand-row", G_CALLBACK(is_too_deep), NULL);
  g_signal_connect(view, "row-expanded", G_CALLBACK(remember), GINT_TO_POINTER(TRUE));
  g_signal_connect(view, "row-collapsed", G_CALLBACK(remember), GINT_TO_POINTER(FALSE));
}

static void append_children(GArray *rows, const LvTableOrder *order, uint32_t parent, uint32_t n) {
  for (uint32_t place = 0; place < n; place++) {
    const uint32_t child = lv_table_order_child(order, parent, place);
    g_array_append_val(rows, child);
  }
}

void lv_table_branches_restore(GtkTreeView *view) {
  LvNumberModel *model = model_of(view);
  const LvTableOrder *order = lv_number_model_get_order(model);
  if (!lv_table_order_table(order)->is_tree)
    return;
  g_autoptr(GArray) shown = g_array_new(FALSE, FALSE, sizeof(uint32_t));
  append_children(shown, order, LV_TABLE_TOP, lv_number_model_get_n_listed(model));
  g_signal_handlers_block_by_func(view, remember, GINT_TO_POINTER(TRUE));
  for (guint i = 0; i < shown->len; i++) {
    const uint32_t row = g_array_index(shown, uint32_t, i);
    const uint32_t n_children = lv_table_order_n_children(order, row);
    if (n_children == 0)
      continue;
    g_autoptr(GtkTreePath) path = lv_number_model_dup_path(model, row);
    const uint64_t key = key_of(view, row);
    void *is_open = GINT_TO_POINTER(shown->len + n_children <= MOST_ROWS &&
                                    gtk_tree_path_get_depth(path) < MOST_LEVELS);
    void *chosen = NULL;
    if (g_hash_table_lookup_extended(choices_of(view), &key, NULL, &chosen))
      is_open = chosen;
    if (is_open && gtk_tree_view_expand_row(view, path, FALSE))
      append_children(shown, order, row, n_children);
  }
  g_signal_handlers_unblock_by_func(view, remember, GINT_TO_POINTER(TRUE));
}
