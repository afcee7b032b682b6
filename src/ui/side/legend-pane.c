#include "ui/side/legend-pane.h"

#include <glib/gi18n.h>
#include <math.h>

#include "render/color.h"
#include "ui/errand.h"
#include "ui/side/legend-list.h"
#include "ui/timeline/overlay-keys.h"

struct _LvLegendPane {
  GtkBox parent_instance;
  GtkEntry *search;
  LvLegendList *list;
  GtkLabel *footnote;
  GtkWidget *color_button;
  GtkWidget *scheme_check;
  GMenuModel *menu_model;
  GtkWidget *menu; /* made on first use */
  GActionMap *actions;
  LvCanvas *canvas; /* NULL once destroyed */
  LvErrand *errand;
  LvView *counted; /* the view that is listed, or being counted */
};

G_DEFINE_FINAL_TYPE(LvLegendPane, lv_legend_pane, GTK_TYPE_BOX)

typedef struct {
  LvLayout *layout;
  char *search;
} Request;

static void free_request(void *data) {
  Request *request = data;
  lv_layout_unref(request->layout);
  g_free(request->search);
  g_free(request);
}

static void *count_states(void *input, GCancellable *cancellable) {
  const Request *request = input;
  return lv_legend_new_for_editing(request->layout, request->search, cancellable);
}

static LvDocument *document_of(LvLegendPane *self) {
  return lv_canvas_get_document(self->canvas);
}

static void on_counted(void *owner, void *result) {
  LvLegendPane *self = owner;
  GArray *entries = result;
  if (!self->canvas)
    return;
  lv_legend_list_set_entries(self->list, entries, lv_document_get_trace(document_of(self)));
  gtk_label_set_text(self->footnote, gtk_entry_get_text_length(self->search) > 0
                                         ? _("No such name")
                                         : _("No states in this range"));
  gtk_widget_set_visible(GTK_WIDGET(self->footnote), entries->len == 0);
}

static bool same_legend(const LvView *a, const LvView *b) {
  return a->from == b->from && a->to == b->to && lv_view_same_rows(a, b) &&
         lv_view_same_colors(a, b);
}

static void refresh(LvLegendPane *self) {
  if (!self->canvas || !gtk_widget_get_mapped(GTK_WIDGET(self)))
    return;
  LvLayout *layout = lv_canvas_get_layout(self->canvas);
  if (self->counted && same_legend(self->counted, lv_layout_view(layout)))
    return;
  g_clear_pointer(&self->counted, lv_view_free);
  self->counted = lv_view_copy(lv_layout_view(layout));
  const Request request = {lv_layout_ref(layout), g_strdup(gtk_entry_get_text(self->search))};
  lv_errand_request(self->errand, g_memdup2(&request, sizeof request));
}

static void forget_counts(LvLegendPane *self) {
  g_clear_pointer(&self->counted, lv_view_free);
}

static void on_search_changed(LvLegendPane *self) {
  forget_counts(self);
  refresh(self);
}

static void clear_search(LvLegendPane *self) {
  gtk_entry_set_text(self->search, "");
}

static void focus_list(LvLegendPane *self) {
  g_autoptr(GtkTreePath) first = gtk_tree_path_new_first();
  gtk_tree_view_set_cursor(GTK_TREE_VIEW(self->list), first, NULL, FALSE);
  gtk_widget_grab_focus(GTK_WIDGET(self->list));
}

static void enable(LvLegendPane *self, const char *action, bool is_enabled) {
  g_simple_action_set_enabled(G_SIMPLE_ACTION(g_action_map_lookup_action(self->actions, action)),
                              is_enabled);
}

static void update_controls(LvLegendPane *self) {
  if (!self->canvas)
    return;
  const LvNameStyles *styles = &lv_document_get_view(document_of(self))->styles;
  const LvLegendEntry *entry = lv_legend_list_get_selected(self->list);
  enable(self, "toggle", entry && entry->kind == LV_KIND_STATE);
  enable(self, "isolate", entry && entry->kind == LV_KIND_STATE);
  enable(self, "show-all", lv_name_styles_hides_any(styles));
  enable(self, "choose-color", entry != NULL);
  enable(self, "reset-color", entry && lv_name_styles_color(styles, entry->name) != 0);
  gtk_widget_set_sensitive(self->color_button, entry != NULL);
  const LvColor color = entry ? entry->color : LV_RGB(0xc0c0c0);
  const GdkRGBA rgba = {lv_color_channel(color, 16), lv_color_channel(color, 8),
                        lv_color_channel(color, 0), 1};
  /* This would also replace what is being chosen in the button's dialog. */
  if (!gtk_grab_get_current() || gtk_grab_get_current() == self->menu)
    gtk_color_chooser_set_rgba(GTK_COLOR_CHOOSER(self->color_button), &rgba);
}

