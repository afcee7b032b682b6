#include "ui/side/rows-section.h"

#include <glib/gi18n.h>

#include "analysis/names.h"
#include "render/fold-levels.h"
#include "ui/row-sorter.h"
#include "ui/side/state-type-list.h"

/* A tree may be any number of levels deep, but a list of them should not be. */
#define MAX_LISTED_LEVELS 20

/* The first item of the sort list; each LvSortKind follows. */
#define TRACE_ORDER 0

enum {
  STATE_LABEL,
  STATE_NAME
};

#define LV_TYPE_ROWS_SECTION (lv_rows_section_get_type())
G_DECLARE_FINAL_TYPE(LvRowsSection, lv_rows_section, LV, ROWS_SECTION, GtkGrid)

struct _LvRowsSection {
  GtkGrid parent_instance;
  GtkEntry *filter;
  GtkComboBox *sort;
  GtkEntry *state;
  GtkListStore *states; /* empty until a state is asked for */
  GtkComboBoxText *fold;
  GtkToggleButton *fits;
  GtkSpinButton *height;
  GtkWidget *types_label;
  LvCanvas *canvas;
  LvDocument *document;
  LvView *shown; /* what the controls were last set from */
  GArray *levels;
  bool is_following;
};

G_DEFINE_FINAL_TYPE(LvRowsSection, lv_rows_section, GTK_TYPE_GRID)

static const LvTrace *trace_of(LvRowsSection *self) {
  return lv_document_get_trace(self->document);
}

static void list_states(LvRowsSection *self) {
  const LvTrace *trace = trace_of(self);
  if (gtk_tree_model_iter_n_children(GTK_TREE_MODEL(self->states), NULL) > 0)
    return;
  g_autofree bool *is_listed = g_new0(bool, trace->n_strings);
  for (LvId path = 1; path < trace->n_paths; path++) {
    const LvId name = trace->values[trace->paths[path].value].name;
    if (is_listed[name])
      continue;
    is_listed[name] = true;
    g_autofree char *label = lv_name_dup_display(lv_trace_string(trace, name));
    gtk_list_store_insert_with_values(self->states, NULL, -1, STATE_LABEL, label, STATE_NAME, name,
                                      -1);
  }
}

static gboolean state_matches(GtkEntryCompletion *completion, const char *key, GtkTreeIter *iter,
                              void *unused) {
  g_autofree char *label = NULL;
  gtk_tree_model_get(gtk_entry_completion_get_model(completion), iter, STATE_LABEL, &label, -1);
  return strcasestr(label, key) != NULL;
}

static gboolean sort_by_listed_state(LvRowsSection *self, GtkTreeModel *model, GtkTreeIter *iter) {
  LvId name = LV_NONE;
  gtk_tree_model_get(model, iter, STATE_NAME, &name, -1);
  lv_row_sorter_sort(self->document, LV_SORT_STATE, name);
  return GDK_EVENT_PROPAGATE;
}

/* Takes the state of that name, or else the first that holds the text. */
static void sort_by_typed_state(LvRowsSection *self) {
  GtkTreeModel *model = GTK_TREE_MODEL(self->states);
  const char *text = gtk_entry_get_text(self->state);
  GtkTreeIter iter;
  GtkTreeIter best;
  bool is_found = false;
  for (bool more = gtk_tree_model_get_iter_first(model, &iter); more;
       more = gtk_tree_model_iter_next(model, &iter)) {
    g_autofree char *label = NULL;
    gtk_tree_model_get(model, &iter, STATE_LABEL, &label, -1);
    if (g_ascii_strcasecmp(label, text) == 0 || (!is_found && strcasestr(label, text))) {
      best = iter;
      is_found = true;
    }
  }
  if (is_found)
    sort_by_listed_state(self, model, &best);
  else
    gtk_widget_error_bell(GTK_WIDGET(self->state));
}

