#include "ui/analyses/table-view.h"

#include <glib/gi18n.h>

#include "analysis/tables/spreadsheet.h"
#include "ui/analyses/table-branches.h"
#include "ui/analyses/table-columns.h"
#include "ui/errand.h"

#define SCROLLBAR_WIDTH 20
/* Of that, what a scrollbar seldom needs. It would show a digit of the next column. */
#define SCROLLBAR_SLACK 8
/* Outermost rows that are listed at a time. */
#define BATCH 2000U

struct _LvTableView {
  GtkBox parent_instance;
  GtkTreeView *view;
  GtkLabel *count;
  LvErrand *errand;
  LvTable *table;        /* the latest, which may not be listed yet */
  const char *sorted_by; /* a column's id, or NULL */
  bool is_descending;
  bool is_busy;
};

G_DEFINE_FINAL_TYPE(LvTableView, lv_table_view, GTK_TYPE_BOX)

typedef struct {
  LvTable *table;
  int column;
  bool is_descending;
} Sorting;

static void free_sorting(void *data) {
  Sorting *sorting = data;
  lv_table_free(sorting->table);
  g_free(sorting);
}

static void *sort(void *data, GCancellable *cancellable) {
  const Sorting *sorting = data;
  return lv_table_order_new(sorting->table, sorting->column, sorting->is_descending, cancellable);
}

static void set_busy(LvTableView *self, bool is_busy) {
  self->is_busy = is_busy;
  g_signal_emit_by_name(self, "busy-changed");
}

bool lv_table_view_is_busy(LvTableView *self) {
  return self->is_busy;
}

static LvNumberModel *model_of(LvTableView *self) {
  return LV_NUMBER_MODEL(gtk_tree_view_get_model(self->view));
}

LvTable *lv_table_view_get_table(LvTableView *self) {
  return model_of(self) ? lv_number_model_get_table(model_of(self)) : NULL;
}

int lv_table_view_get_whole_width(LvTableView *self, int most) {
  int width = SCROLLBAR_WIDTH;
  for (int i = 0; i < (int)gtk_tree_view_get_n_columns(self->view); i++) {
    GtkTreeViewColumn *column = gtk_tree_view_get_column(self->view, i);
    if (!gtk_tree_view_column_get_visible(column))
      continue;
    if (gtk_tree_view_column_get_fixed_width(column) > most - width)
      return width - SCROLLBAR_SLACK;
    width += gtk_tree_view_column_get_fixed_width(column);
  }
  return width;
}

static int sorted_column(LvTableView *self, const LvTable *table) {
  for (unsigned column = 0; column < table->n_columns; column++)
    if (g_strcmp0(table->columns[column].id, self->sorted_by) == 0)
      return (int)column;
  return LV_UNSORTED;
}

static void request_order(LvTableView *self) {
  const Sorting sorting = {lv_table_ref(self->table), sorted_column(self, self->table),
                           self->is_descending};
  lv_errand_request(self->errand, g_memdup2(&sorting, sizeof sorting));
  set_busy(self, true);
}

/* Largest first for numbers and A to Z for text, then the other way, then the table's own order. */
static void on_heading_clicked(LvTableView *self, GtkTreeViewColumn *clicked) {
  const LvTable *table = lv_table_view_get_table(self);
  if (!table)
    return;
  const LvTableColumn *column = &table->columns[lv_table_columns_index(clicked)];
  const bool first_way = lv_cell_kind_is_number(column->kind) && column->kind != LV_CELL_TIME;
  if (g_strcmp0(column->id, self->sorted_by) != 0) {
    self->sorted_by = column->id;
    self->is_descending = first_way;
  } else if (self->is_descending == first_way) {
    self->is_descending = !first_way;
  } else {
    self->sorted_by = NULL;
  }
  request_order(self);
}

static void show_headings(LvTableView *self, const LvTable *table) {
  const bool are_new = lv_table_columns_update(self->view, table);
  for (int i = 0; i < (int)table->n_columns; i++) {
    GtkTreeViewColumn *column = gtk_tree_view_get_column(self->view, i);
    if (are_new)
      g_signal_connect_swapped(column, "clicked", G_CALLBACK(on_heading_clicked), self);
    gtk_tree_view_column_set_sort_indicator(column, i == sorted_column(self, table));
    gtk_tree_view_column_set_sort_order(column, self->is_descending ? GTK_SORT_DESCENDING
                                                                    : GTK_SORT_ASCENDING);
  }
  gtk_tree_view_set_headers_visible(self->view, TRUE);
  gtk_tree_view_set_show_expanders(self->view, table->is_tree);
}