/* The list follows at once, without waiting for the picture. */
static void set_view(LvLegendPane *self, const LvView *view) {
  lv_document_set_view(document_of(self), view);
  refresh(self);
}

static void toggle(GSimpleAction *action, GVariant *parameter, void *pane) {
  const char *name = lv_legend_list_get_selected(LV_LEGEND_PANE(pane)->list)->name;
  g_autoptr(LvView) view = lv_document_dup_view(document_of(pane));
  lv_name_styles_set_hidden(&view->styles, name, !lv_name_styles_hides(&view->styles, name));
  set_view(pane, view);
}

static void isolate(GSimpleAction *action, GVariant *parameter, void *pane) {
  g_autoptr(LvView) view = lv_document_dup_view(document_of(pane));
  lv_name_styles_show_only(&view->styles,
                           lv_legend_list_get_selected(LV_LEGEND_PANE(pane)->list)->name);
  set_view(pane, view);
}

static void show_all(GSimpleAction *action, GVariant *parameter, void *pane) {
  g_autoptr(LvView) view = lv_document_dup_view(document_of(pane));
  lv_name_styles_show_only(&view->styles, NULL);
  set_view(pane, view);
}

static void choose_color(GSimpleAction *action, GVariant *parameter, void *pane) {
  gtk_button_clicked(GTK_BUTTON(LV_LEGEND_PANE(pane)->color_button));
}

static void set_color(LvLegendPane *self, LvColor color) {
  const LvLegendEntry *entry = lv_legend_list_get_selected(self->list);
  if (!entry)
    return;
  g_autoptr(LvView) view = lv_document_dup_view(document_of(self));
  lv_name_styles_set_color(&view->styles, entry->name, color);
  set_view(self, view);
}

static void reset_color(GSimpleAction *action, GVariant *parameter, void *pane) {
  set_color(pane, 0);
}

static void on_color_set(LvLegendPane *self, GtkColorChooser *chooser) {
  GdkRGBA rgba;
  gtk_color_chooser_get_rgba(chooser, &rgba);
  set_color(self,
            LV_RGB((LvColor)lround(rgba.red * 255) << 16 | (LvColor)lround(rgba.green * 255) << 8 |
                   (LvColor)lround(rgba.blue * 255)));
}

static void on_toggled(LvLegendPane *self) {
  g_action_group_activate_action(G_ACTION_GROUP(self->actions), "toggle", NULL);
}

static gboolean on_list_key(LvLegendPane *self, GdkEventKey *event) {
  const bool is_enter = event->keyval == GDK_KEY_Return || event->keyval == GDK_KEY_KP_Enter;
  if (event->keyval == GDK_KEY_space)
    on_toggled(self);
  else if (is_enter)
    g_action_group_activate_action(G_ACTION_GROUP(self->actions),
                                   event->state & GDK_SHIFT_MASK ? "show-all" : "isolate", NULL);
  return is_enter || event->keyval == GDK_KEY_space;
}

static GtkMenu *menu_of(LvLegendPane *self) {
  if (!self->menu) {
    self->menu = gtk_menu_new_from_model(self->menu_model);
    gtk_menu_attach_to_widget(GTK_MENU(self->menu), GTK_WIDGET(self), NULL);
  }
  return GTK_MENU(self->menu);
}

static gboolean on_menu_key(LvLegendPane *self) {
  GtkTreeView *list = GTK_TREE_VIEW(self->list);
  g_autoptr(GtkTreePath) path = NULL;
  GdkRectangle row;
  gtk_tree_view_get_cursor(list, &path, NULL);
  gtk_tree_view_get_cell_area(list, path, gtk_tree_view_get_column(list, 1), &row);
  gtk_menu_popup_at_rect(menu_of(self), gtk_tree_view_get_bin_window(list), &row,
                         GDK_GRAVITY_SOUTH_WEST, GDK_GRAVITY_NORTH_WEST, NULL);
  return GDK_EVENT_STOP;
}

