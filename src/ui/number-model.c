#include "ui/number-model.h"

struct _LvNumberModel {
  GObject parent_instance;
  LvTableOrder *order; /* or NULL */
  uint32_t n_listed;
};

static void tree_model_init(GtkTreeModelIface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE(LvNumberModel, lv_number_model, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(GTK_TYPE_TREE_MODEL, tree_model_init))

static LvTableOrder *order_of(GtkTreeModel *model) {
  return ((LvNumberModel *)model)->order;
}

static uint32_t row_or_top(const GtkTreeIter *iter) {
  return iter ? lv_number_model_row(iter) : LV_TABLE_TOP;
}

static uint32_t parent_of(const LvTableOrder *order, uint32_t row) {
  return order ? lv_table_order_parent(order, row) : LV_TABLE_TOP;
}

static uint32_t place_of(const LvTableOrder *order, uint32_t row) {
  return order ? lv_table_order_place(order, row) : row;
}

static uint32_t count_children(GtkTreeModel *model, uint32_t parent) {
  if (parent == LV_TABLE_TOP)
    return ((LvNumberModel *)model)->n_listed;
  return order_of(model) ? lv_table_order_n_children(order_of(model), parent) : 0;
}

static gboolean point_at(GtkTreeIter *iter, uint32_t row) {
  *iter = (GtkTreeIter){.stamp = row != LV_TABLE_TOP, .user_data = GUINT_TO_POINTER(row)};
  return iter->stamp;
}

static gboolean point_at_child(GtkTreeModel *model, GtkTreeIter *iter, uint32_t parent,
                               uint32_t place) {
  if (place >= count_children(model, parent))
    return point_at(iter, LV_TABLE_TOP);
  return point_at(iter,
                  order_of(model) ? lv_table_order_child(order_of(model), parent, place) : place);
}

static GtkTreeModelFlags get_flags(GtkTreeModel *model) {
  const bool is_tree = order_of(model) && lv_table_order_table(order_of(model))->is_tree;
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
    if (!point_at_child(model, iter, lv_number_model_row(iter), places[i]))
      return FALSE;
  return depth > 0;
}

GtkTreePath *lv_number_model_dup_path(LvNumberModel *self, uint32_t row) {
  GtkTreePath *path = gtk_tree_path_new();
  for (; row != LV_TABLE_TOP; row = parent_of(self->order, row))
    gtk_tree_path_prepend_index(path, (int)place_of(self->order, row));
  return path;
}

static GtkTreePath *get_path(GtkTreeModel *model, GtkTreeIter *iter) {
  return lv_number_model_dup_path(LV_NUMBER_MODEL(model), lv_number_model_row(iter));
}

static void get_value(GtkTreeModel *model, GtkTreeIter *iter, int column, GValue *value) {
  g_value_set_uint(g_value_init(value, G_TYPE_UINT), lv_number_model_row(iter));
}

static gboolean iter_next(GtkTreeModel *model, GtkTreeIter *iter) {
  const uint32_t row = lv_number_model_row(iter);
  return point_at_child(model, iter, parent_of(order_of(model), row),
                        place_of(order_of(model), row) + 1);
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
  return point_at(iter, parent_of(order_of(model), lv_number_model_row(child)));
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

LvNumberModel *lv_number_model_new(LvTableOrder *order, uint32_t n_listed) {
  LvNumberModel *self = g_object_new(LV_TYPE_NUMBER_MODEL, NULL);
  self->order = order ? lv_table_order_ref(order) : NULL;
  self->n_listed = n_listed;
  return self;
}

LvTableOrder *lv_number_model_get_order(LvNumberModel *self) {
  return self->order;
}

LvTable *lv_number_model_get_table(LvNumberModel *self) {
  return lv_table_order_table(self->order);
}

uint32_t lv_number_model_get_n_listed(LvNumberModel *self) {
  return self->n_listed;
}

void lv_number_model_set_n_listed(LvNumberModel *self, uint32_t n_listed) {
  GtkTreeModel *model = GTK_TREE_MODEL(self);
  while (self->n_listed > n_listed) {
    g_autoptr(GtkTreePath) path = gtk_tree_path_new_from_indices((int)--self->n_listed, -1);
    gtk_tree_model_row_deleted(model, path);
  }
  while (self->n_listed < n_listed) {
    GtkTreeIter iter;
    point_at_child(model, &iter, LV_TABLE_TOP, self->n_listed++);
    g_autoptr(GtkTreePath) path = get_path(model, &iter);
    gtk_tree_model_row_inserted(model, path, &iter);
    if (iter_has_child(model, &iter))
      gtk_tree_model_row_has_child_toggled(model, path, &iter);
  }
}

static void lv_number_model_finalize(GObject *object) {
  g_clear_pointer(&LV_NUMBER_MODEL(object)->order, lv_table_order_unref);
  G_OBJECT_CLASS(lv_number_model_parent_class)->finalize(object);
}

static void lv_number_model_class_init(LvNumberModelClass *class) {
  G_OBJECT_CLASS(class)->finalize = lv_number_model_finalize;
}

static void lv_number_model_init(LvNumberModel *self) {
}
