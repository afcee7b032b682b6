#include "ui/side/legend-list.h"

#include <glib/gi18n.h>

#include "analysis/names.h"
#include "analysis/units.h"
#include "ui/number-model.h"
#include "ui/side/swatch.h"

/* Rows that are added in one turn of the main loop, or removed one by one. */
#define BATCH 1000
/* Rows that are listed before the user scrolls to their end. GTK takes rows down one by one, and a
 * million would hold up the window. */
#define FIRST_LIMIT 20000

struct _LvLegendList {
  GtkTreeView parent_instance;
  LvNumberModel *numbers;
  GArray *entries;
  const LvTrace *trace;
  const char *selected; /* a name, also while it is not listed */
  guint limit;          /* of the rows that are listed */
  guint resize_source;
  bool is_updating;
};

G_DEFINE_FINAL_TYPE(LvLegendList, lv_legend_list, GTK_TYPE_TREE_VIEW)

static const char *name_kind(LvKind kind) {
  if (kind == LV_KIND_STATE)
    return "";
  return kind == LV_KIND_COUNTER ? _("counter") : _("event");
}

static guint toggled_signal;
static guint selected_signal;

/* A row that waits to be removed is blank. */
static const LvLegendEntry *entry_at(LvLegendList *self, GtkTreeIter *row) {
  static const LvLegendEntry blank = {.name = ""};
  const uint32_t number = lv_number_model_row(row);
  return number < self->entries->len ? &g_array_index(self->entries, LvLegendEntry, number)
                                     : &blank;
}

static GtkTreeSelection *selection_of(LvLegendList *self) {
  return gtk_tree_view_get_selection(GTK_TREE_VIEW(self));
}

const LvLegendEntry *lv_legend_list_get_selected(LvLegendList *self) {
  GtkTreeIter row;
  if (!gtk_tree_selection_get_selected(selection_of(self), NULL, &row))
    return NULL;
  const LvLegendEntry *entry = entry_at(self, &row);
  return entry->color != 0 ? entry : NULL;
}

static void on_selection_changed(LvLegendList *self) {
  if (self->is_updating)
    return;
  const LvLegendEntry *entry = lv_legend_list_get_selected(self);
  self->selected = entry ? entry->name : NULL;
  g_signal_emit(self, selected_signal, 0);
}

static void restore_selection(LvLegendList *self) {
  const LvLegendEntry *current = lv_legend_list_get_selected(self);
  if (!self->selected || (current && current->name == self->selected))
    return;
  gtk_tree_selection_unselect_all(selection_of(self));
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self));
  const double position = gtk_adjustment_get_value(scroll);
  const guint n_rows = lv_number_model_get_n_listed(self->numbers);
  for (guint i = 0; i < MIN(self->entries->len, n_rows); i++) {
    if (g_array_index(self->entries, LvLegendEntry, i).name != self->selected)
      continue;
    g_autoptr(GtkTreePath) path = gtk_tree_path_new_from_indices((int)i, -1);
    gtk_tree_view_set_cursor(GTK_TREE_VIEW(self), path, NULL, FALSE);
    gtk_adjustment_set_value(scroll, position);
    return;
  }
}

/* Screen readers keep a row's text until they are told of a change. */
static void renew_rows_in_sight(LvLegendList *self) {
  g_autoptr(GtkTreePath) path = NULL;
  g_autoptr(GtkTreePath) last = NULL;
  GtkTreeModel *model = GTK_TREE_MODEL(self->numbers);
  if (!gtk_tree_view_get_visible_range(GTK_TREE_VIEW(self), &path, &last))
    return;
  for (GtkTreeIter row;
       gtk_tree_path_compare(path, last) <= 0 && gtk_tree_model_get_iter(model, &row, path);
       gtk_tree_path_next(path))
    gtk_tree_model_row_changed(model, path, &row);
}