static gboolean on_list_button(LvLegendPane *self, GdkEventButton *event) {
  if (!gdk_event_triggers_context_menu((GdkEvent *)event))
    return GDK_EVENT_PROPAGATE;
  g_autoptr(GtkTreePath) path = NULL;
  if (gtk_tree_view_get_path_at_pos(GTK_TREE_VIEW(self->list), (int)event->x, (int)event->y, &path,
                                    NULL, NULL, NULL))
    gtk_tree_view_set_cursor(GTK_TREE_VIEW(self->list), path, NULL, FALSE);
  gtk_menu_popup_at_pointer(menu_of(self), (GdkEvent *)event);
  return GDK_EVENT_STOP;
}

static bool declares_colors(const LvTrace *trace) {
  for (LvId id = 0; id < trace->n_values; id++)
    if (trace->values[id].color != 0)
      return true;
  return false;
}

void lv_legend_pane_set_canvas(LvLegendPane *self, LvCanvas *canvas) {
  g_set_weak_pointer(&self->canvas, canvas);
  g_signal_connect_object(document_of(self), "trace-changed", G_CALLBACK(forget_counts), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(canvas, "settled", G_CALLBACK(refresh), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(document_of(self), "view-changed", G_CALLBACK(update_controls), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_after(self, "map", G_CALLBACK(refresh), NULL);
  gtk_container_add_with_properties(GTK_CONTAINER(self), lv_overlay_keys_new(canvas), "position", 1,
                                    NULL);
  gtk_widget_set_visible(self->scheme_check,
                         declares_colors(lv_document_get_trace(document_of(self))));
  update_controls(self);
}

static void lv_legend_pane_destroy(GtkWidget *widget) {
  LvLegendPane *self = LV_LEGEND_PANE(widget);
  g_clear_weak_pointer(&self->canvas);
  g_clear_pointer(&self->counted, lv_view_free);
  g_clear_pointer(&self->errand, lv_errand_free);
  g_clear_pointer(&self->menu, gtk_widget_destroy);
  g_clear_object(&self->actions);
  GTK_WIDGET_CLASS(lv_legend_pane_parent_class)->destroy(widget);
}

static void lv_legend_pane_class_init(LvLegendPaneClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  widget_class->destroy = lv_legend_pane_destroy;
  g_type_ensure(LV_TYPE_LEGEND_LIST);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/loomview/Loomview/ui/legend-pane.ui");
  gtk_widget_class_bind_template_child(widget_class, LvLegendPane, search);
  gtk_widget_class_bind_template_child(widget_class, LvLegendPane, list);
  gtk_widget_class_bind_template_child(widget_class, LvLegendPane, footnote);
  gtk_widget_class_bind_template_child(widget_class, LvLegendPane, color_button);
  gtk_widget_class_bind_template_child(widget_class, LvLegendPane, scheme_check);
  gtk_widget_class_bind_template_child(widget_class, LvLegendPane, menu_model);
  gtk_widget_class_bind_template_callback(widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback(widget_class, clear_search);
  gtk_widget_class_bind_template_callback(widget_class, focus_list);
  gtk_widget_class_bind_template_callback(widget_class, update_controls);
  gtk_widget_class_bind_template_callback(widget_class, on_toggled);
  gtk_widget_class_bind_template_callback(widget_class, on_list_key);
  gtk_widget_class_bind_template_callback(widget_class, on_list_button);
  gtk_widget_class_bind_template_callback(widget_class, on_menu_key);
  gtk_widget_class_bind_template_callback(widget_class, on_color_set);
}

static void lv_legend_pane_init(LvLegendPane *self) {
  static const GActionEntry actions[] = {
      {"toggle", .activate = toggle},           {"isolate", .activate = isolate},
      {"show-all", .activate = show_all},       {"choose-color", .activate = choose_color},
      {"reset-color", .activate = reset_color},
  };
  self->actions = G_ACTION_MAP(g_simple_action_group_new());
  g_action_map_add_action_entries(self->actions, actions, G_N_ELEMENTS(actions), self);
  gtk_widget_insert_action_group(GTK_WIDGET(self), "legend", G_ACTION_GROUP(self->actions));
  gtk_widget_init_template(GTK_WIDGET(self));
  self->errand =
      lv_errand_new(count_states, free_request, (GDestroyNotify)g_array_unref, on_counted, self);
}
