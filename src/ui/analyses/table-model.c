#include "ui/analyses/table-model.h"

#define BATCH 2000U

struct _LvTableModel {
  GObject parent_instance;
  LvTableOrder *order;
  uint32_t n_listed;
};

static void tree_model_init(GtkTreeModelIface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE(LvTableModel, lv_table_model, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(GTK_TYPE_TREE_MODEL, tree_model_init))

static LvTableOrder *order_of(GtkTreeModel *model) {
  return ((LvTableModel *)model)->order;
}

static uint32_t row_or_top(const GtkTreeIter *iter) {
  return iter ? lv_table_model_row(iter) : LV_TABLE_TOP;
}

static uint32_t count_children(GtkTreeModel *model, uint32_t parent) {
  return parent == LV_TABLE_TOP ? ((LvTableModel *)model)->n_listed
                                : lv_table_order_n_children(order_of(model), parent);
}

static gboolean point_at(GtkTreeIter *iter, uint32_t row) {
  *iter = (GtkTreeIter){.stamp = row != LV_TABLE_TOP, .user_data = GUINT_TO_POINTER(row)};
  return iter->stamp;
}

static gboolean point_at_child(GtkTreeModel *model, GtkTreeIter *iter, uint32_t parent,
                               uint32_t place) {
  return point_at(iter, place < count_children(model, parent)
                            ? lv_table_order_child(order_of(model), parent, place)
                            : LV_TABLE_TOP);
}

static GtkTreeModelFlags get_flags(GtkTreeModel *model) {
  const bool is_tree = lv_table_order_table(order_of(model))->is_tree;
  return GTK_TREE_MODEL_ITERS_PERSIST | (is_tree ? 0 : GTK_TREE_MODEL_LIST_ONLY);
}

static int get_n_columns(GtkTreeModel *model) {
  return 1;
}

static GType get_column_type(GtkTreeModel *model, int column) {
  return G_TYPE_UINT;
}

static gboolean get_iter(GtkTreeModel *model, GtkTreeIter *iter, GtkTreePath *path) {
  int depth = 0;
  const int *places = gtk_tree_path_get_indices_with_depth(path, &depth);
  point_at(iter, LV_TABLE_TOP);
  for (int i = 0; i < depth; i++)
    if (!point_at_child(model, iter, lv_table_model_row(iter), places[i]))
      return FALSE;
  return depth > 0;
}

GtkTreePath *lv_table_model_dup_path(LvTableModel *self, uint32_t row) {
  GtkTreePath *path = gtk_tree_path_new();
  for (; row != LV_TABLE_TOP; row = lv_table_order_parent(self->order, row))
    gtk_tree_path_prepend_index(path, (int)lv_table_order_place(self->order, row));
  return path;
}

static GtkTreePath *get_path(GtkTreeModel *model, GtkTreeIter *iter) {
  return lv_table_model_dup_path(LV_TABLE_MODEL(model), lv_table_model_row(iter));
}

static void get_value(GtkTreeModel *model, GtkTreeIter *iter, int column, GValue *value) {
  g_value_set_uint(g_value_init(value, G_TYPE_UINT), lv_table_model_row(iter));
}

static gboolean iter_next(GtkTreeModel *model, GtkTreeIter *iter) {
  const uint32_t row = lv_table_model_row(iter);
  return point_at_child(model, iter, lv_table_order_parent(order_of(model), row),
                        lv_table_order_place(order_of(model), row) + 1);
}

static gboolean iter_nth_child(GtkTreeModel *model, GtkTreeIter *iter, GtkTreeIter *parent, int n) {
  return point_at_child(model, iter, row_or_top(parent), n);
}

static gboolean iter_children(GtkTreeModel *model, GtkTreeIter *iter, GtkTreeIter *parent) {
  return iter_nth_child(model, iter, parent, 0);
}

static int iter_n_children(GtkTreeModel *model, GtkTreeIter *iter) {
  return (int)count_children(model, row_or_top(iter));
}

static gboolean iter_has_child(GtkTreeModel *model, GtkTreeIter *iter) {
  return iter_n_children(model, iter) > 0;
}

static gboolean iter_parent(GtkTreeModel *model, GtkTreeIter *iter, GtkTreeIter *child) {
  return point_at(iter, lv_table_order_parent(order_of(model), lv_table_model_row(child)));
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

static uint32_t end_of_next_batch(LvTableModel *self) {
  return MIN(self->n_listed + BATCH, lv_table_order_n_children(self->order, LV_TABLE_TOP));
}

LvTableModel *lv_table_model_new(LvTableOrder *order) {
  LvTableModel *self = g_object_new(LV_TYPE_TABLE_MODEL, NULL);
  self->order = lv_table_order_ref(order);
  self->n_listed = end_of_next_batch(self);
  return self;
}

LvTableOrder *lv_table_model_get_order(LvTableModel *self) {
  return self->order;
}

uint32_t lv_table_model_get_n_listed(LvTableModel *self) {
  return self->n_listed;
}

void lv_table_model_list_more(LvTableModel *self) {
  GtkTreeModel *model = GTK_TREE_MODEL(self);
  for (const uint32_t end = end_of_next_batch(self); self->n_listed < end;) {
    GtkTreeIter iter;
    point_at_child(model, &iter, LV_TABLE_TOP, self->n_listed++);
    g_autoptr(GtkTreePath) path = get_path(model, &iter);
    gtk_tree_model_row_inserted(model, path, &iter);
    if (iter_has_child(model, &iter))
      gtk_tree_model_row_has_child_toggled(model, path, &iter);
  }
}

static void lv_table_model_finalize(GObject *object) {
  lv_table_order_unref(LV_TABLE_MODEL(object)->order);
  G_OBJECT_CLASS(lv_table_model_parent_class)->finalize(object);
}

static void lv_table_model_class_init(LvTableModelClass *class) {
  G_OBJECT_CLASS(class)->finalize = lv_table_model_finalize;
}

static void lv_table_model_init(LvTableModel *self) {
}