static gboolean resize(void *data) {
  LvLegendList *self = data;
  const guint n_wanted = MIN(self->entries->len, self->limit);
  guint n_rows = lv_number_model_get_n_listed(self->numbers);
  self->is_updating = true;
  if (n_rows > n_wanted + BATCH) {
    g_object_unref(self->numbers);
    self->numbers = lv_number_model_new(NULL, 0);
    gtk_tree_view_set_model(GTK_TREE_VIEW(self), GTK_TREE_MODEL(self->numbers));
    n_rows = 0;
  }
  n_rows = MIN(n_rows + BATCH, n_wanted);
  lv_number_model_set_n_listed(self->numbers, n_rows);
  restore_selection(self);
  self->is_updating = false;
  g_signal_emit(self, selected_signal, 0);
  if (n_rows == n_wanted)
    self->resize_source = 0;
  return n_rows != n_wanted;
}

void lv_legend_list_set_entries(LvLegendList *self, GArray *entries, const LvTrace *trace) {
  g_array_unref(self->entries);
  self->entries = g_array_ref(entries);
  self->trace = trace;
  g_clear_handle_id(&self->resize_source, g_source_remove);
  if (resize(self))
    self->resize_source = g_idle_add(resize, self);
  renew_rows_in_sight(self);
}

static void show_check(GtkTreeViewColumn *column, GtkCellRenderer *cell, GtkTreeModel *model,
                       GtkTreeIter *row, void *list) {
  const LvLegendEntry *entry = entry_at(list, row);
  g_object_set(cell, "active", !entry->is_hidden, "visible", entry->kind == LV_KIND_STATE, NULL);
}

static void show_swatch(GtkTreeViewColumn *column, GtkCellRenderer *cell, GtkTreeModel *model,
                        GtkTreeIter *row, void *list) {
  const LvColor color = entry_at(list, row)->color;
  cairo_surface_t *swatch = lv_swatch_new(color, gtk_widget_get_scale_factor(list));
  g_object_set(cell, "surface", swatch, "visible", color != 0, NULL);
  cairo_surface_destroy(swatch);
}

static void show_name(GtkTreeViewColumn *column, GtkCellRenderer *cell, GtkTreeModel *model,
                      GtkTreeIter *row, void *list) {
  const LvLegendEntry *entry = entry_at(list, row);
  g_autofree char *name = lv_name_dup_display(entry->name);
  g_object_set(cell, "text", name, "sensitive", !entry->is_hidden, NULL);
}

static void show_share(GtkTreeViewColumn *column, GtkCellRenderer *cell, GtkTreeModel *model,
                       GtkTreeIter *row, void *list) {
  const LvLegendEntry *entry = entry_at(list, row);
  g_autofree char *share = entry->kind == LV_KIND_STATE && !entry->is_absent
                               ? lv_format_ratio(entry->share)
                               : g_strdup(name_kind(entry->kind));
  g_object_set(cell, "text", share, "sensitive", !entry->is_hidden, NULL);
}

static gboolean lv_legend_list_query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                                             GtkTooltip *tooltip) {
  LvLegendList *self = LV_LEGEND_LIST(widget);
  g_autoptr(GtkTreePath) path = NULL;
  GtkTreeIter row;
  if (!gtk_tree_view_get_tooltip_context(GTK_TREE_VIEW(self), &x, &y, by_keyboard, NULL, &path,
                                         &row))
    return FALSE;
  const LvLegendEntry *entry = entry_at(self, &row);
  g_autofree char *name = lv_name_dup_display(entry->name);
  g_autofree char *time = entry->kind == LV_KIND_STATE
                              ? lv_format_duration(self->trace, entry->ticks)
                              : g_strdup(name_kind(entry->kind));
  g_autofree char *markup = g_markup_printf_escaped("<b>%s</b>\n%s", name, time);
  gtk_tooltip_set_markup(tooltip, markup);
  gtk_tree_view_set_tooltip_row(GTK_TREE_VIEW(self), tooltip, path);
  return entry->color != 0;
}

static void on_check_toggled(LvLegendList *self, const char *row) {
  g_autoptr(GtkTreePath) path = gtk_tree_path_new_from_string(row);
  gtk_tree_view_set_cursor(GTK_TREE_VIEW(self), path, NULL, FALSE);
  g_signal_emit(self, toggled_signal, 0);
}

static GtkTreeViewColumn *add_column(LvLegendList *self, const char *title, int width) {
  GtkTreeViewColumn *column = g_object_new(GTK_TYPE_TREE_VIEW_COLUMN, "title", title, "sizing",
                                           GTK_TREE_VIEW_COLUMN_FIXED, "fixed-width", width, NULL);
  gtk_tree_view_append_column(GTK_TREE_VIEW(self), column);
  return column;
}