static void on_sort_changed(LvRowsSection *self) {
  const int item = gtk_combo_box_get_active(self->sort);
  const bool asks_state = item - 1 == LV_SORT_STATE;
  gtk_widget_set_visible(GTK_WIDGET(self->state), asks_state);
  if (asks_state)
    list_states(self);
  if (self->is_following)
    return;
  if (asks_state)
    gtk_widget_grab_focus(GTK_WIDGET(self->state));
  else if (item == TRACE_ORDER)
    lv_row_sorter_reset(self->document);
  else
    lv_row_sorter_sort(self->document, item - 1, LV_NONE);
}

static void on_filter_changed(LvRowsSection *self) {
  const char *text = gtk_entry_get_text(self->filter);
  if (self->is_following || g_strcmp0(*text ? text : NULL, self->shown->rows.filter) == 0)
    return;
  g_autoptr(LvView) view = lv_document_dup_view(self->document);
  lv_row_choice_set_filter(&view->rows, text);
  view->scroll = 0;
  lv_document_set_view(self->document, view);
}

static void on_fold_changed(LvRowsSection *self) {
  const int item = gtk_combo_box_get_active(GTK_COMBO_BOX(self->fold));
  if (self->is_following || item < 0)
    return;
  g_autoptr(LvView) view = lv_document_dup_view(self->document);
  lv_view_fold_to(view, trace_of(self),
                  item > 0 ? g_array_index(self->levels, LvFoldLevel, item - 1).depth
                           : LV_UNFOLDED);
  lv_document_set_view(self->document, view);
}

static void on_height_changed(LvRowsSection *self, GtkWidget *control) {
  if (self->is_following)
    return;
  const bool fits = control == GTK_WIDGET(self->fits) && gtk_toggle_button_get_active(self->fits);
  g_autoptr(LvView) view = lv_document_dup_view(self->document);
  const double height = gtk_spin_button_get_value(self->height);
  view->scroll =
      fits ? 0 : view->scroll * height / lv_layout_row_height(lv_canvas_get_layout(self->canvas));
  view->row_height = fits ? LV_FIT_ROWS : height;
  lv_document_set_view(self->document, view);
}

static void show_order(LvRowsSection *self, const LvSortOrder *order) {
  gtk_combo_box_set_active(self->sort, order ? (int)order->key.kind + 1 : TRACE_ORDER);
  if (order && order->key.kind == LV_SORT_STATE) {
    g_autofree char *label = lv_sort_key_dup_label(&order->key, trace_of(self));
    gtk_entry_set_text(self->state, label);
  }
}

/* No item is chosen while only some of a level is folded. */
static void show_folds(LvRowsSection *self, const LvView *view) {
  const uint32_t depth = lv_view_find_fold_depth(view, trace_of(self));
  g_autoptr(LvView) whole = lv_view_copy(view);
  lv_view_fold_to(whole, trace_of(self), depth);
  int item = depth == LV_UNFOLDED ? 0 : -1;
  for (guint i = 0; i < self->levels->len; i++)
    if (g_array_index(self->levels, LvFoldLevel, i).depth == depth &&
        lv_view_same_rows(view, whole))
      item = (int)i + 1;
  gtk_combo_box_set_active(GTK_COMBO_BOX(self->fold), item);
}

/* Only what has changed, so that a pan does not undo what is being typed. */
static void follow_view(LvRowsSection *self) {
  const LvView *view = lv_document_get_view(self->document);
  g_autoptr(LvView) before = g_steal_pointer(&self->shown);
  self->shown = lv_view_copy(view);
  self->is_following = true;
  if (!before || g_strcmp0(before->rows.filter, view->rows.filter) != 0)
    gtk_entry_set_text(self->filter, view->rows.filter ? view->rows.filter : "");
  if (!before || before->rows.order != view->rows.order)
    show_order(self, view->rows.order);
  if (!before || !lv_view_same_rows(before, view))
    show_folds(self, view);
  gtk_toggle_button_set_active(self->fits, !(view->row_height > 0));
  if (view->row_height > 0)
    gtk_spin_button_set_value(self->height, view->row_height);
  self->is_following = false;
}