static uint32_t end_of_batch(const LvTableOrder *order, uint32_t first) {
  return MIN(first + BATCH, lv_table_order_n_children(order, LV_TABLE_TOP));
}

static void show_count(LvTableView *self) {
  LvNumberModel *model = model_of(self);
  const uint32_t n_listed = model ? lv_number_model_get_n_listed(model) : 0;
  const uint32_t n_rows =
      model ? lv_table_order_n_children(lv_number_model_get_order(model), LV_TABLE_TOP) : 0;
  g_autofree char *listed = lv_format_count(n_listed);
  g_autofree char *all = lv_format_count(n_rows);
  g_autofree char *text = g_strdup_printf(_("Rows 1 to %s of %s. Scroll for more."), listed, all);
  gtk_label_set_text(self->count, text);
  gtk_widget_set_visible(GTK_WIDGET(self->count), n_listed < n_rows);
}

static void on_scrolled(LvTableView *self, GtkAdjustment *rows) {
  const double page = gtk_adjustment_get_page_size(rows);
  if (!model_of(self) || gtk_adjustment_get_value(rows) + 2 * page < gtk_adjustment_get_upper(rows))
    return;
  LvNumberModel *model = model_of(self);
  lv_number_model_set_n_listed(
      model, end_of_batch(lv_number_model_get_order(model), lv_number_model_get_n_listed(model)));
  show_count(self);
}

static void on_sorted(void *owner, void *order) {
  LvTableView *self = owner;
  g_autoptr(GtkTreePath) top = NULL;
  if (lv_table_view_get_table(self) != self->table)
    gtk_tree_view_get_visible_range(self->view, &top, NULL);
  gtk_tree_view_set_model(self->view, NULL);
  show_headings(self, lv_table_order_table(order));
  g_autoptr(LvNumberModel) model = lv_number_model_new(order, end_of_batch(order, 0));
  gtk_tree_view_set_model(self->view, GTK_TREE_MODEL(model));
  lv_table_columns_fit(self->view);
  lv_table_branches_restore(self->view);
  GtkTreeIter iter;
  if (top && gtk_tree_model_get_iter(GTK_TREE_MODEL(model), &iter, top))
    gtk_tree_view_scroll_to_cell(self->view, top, NULL, TRUE, 0, 0);
  show_count(self);
  set_busy(self, false);
}

void lv_table_view_set_table(LvTableView *self, LvTable *table) {
  if (table == self->table)
    return;
  g_clear_pointer(&self->table, lv_table_free);
  if (table) {
    self->table = lv_table_ref(table);
    request_order(self);
    return;
  }
  lv_errand_cancel(self->errand);
  gtk_tree_view_set_model(self->view, NULL);
  gtk_tree_view_set_headers_visible(self->view, FALSE);
  show_count(self);
  set_busy(self, false);
}

void lv_table_view_await(LvTableView *self, int64_t deadline) {
  lv_errand_await(self->errand, deadline);
}

void lv_table_view_set_colors(LvTableView *self, LvPalette *palette, LvTheme theme) {
  lv_table_columns_set_colors(self->view, palette, theme);
}

/* A click that extends the selection is not meant to go anywhere. */
static void on_activated(LvTableView *self, GtkTreePath *path) {
  GdkModifierType state = 0;
  gtk_get_current_event_state(&state);
  GtkTreeIter iter;
  if (!(state & (GDK_CONTROL_MASK | GDK_SHIFT_MASK)) &&
      gtk_tree_model_get_iter(GTK_TREE_MODEL(model_of(self)), &iter, path))
    g_signal_emit_by_name(self, "row-chosen", lv_number_model_row(&iter));
}

static void append_row(GtkTreeModel *model, GtkTreePath *path, GtkTreeIter *iter, void *text) {
  const LvTable *table = lv_number_model_get_table(LV_NUMBER_MODEL(model));
  for (unsigned column = 0; column < table->n_columns; column++) {
    g_autofree char *cell = lv_table_dup_display(table, lv_number_model_row(iter), column);
    if (lv_cell_kind_is_number(table->columns[column].kind))
      g_string_append(text, cell);
    else
      lv_spreadsheet_append_pasted(text, cell);
    g_string_append_c(text, column + 1 < table->n_columns ? '\t' : '\n');
  }
}

static void append_state(GtkTreeModel *model, GtkTreePath *path, GtkTreeIter *iter, void *names) {
  const LvTable *table = lv_number_model_get_table(LV_NUMBER_MODEL(model));
  const LvId value = lv_table_origin(table, lv_number_model_row(iter)).value;
  if (value != LV_NONE)
    g_array_append_vals(names, &table->trace->values[value].name, 1);
}