static void add_cell(LvLegendList *self, GtkTreeViewColumn *column, GtkCellRenderer *cell,
                     GtkTreeCellDataFunc show) {
  gtk_tree_view_column_pack_start(column, cell, GTK_IS_CELL_RENDERER_TEXT(cell));
  gtk_tree_view_column_set_cell_data_func(column, cell, show, self, NULL);
}

static void add_columns(LvLegendList *self) {
  GtkCellRenderer *check = gtk_cell_renderer_toggle_new();
  g_signal_connect_swapped(check, "toggled", G_CALLBACK(on_check_toggled), self);
  add_cell(self, add_column(self, _("Shown"), 32), check, show_check);

  GtkTreeViewColumn *names = add_column(self, _("Name"), 60);
  gtk_tree_view_column_set_expand(names, TRUE);
  add_cell(self, names, g_object_new(GTK_TYPE_CELL_RENDERER_PIXBUF, "xpad", 2, NULL), show_swatch);
  add_cell(self, names,
           g_object_new(GTK_TYPE_CELL_RENDERER_TEXT, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "ypad", 3,
                        "xpad", 4, NULL),
           show_name);

  g_autoptr(PangoLayout) widest = gtk_widget_create_pango_layout(GTK_WIDGET(self), ">99.9%");
  int width = 0;
  pango_layout_get_pixel_size(widest, &width, NULL);
  add_cell(self, add_column(self, _("Share"), width + 20),
           g_object_new(GTK_TYPE_CELL_RENDERER_TEXT, "xalign", 1.0, "xpad", 6, NULL), show_share);
}

static void on_scrolled(LvLegendList *self, GtkAdjustment *scroll) {
  renew_rows_in_sight(self);
  const bool is_near_end =
      gtk_adjustment_get_value(scroll) + 2 * gtk_adjustment_get_page_size(scroll) >=
      gtk_adjustment_get_upper(scroll);
  if (is_near_end && !self->is_updating && !self->resize_source &&
      self->limit < self->entries->len) {
    self->limit *= 2;
    self->resize_source = g_idle_add(resize, self);
  }
}

static void follow_scrolling(LvLegendList *self) {
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self));
  if (scroll)
    g_signal_connect_object(scroll, "value-changed", G_CALLBACK(on_scrolled), self,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

static void lv_legend_list_destroy(GtkWidget *widget) {
  LvLegendList *self = LV_LEGEND_LIST(widget);
  self->is_updating = true;
  g_clear_handle_id(&self->resize_source, g_source_remove);
  GTK_WIDGET_CLASS(lv_legend_list_parent_class)->destroy(widget);
}

static void lv_legend_list_finalize(GObject *object) {
  LvLegendList *self = LV_LEGEND_LIST(object);
  g_array_unref(self->entries);
  g_object_unref(self->numbers);
  G_OBJECT_CLASS(lv_legend_list_parent_class)->finalize(object);
}

static guint add_signal(const char *name) {
  return g_signal_new(name, LV_TYPE_LEGEND_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                      G_TYPE_NONE, 0);
}

static void lv_legend_list_class_init(LvLegendListClass *class) {
  G_OBJECT_CLASS(class)->finalize = lv_legend_list_finalize;
  GTK_WIDGET_CLASS(class)->destroy = lv_legend_list_destroy;
  GTK_WIDGET_CLASS(class)->query_tooltip = lv_legend_list_query_tooltip;
  toggled_signal = add_signal("toggled");
  selected_signal = add_signal("entry-selected");
}

static void lv_legend_list_init(LvLegendList *self) {
  self->numbers = lv_number_model_new(NULL, 0);
  self->limit = FIRST_LIMIT;
  self->entries = g_array_new(FALSE, FALSE, sizeof(LvLegendEntry));
  add_columns(self);
  g_object_set(self, "model", self->numbers, "fixed-height-mode", TRUE, "headers-visible", FALSE,
               "enable-search", FALSE, "search-column", -1, "has-tooltip", TRUE, NULL);
  g_signal_connect_swapped(selection_of(self), "changed", G_CALLBACK(on_selection_changed), self);
  g_signal_connect(self, "notify::vadjustment", G_CALLBACK(follow_scrolling), NULL);
}