static void list_levels(LvRowsSection *self) {
  const LvTrace *trace = trace_of(self);
  self->levels = lv_fold_levels_list(trace);
  g_array_set_size(self->levels, MIN(self->levels->len, MAX_LISTED_LEVELS));
  for (guint i = 0; i < self->levels->len; i++) {
    const LvContainer *example =
        &trace->containers[g_array_index(self->levels, LvFoldLevel, i).example];
    g_autofree char *name = lv_name_dup_printable(lv_trace_string(trace, example->name));
    /* Translators: a level of the container tree, by one of its members, as in "node-0, …". */
    g_autofree char *label = g_strdup_printf(_("%s, …"), name);
    gtk_combo_box_text_append_text(self->fold, label);
  }
  gtk_widget_set_sensitive(GTK_WIDGET(self->fold), self->levels->len > 0);
  g_autoptr(GList) cells = gtk_cell_layout_get_cells(GTK_CELL_LAYOUT(self->fold));
  g_object_set(cells->data, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
}

GtkWidget *lv_rows_section_new(LvCanvas *canvas) {
  LvRowsSection *self = g_object_new(LV_TYPE_ROWS_SECTION, NULL);
  self->canvas = canvas;
  self->document = lv_canvas_get_document(canvas);
  list_levels(self);
  GtkWidget *types = lv_state_type_list_new(self->document);
  if (types) {
    gtk_grid_attach_next_to(GTK_GRID(self), types, self->types_label, GTK_POS_BOTTOM, 3, 1);
    gtk_widget_show(self->types_label);
  }
  follow_view(self);
  g_signal_connect_object(self->document, "view-changed", G_CALLBACK(follow_view), self,
                          G_CONNECT_SWAPPED);
  return GTK_WIDGET(self);
}

static void lv_rows_section_destroy(GtkWidget *widget) {
  LvRowsSection *self = LV_ROWS_SECTION(widget);
  if (self->document)
    g_signal_handlers_disconnect_by_data(g_steal_pointer(&self->document), self);
  self->is_following = true;
  g_clear_pointer(&self->shown, lv_view_free);
  g_clear_pointer(&self->levels, g_array_unref);
  GTK_WIDGET_CLASS(lv_rows_section_parent_class)->destroy(widget);
}

static void lv_rows_section_class_init(LvRowsSectionClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  widget_class->destroy = lv_rows_section_destroy;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/loomview/Loomview/ui/rows-section.ui");
  gtk_widget_class_bind_template_child(widget_class, LvRowsSection, filter);
  gtk_widget_class_bind_template_child(widget_class, LvRowsSection, sort);
  gtk_widget_class_bind_template_child(widget_class, LvRowsSection, state);
  gtk_widget_class_bind_template_child(widget_class, LvRowsSection, states);
  gtk_widget_class_bind_template_child(widget_class, LvRowsSection, fold);
  gtk_widget_class_bind_template_child(widget_class, LvRowsSection, fits);
  gtk_widget_class_bind_template_child(widget_class, LvRowsSection, height);
  gtk_widget_class_bind_template_child(widget_class, LvRowsSection, types_label);
  gtk_widget_class_bind_template_callback(widget_class, on_filter_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_sort_changed);
  gtk_widget_class_bind_template_callback(widget_class, sort_by_listed_state);
  gtk_widget_class_bind_template_callback(widget_class, sort_by_typed_state);
  gtk_widget_class_bind_template_callback(widget_class, on_fold_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_height_changed);
}

static void lv_rows_section_init(LvRowsSection *self) {
  self->is_following = true;
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_entry_completion_set_match_func(gtk_entry_get_completion(self->state), state_matches, NULL,
                                      NULL);
}
