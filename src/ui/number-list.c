#include "ui/number-list.h"

struct _LvNumberList {
  GObject parent_instance;
  guint n_rows;
};

static void tree_model_init(GtkTreeModelIface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE(LvNumberList, lv_number_list, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(GTK_TYPE_TREE_MODEL, tree_model_init))

static int number_of(const GtkTreeIter *iter) {
  return GPOINTER_TO_INT(iter->user_data);
}

static int iter_n_children(GtkTreeModel *model, GtkTreeIter *iter) {
  return iter ? 0 : (int)((LvNumberList *)model)->n_rows;
}

static gboolean iter_nth_child(GtkTreeModel *model, GtkTreeIter *iter, GtkTreeIter *parent, int n) {
  *iter = (GtkTreeIter){.stamp = n >= 0 && n < iter_n_children(model, parent),
                        .user_data = GINT_TO_POINTER(n)};
  return iter->stamp;
}

static GtkTreeModelFlags get_flags(GtkTreeModel *model) {
  return GTK_TREE_MODEL_ITERS_PERSIST | GTK_TREE_MODEL_LIST_ONLY;
}

static int get_n_columns(GtkTreeModel *model) {
  return 1;
}

static GType get_column_type(GtkTreeModel *model, int column) {
  return G_TYPE_UINT;
}

static gboolean get_iter(GtkTreeModel *model, GtkTreeIter *iter, GtkTreePath *path) {
  return gtk_tree_path_get_depth(path) == 1 &&
         iter_nth_child(model, iter, NULL, gtk_tree_path_get_indices(path)[0]);
}

static GtkTreePath *get_path(GtkTreeModel *model, GtkTreeIter *iter) {
  return gtk_tree_path_new_from_indices(number_of(iter), -1);
}

static void get_value(GtkTreeModel *model, GtkTreeIter *iter, int column, GValue *value) {
  g_value_set_uint(g_value_init(value, G_TYPE_UINT), number_of(iter));
}

static gboolean iter_next(GtkTreeModel *model, GtkTreeIter *iter) {
  return iter_nth_child(model, iter, NULL, number_of(iter) + 1);
}

static gboolean iter_children(GtkTreeModel *model, GtkTreeIter *iter, GtkTreeIter *parent) {
  return iter_nth_child(model, iter, parent, 0);
}

static gboolean iter_has_child(GtkTreeModel *model, GtkTreeIter *iter) {
  return FALSE;
}

static gboolean iter_parent(GtkTreeModel *model, GtkTreeIter *iter, GtkTreeIter *child) {
  return FALSE;
}

static void tree_model_init(GtkTreeModelIface *iface) {
  iface->get_flags = get_flags;
  iface->get_n_columns = get_n_columns;
  iface->get_column_type = get_column_type;
  iface->get_iter = get_iter;
  iface->get_path = get_path;
  iface->get_value = get_value;
  iface->iter_next = iter_next;
  iface->iter_children = iter_children;
  iface->iter_has_child = iter_has_child;
  iface->iter_n_children = iter_n_children;
  iface->iter_nth_child = iter_nth_child;
  iface->iter_parent = iter_parent;
}

LvNumberList *lv_number_list_new(void) {
  return g_object_new(LV_TYPE_NUMBER_LIST, NULL);
}

void lv_number_list_resize(LvNumberList *self, guint n_rows) {
  GtkTreeModel *model = GTK_TREE_MODEL(self);
  while (self->n_rows < n_rows) {
    GtkTreeIter row;
    self->n_rows++;
    iter_nth_child(model, &row, NULL, (int)self->n_rows - 1);
    g_autoptr(GtkTreePath) path = get_path(model, &row);
    gtk_tree_model_row_inserted(model, path, &row);
  }
  while (self->n_rows > n_rows) {
    g_autoptr(GtkTreePath) path = gtk_tree_path_new_from_indices((int)--self->n_rows, -1);
    gtk_tree_model_row_deleted(model, path);
  }
}

static void lv_number_list_class_init(LvNumberListClass *class) {
}

static void lv_number_list_init(LvNumberList *self) {
}