GArray *lv_table_view_dup_selected_states(LvTableView *self) {
  GArray *names = g_array_new(FALSE, FALSE, sizeof(LvId));
  gtk_tree_selection_selected_foreach(gtk_tree_view_get_selection(self->view), append_state, names);
  return names;
}

static gboolean on_key(LvTableView *self, GdkEventKey *event) {
  const LvTable *table = lv_table_view_get_table(self);
  if (!table || gdk_keyval_to_lower(event->keyval) != GDK_KEY_c ||
      (event->state & gtk_accelerator_get_default_mod_mask()) != GDK_CONTROL_MASK)
    return GDK_EVENT_PROPAGATE;
  g_autoptr(GString) text = g_string_new(NULL);
  for (unsigned column = 0; column < table->n_columns; column++) {
    lv_spreadsheet_append_pasted(text, _(table->columns[column].title));
    g_string_append_c(text, column + 1 < table->n_columns ? '\t' : '\n');
  }
  gtk_tree_selection_selected_foreach(gtk_tree_view_get_selection(self->view), append_row, text);
  gtk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self), GDK_SELECTION_CLIPBOARD),
                         text->str, -1);
  return GDK_EVENT_STOP;
}

/* For names, which a column may cut short. */
static gboolean on_tooltip(LvTableView *self, int x, int y, gboolean by_key, GtkTooltip *tooltip) {
  g_autoptr(GtkTreePath) path = NULL;
  GtkTreeIter iter;
  GtkTreeViewColumn *column = NULL;
  if (by_key || !gtk_tree_view_get_tooltip_context(self->view, &x, &y, FALSE, NULL, &path, &iter) ||
      !gtk_tree_view_get_path_at_pos(self->view, x, y, NULL, &column, NULL, NULL))
    return FALSE;
  const LvTable *table = lv_table_view_get_table(self);
  const unsigned index = lv_table_columns_index(column);
  if (lv_cell_kind_is_number(table->columns[index].kind))
    return FALSE;
  g_autofree char *text = lv_table_dup_listed(table, lv_number_model_row(&iter), index);
  gtk_tooltip_set_text(tooltip, text);
  gtk_tree_view_set_tooltip_cell(self->view, tooltip, path, column, NULL);
  return *text != '\0';
}

static void lv_table_view_destroy(GtkWidget *widget) {
  LvTableView *self = LV_TABLE_VIEW(widget);
  g_clear_pointer(&self->errand, lv_errand_free);
  g_clear_pointer(&self->table, lv_table_free);
  GTK_WIDGET_CLASS(lv_table_view_parent_class)->destroy(widget);
}

static void lv_table_view_class_init(LvTableViewClass *class) {
  GTK_WIDGET_CLASS(class)->destroy = lv_table_view_destroy;
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "tableview");
  g_signal_new("row-chosen", LV_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 1, G_TYPE_UINT);
  g_signal_new("busy-changed", LV_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
}

static void lv_table_view_init(LvTableView *self) {
  self->errand =
      lv_errand_new(sort, free_sorting, (GDestroyNotify)lv_table_order_unref, on_sorted, self);
  self->view =
      g_object_new(GTK_TYPE_TREE_VIEW, "visible", TRUE, "fixed-height-mode", TRUE, "enable-search",
                   FALSE, "activate-on-single-click", TRUE, "has-tooltip", TRUE, NULL);
  atk_object_set_name(gtk_widget_get_accessible(GTK_WIDGET(self->view)), _("Table"));
  gtk_tree_selection_set_mode(gtk_tree_view_get_selection(self->view), GTK_SELECTION_MULTIPLE);
  lv_table_branches_attach(self->view);
  g_signal_connect_swapped(self->view, "row-activated", G_CALLBACK(on_activated), self);
  g_signal_connect_swapped(self->view, "key-press-event", G_CALLBACK(on_key), self);
  g_signal_connect_swapped(self->view, "query-tooltip", G_CALLBACK(on_tooltip), self);

  GtkScrolledWindow *scrolled = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "visible", TRUE, "child",
                                             self->view, "overlay-scrolling", FALSE, NULL);
  g_signal_connect_object(gtk_scrolled_window_get_vadjustment(scrolled), "value-changed",
                          G_CALLBACK(on_scrolled), self, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  self->count = g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  gtk_style_context_add_class(gtk_widget_get_style_context(GTK_WIDGET(self->count)), "caption");
  gtk_orientable_set_orientation(GTK_ORIENTABLE(self), GTK_ORIENTATION_VERTICAL);
  gtk_box_pack_start(GTK_BOX(self), GTK_WIDGET(scrolled), TRUE, TRUE, 0);
  gtk_box_pack_start(GTK_BOX(self), GTK_WIDGET(self->count), FALSE, FALSE, 0);
}
