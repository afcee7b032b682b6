#include "ui/side/state-type-list.h"

#include <glib/gi18n.h>

#include "analysis/names.h"

typedef struct {
  LvId name;
  bool is_main; /* on some container */
  GtkToggleButton *button;
} Type;

typedef struct {
  LvDocument *document;
  GArray *types;
  bool is_following;
} List;

static void free_list(void *data) {
  List *list = data;
  g_array_unref(list->types);
  g_free(list);
}

static GArray *list_types(const LvTrace *trace) {
  GArray *types = g_array_new(FALSE, FALSE, sizeof(Type));
  g_autofree guint *count_at_name = g_new0(guint, trace->n_strings);
  for (LvId id = 0; id < trace->n_tracks; id++) {
    const LvTrack *track = &trace->tracks[id];
    const Type type = {.name = trace->types[track->type].name};
    if (track->kind != LV_KIND_STATE)
      continue;
    if (count_at_name[type.name] == 0)
      count_at_name[type.name] = g_array_append_val(types, type)->len;
    g_array_index(types, Type, count_at_name[type.name] - 1).is_main |=
        trace->containers[track->container].main_track == id;
  }
  return types;
}

static void follow_view(GtkWidget *box) {
  List *list = g_object_get_data(G_OBJECT(box), "list");
  const LvRowChoice *choice = &lv_document_get_view(list->document)->rows;
  list->is_following = true;
  for (guint i = 0; i < list->types->len; i++) {
    const Type *type = &g_array_index(list->types, Type, i);
    gtk_toggle_button_set_active(type->button, lv_row_choice_count_types(choice) > 0
                                                   ? lv_row_choice_has_type(choice, type->name)
                                                   : type->is_main);
  }
  list->is_following = false;
}

static void apply(GtkWidget *box) {
  const List *list = g_object_get_data(G_OBJECT(box), "list");
  if (list->is_following)
    return;
  g_autoptr(LvView) view = lv_document_dup_view(list->document);
  bool is_default = true;
  for (guint i = 0; i < list->types->len; i++) {
    const Type *type = &g_array_index(list->types, Type, i);
    const bool is_chosen = gtk_toggle_button_get_active(type->button);
    lv_row_choice_set_type(&view->rows, type->name, is_chosen);
    is_default &= is_chosen == type->is_main;
  }
  if (is_default)
    lv_row_choice_reset_types(&view->rows);
  lv_document_set_view(list->document, view);
  /* Clearing the last box brings back the default, which may be no change of the view. */
  follow_view(box);
}

static void detach(GtkWidget *box, LvDocument *document) {
  g_signal_handlers_disconnect_by_data(document, box);
}

GtkWidget *lv_state_type_list_new(LvDocument *document) {
  const LvTrace *trace = lv_document_get_trace(document);
  g_autoptr(GArray) types = list_types(trace);
  if (types->len < 2)
    return NULL;
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 2);
  atk_object_set_name(gtk_widget_get_accessible(box), _("State Types"));
  for (guint i = 0; i < types->len; i++) {
    Type *type = &g_array_index(types, Type, i);
    g_autofree char *name = lv_name_dup_printable(lv_trace_string(trace, type->name));
    GtkWidget *button = gtk_check_button_new_with_label(name);
    gtk_label_set_ellipsize(GTK_LABEL(gtk_bin_get_child(GTK_BIN(button))), PANGO_ELLIPSIZE_MIDDLE);
    gtk_widget_set_tooltip_text(button, name);
    g_signal_connect_swapped(button, "toggled", G_CALLBACK(apply), box);
    gtk_container_add(GTK_CONTAINER(box), button);
    type->button = GTK_TOGGLE_BUTTON(button);
  }
  const List list = {document, g_steal_pointer(&types), false};
  g_object_set_data_full(G_OBJECT(box), "list", g_memdup2(&list, sizeof list), free_list);
  g_signal_connect_swapped(document, "view-changed", G_CALLBACK(follow_view), box);
  g_signal_connect_object(box, "destroy", G_CALLBACK(detach), document, 0);
  follow_view(box);
  gtk_widget_show_all(box);
  return box;
}
