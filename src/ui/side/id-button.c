#include "ui/side/id-button.h"

#include <glib/gi18n.h>

#define MAX_LISTED 300
#define LIST_WIDTH 280
#define LIST_HEIGHT 240

struct _LvIdButton {
  GtkMenuButton parent_instance;
  LvTrace *trace;
  uint32_t n_ids;
  LvDupLabel dup_trace_label;
  char *(*dup_label)(const void *list, LvId id);
  const void *list;
  LvId shown;
  GtkLabel *label;
  GtkEntry *search;
  GtkListStore *store;
  GtkWidget *more;
};

G_DEFINE_FINAL_TYPE(LvIdButton, lv_id_button, GTK_TYPE_MENU_BUTTON)

enum {
  COLUMN_ID,
  COLUMN_LABEL,
};

static void fill(LvIdButton *self) {
  gtk_list_store_clear(self->store);
  LvId id = 0;
  for (int n_listed = 0; id < self->n_ids && n_listed < MAX_LISTED; id++) {
    g_autofree char *label = self->dup_label(self->list, id);
    if (strcasestr(label, gtk_entry_get_text(self->search)))
      gtk_list_store_insert_with_values(self->store, NULL, n_listed++, COLUMN_ID, id, COLUMN_LABEL,
                                        label, -1);
  }
  gtk_widget_set_visible(self->more, id < self->n_ids);
}

static void choose(LvIdButton *self, GtkTreePath *path) {
  GtkTreeIter iter;
  guint id = 0;
  if (!gtk_tree_model_get_iter(GTK_TREE_MODEL(self->store), &iter, path))
    return;
  gtk_tree_model_get(GTK_TREE_MODEL(self->store), &iter, COLUMN_ID, &id, -1);
  gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(self), FALSE);
  g_signal_emit_by_name(self, "chosen", id);
}

static void choose_first(LvIdButton *self) {
  g_autoptr(GtkTreePath) first = gtk_tree_path_new_first();
  fill(self);
  choose(self, first);
}

static void start_search(LvIdButton *self) {
  gtk_entry_set_text(self->search, "");
  fill(self);
}

static GtkWidget *new_list(LvIdButton *self) {
  GtkWidget *list = g_object_new(GTK_TYPE_TREE_VIEW, "model", self->store, "headers-visible", FALSE,
                                 "enable-search", FALSE, "activate-on-single-click", TRUE, NULL);
  gtk_tree_view_insert_column_with_attributes(
      GTK_TREE_VIEW(list), -1, NULL,
      g_object_new(GTK_TYPE_CELL_RENDERER_TEXT, "ellipsize", PANGO_ELLIPSIZE_START, NULL), "text",
      COLUMN_LABEL, NULL);
  atk_object_set_name(gtk_widget_get_accessible(list), _("Choices"));
  g_signal_connect_swapped(list, "row-activated", G_CALLBACK(choose), self);
  return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", list, "hscrollbar-policy",
                      GTK_POLICY_NEVER, "shadow-type", GTK_SHADOW_IN, "width-request", LIST_WIDTH,
                      "height-request", LIST_HEIGHT, NULL);
}

static GtkWidget *new_popover(LvIdButton *self) {
  GtkContainer *box = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing",
                                   6, "margin", 6, NULL);
  self->search = GTK_ENTRY(gtk_search_entry_new());
  atk_object_set_name(gtk_widget_get_accessible(GTK_WIDGET(self->search)), _("Search Choices"));
  g_signal_connect_swapped(self->search, "search-changed", G_CALLBACK(fill), self);
  g_signal_connect_swapped(self->search, "activate", G_CALLBACK(choose_first), self);
  self->more = gtk_label_new(_("Search to see the others"));
  gtk_container_add(box, GTK_WIDGET(self->search));
  gtk_container_add(box, new_list(self));
  gtk_container_add(box, self->more);
  gtk_widget_show_all(GTK_WIDGET(box));
  GtkWidget *popover = g_object_new(GTK_TYPE_POPOVER, "child", box, NULL);
  g_signal_connect_swapped(popover, "show", G_CALLBACK(start_search), self);
  return popover;
}

static char *dup_trace_label(const void *button, LvId id) {
  const LvIdButton *self = button;
  return self->dup_trace_label(self->trace, id);
}

LvIdButton *lv_id_button_new_for_list(uint32_t n_ids, char *(*dup_label)(const void *list, LvId id),
                                      const void *list) {
  LvIdButton *self = g_object_new(LV_TYPE_ID_BUTTON, NULL);
  self->n_ids = n_ids;
  self->dup_label = dup_label;
  self->list = list;
  return self;
}

LvIdButton *lv_id_button_new(LvTrace *trace, uint32_t n_ids, LvDupLabel dup_label) {
  LvIdButton *self = lv_id_button_new_for_list(n_ids, dup_trace_label, NULL);
  self->list = self;
  self->trace = lv_trace_ref(trace);
  self->dup_trace_label = dup_label;
  lv_id_button_show_id(self, 0);
  return self;
}

void lv_id_button_show_id(LvIdButton *self, LvId id) {
  if (id == self->shown)
    return;
  g_autofree char *label = self->dup_label(self->list, id);
  lv_id_button_show_text(self, label);
  self->shown = id;
}

void lv_id_button_show_text(LvIdButton *self, const char *label) {
  self->shown = LV_NONE;
  gtk_label_set_text(self->label, label);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self), label);
}

static void finalize(GObject *object) {
  LvIdButton *self = LV_ID_BUTTON(object);
  g_clear_pointer(&self->trace, lv_trace_unref);
  g_object_unref(self->store);
  G_OBJECT_CLASS(lv_id_button_parent_class)->finalize(object);
}

static void lv_id_button_class_init(LvIdButtonClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  g_signal_new("chosen", LV_TYPE_ID_BUTTON, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
               G_TYPE_UINT);
}

static void lv_id_button_init(LvIdButton *self) {
  self->shown = LV_NONE;
  self->store = gtk_list_store_new(2, G_TYPE_UINT, G_TYPE_STRING);
  self->label = g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_START, "xalign", 0.0,
                             "max-width-chars", 1, "hexpand", TRUE, NULL);
  GtkContainer *box = GTK_CONTAINER(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 4));
  gtk_container_add(box, GTK_WIDGET(self->label));
  gtk_container_add(box, gtk_image_new_from_icon_name("pan-down-symbolic", GTK_ICON_SIZE_BUTTON));
  gtk_container_remove(GTK_CONTAINER(self), gtk_bin_get_child(GTK_BIN(self)));
  gtk_container_add(GTK_CONTAINER(self), GTK_WIDGET(box));
  gtk_menu_button_set_popover(GTK_MENU_BUTTON(self), new_popover(self));
}
