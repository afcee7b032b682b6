#include "gtk-leaks.h"

#include <gtk/gtk.h>

static gboolean (*expand_or_collapse)(GtkTreeView *view, gboolean is_logical, gboolean expands,
                                      gboolean opens_all);

/* The chooser of emoji leaks when it is searched, and when it is closed early. */
static gboolean forbid_emoji(GSignalInvocationHint *hint, guint n_values, const GValue *values,
                             void *unused) {
  void *widget = g_value_get_object(values);
  if (GTK_IS_ENTRY(widget) || GTK_IS_TEXT_VIEW(widget))
    g_object_set(widget, "input-hints", GTK_INPUT_HINT_NO_EMOJI, NULL);
  return TRUE;
}

/* On a row without children, GTK does nothing but lose the row's path. */
static gboolean expand_only_parents(GtkTreeView *view, gboolean is_logical, gboolean expands,
                                    gboolean opens_all) {
  GtkTreeModel *model = gtk_tree_view_get_model(view);
  g_autoptr(GtkTreePath) path = NULL;
  GtkTreeIter row;
  gtk_tree_view_get_cursor(view, &path, NULL);
  return path && gtk_tree_model_get_iter(model, &row, path) &&
         gtk_tree_model_iter_has_child(model, &row) &&
         expand_or_collapse(view, is_logical, expands, opens_all);
}

void gtk_leaks_avoid(void) {
  GtkTreeViewClass *class = g_type_class_ref(GTK_TYPE_TREE_VIEW);
  expand_or_collapse = class->expand_collapse_cursor_row;
  class->expand_collapse_cursor_row = expand_only_parents;
  g_signal_add_emission_hook(g_signal_lookup("event", GTK_TYPE_WIDGET), 0, forbid_emoji, NULL,
                             NULL);
}
