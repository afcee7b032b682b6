#include "ui/side/type-list.h"

#include <glib/gi18n.h>

#include "analysis/names.h"

#define MAX_UNSEARCHED 8
#define MAX_HEIGHT 210

enum {
  COLUMN_TYPE,
  COLUMN_NAME,
  COLUMN_LABEL,
  COLUMN_TOOLTIP,
  N_COLUMNS,
};

static GtkListStore *list_types(LvDocument *document, LvKind kind) {
  const LvTrace *trace = lv_document_get_trace(document);
  g_autofree bool *is_used = g_new0(bool, trace->n_types);
  for (LvId id = 0; id < trace->n_tracks; id++)
    is_used[trace->tracks[id].type] = trace->tracks[id].kind == kind;
  g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
  GtkListStore *store =
      gtk_list_store_new(N_COLUMNS, G_TYPE_UINT, G_TYPE_STRING, G_TYPE_STRING, G_TYPE_STRING);
  for (LvId id = 0; id < trace->n_types; id++) {
    if (!is_used[id] || !g_hash_table_add(names, GUINT_TO_POINTER(trace->types[id].name)))
      continue;
    g_autofree char *name = lv_name_dup_printable(lv_trace_string(trace, trace->types[id].name));
    g_autofree char *tooltip = g_markup_escape_text(name, -1);
    gtk_list_store_insert_with_values(
        store, NULL, -1, COLUMN_TYPE, id, COLUMN_NAME, name, COLUMN_LABEL,
        lv_timeline_type_label(lv_document_get_timeline(document), id), COLUMN_TOOLTIP, tooltip,
        -1);
  }
  return store;
}

static gboolean matches(GtkTreeModel *model, GtkTreeIter *iter, void *search) {
  g_autofree char *name = NULL;
  gtk_tree_model_get(model, iter, COLUMN_NAME, &name, -1);
  return strcasestr(name, gtk_entry_get_text(search)) != NULL;
}

static LvId type_at(GtkTreeModel *model, GtkTreeIter *iter) {
  guint type = 0;
  gtk_tree_model_get(model, iter, COLUMN_TYPE, &type, -1);
  return type;
}

static const LvTypeColumn *column_of(GtkCellRenderer *cell) {
  return g_object_get_data(G_OBJECT(cell), "column");
}

static void show_check(GtkTreeViewColumn *column, GtkCellRenderer *cell, GtkTreeModel *model,
                       GtkTreeIter *iter, void *document) {
  gtk_cell_renderer_toggle_set_active(GTK_CELL_RENDERER_TOGGLE(cell),
                                      column_of(cell)->is_on(document, type_at(model, iter)));
}

static void on_toggled(GtkCellRenderer *cell, const char *path, GtkTreeView *list) {
  LvDocument *document = g_object_get_data(G_OBJECT(list), "document");
  GtkTreeModel *model = gtk_tree_view_get_model(list);
  GtkTreeIter iter;
  if (!gtk_tree_model_get_iter_from_string(model, &iter, path))
    return;
  const LvId type = type_at(model, &iter);
  g_autoptr(LvView) view = lv_document_dup_view(document);
  column_of(cell)->set(view, lv_document_get_trace(document), type,
                       !column_of(cell)->is_on(document, type));
  lv_document_set_view(document, view);
}

static void add_columns(GtkTreeView *list, LvDocument *document, const LvTypeColumn *columns) {
  GtkCellRenderer *text = g_object_new(GTK_TYPE_CELL_RENDERER_TEXT, "ellipsize",
                                       PANGO_ELLIPSIZE_MIDDLE, "scale", PANGO_SCALE_SMALL, NULL);
  GtkTreeViewColumn *names =
      gtk_tree_view_column_new_with_attributes(_("Name"), text, "text", COLUMN_LABEL, NULL);
  gtk_tree_view_column_set_expand(names, TRUE);
  gtk_tree_view_append_column(list, names);
  for (const LvTypeColumn *column = columns; column->title; column++) {
    GtkCellRenderer *check = gtk_cell_renderer_toggle_new();
    g_object_set_data(G_OBJECT(check), "column", (void *)column);
    g_signal_connect(check, "toggled", G_CALLBACK(on_toggled), list);
    gtk_tree_view_insert_column_with_data_func(list, -1, _(column->title), check, show_check,
                                               g_object_ref(document), g_object_unref);
  }
  gtk_tree_view_set_headers_visible(list, columns[1].title != NULL);
}

static GtkWidget *new_search(GtkTreeModel *filter, const char *name) {
  GtkWidget *search = gtk_search_entry_new();
  g_autofree char *label = g_strdup_printf(_("Search %s"), name);
  gtk_entry_set_width_chars(GTK_ENTRY(search), 8);
  atk_object_set_name(gtk_widget_get_accessible(search), label);
  gtk_tree_model_filter_set_visible_func(GTK_TREE_MODEL_FILTER(filter), matches, search, NULL);
  g_signal_connect_object(search, "search-changed", G_CALLBACK(gtk_tree_model_filter_refilter),
                          filter, G_CONNECT_SWAPPED);
  return search;
}

GtkWidget *lv_type_list_new(LvDocument *document, LvKind kind, const char *name,
                            const LvTypeColumn *columns) {
  g_autoptr(GtkListStore) store = list_types(document, kind);
  const int n_types = gtk_tree_model_iter_n_children(GTK_TREE_MODEL(store), NULL);
  if (n_types == 0)
    return NULL;
  g_autoptr(GtkTreeModel) filter = gtk_tree_model_filter_new(GTK_TREE_MODEL(store), NULL);
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
  if (n_types > MAX_UNSEARCHED)
    gtk_container_add(GTK_CONTAINER(box), new_search(filter, name));

  GtkWidget *list = g_object_new(GTK_TYPE_TREE_VIEW, "model", filter, "enable-search", FALSE,
                                 "tooltip-column", COLUMN_TOOLTIP, NULL);
  g_object_set_data(G_OBJECT(list), "document", document);
  atk_object_set_name(gtk_widget_get_accessible(list), name);
  gtk_style_context_add_class(gtk_widget_get_style_context(list), "type-list");
  gtk_tree_selection_set_mode(gtk_tree_view_get_selection(GTK_TREE_VIEW(list)), GTK_SELECTION_NONE);
  add_columns(GTK_TREE_VIEW(list), document, columns);
  g_signal_connect_object(document, "view-changed", G_CALLBACK(gtk_widget_queue_draw), list,
                          G_CONNECT_SWAPPED);

  GtkWidget *frame = g_object_new(
      GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, "vscrollbar-policy",
      n_types > MAX_UNSEARCHED ? GTK_POLICY_AUTOMATIC : GTK_POLICY_NEVER, "shadow-type",
      GTK_SHADOW_IN, "overlay-scrolling", FALSE, "height-request",
      n_types > MAX_UNSEARCHED ? MAX_HEIGHT : -1, NULL);
  gtk_container_add(GTK_CONTAINER(frame), list);
  gtk_container_add(GTK_CONTAINER(box), frame);
  return box;
}
