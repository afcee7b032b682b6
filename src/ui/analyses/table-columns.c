#include "ui/analyses/table-columns.h"

#include <glib/gi18n.h>

#include "render/category-colors.h"
#include "ui/side/swatch.h"

/* Logical pixels. */
#define PADDING 5
#define SLACK 6
#define SWATCH_WIDTH 18
#define ARROW_WIDTH 18
#define NARROWEST 24
#define WIDEST_TEXT 230
#define TREE_INDENT 80

#define SAMPLED_ROWS 48U

typedef struct {
  LvTableColumn definition;
  unsigned index;
  int fitted_width; /* any other is the user's */
} Column;

static Column *column_of(GtkTreeViewColumn *column) {
  return g_object_get_data(G_OBJECT(column), "column");
}

unsigned lv_table_columns_index(GtkTreeViewColumn *column) {
  return column_of(column)->index;
}

static const LvTable *table_of(GtkTreeModel *model) {
  return lv_number_model_get_table(LV_NUMBER_MODEL(model));
}

void lv_table_columns_set_colors(GtkTreeView *view, LvPalette *palette, LvTheme theme) {
  if (g_object_get_data(G_OBJECT(view), "palette") == palette)
    return;
  g_object_set_data_full(G_OBJECT(view), "palette", lv_palette_ref(palette),
                         (GDestroyNotify)lv_palette_unref);
  g_object_set_data(G_OBJECT(view), "theme", GINT_TO_POINTER(theme));
  gtk_widget_queue_draw(GTK_WIDGET(view));
}

/* The state that a cell names, or LV_NONE. */
static LvId value_in(const LvTable *table, size_t row, unsigned column) {
  const LvTrace *trace = table->trace;
  const LvId id = lv_table_cell(table, row, column).id;
  if (table->columns[column].kind == LV_CELL_CALL_PATH)
    return id < trace->n_paths ? trace->paths[id].value : LV_NONE;
  const LvRowOrigin origin = lv_table_origin(table, row);
  const LvId value = origin.value == LV_NONE && origin.path != LV_NONE
                         ? trace->paths[origin.path].value
                         : origin.value;
  return value != LV_NONE && trace->values[value].name == id ? value : LV_NONE;
}

static bool may_have_swatch(LvCellKind kind) {
  return kind == LV_CELL_NAME || kind == LV_CELL_CALL_PATH || kind == LV_CELL_CATEGORY;
}

/* Or 0. A category has one only where the row is about nothing narrower. */
static LvColor color_in(GObject *view, const LvTable *table, size_t row, unsigned column) {
  const LvPalette *palette = g_object_get_data(view, "palette");
  if (!palette)
    return 0;
  if (table->columns[column].kind != LV_CELL_CATEGORY) {
    const LvId value = value_in(table, row, column);
    return value == LV_NONE ? 0 : palette->value_colors[value];
  }
  const LvRowOrigin origin = lv_table_origin(table, row);
  if (origin.value != LV_NONE || origin.path != LV_NONE)
    return 0;
  return lv_category_colors_main(lv_table_cell(table, row, column).id,
                                 GPOINTER_TO_INT(g_object_get_data(view, "theme")));
}

static void show_swatch(GtkTreeViewColumn *column, GtkCellRenderer *cell, GtkTreeModel *model,
                        GtkTreeIter *iter, void *view) {
  const LvColor color =
      color_in(view, table_of(model), lv_number_model_row(iter), column_of(column)->index);
  cairo_surface_t *swatch = color ? lv_swatch_new(color, gtk_widget_get_scale_factor(view)) : NULL;
  g_object_set(cell, "surface", swatch, "visible", swatch != NULL, NULL);
  cairo_surface_destroy(swatch);
}

static bool is_absent(const LvTable *table, unsigned column, const char *text) {
  return *text == '\0' && lv_cell_kind_is_number(table->columns[column].kind);
}

static void show_text(GtkTreeViewColumn *column, GtkCellRenderer *cell, GtkTreeModel *model,
                      GtkTreeIter *iter, void *unused) {
  const LvTable *table = table_of(model);
  const unsigned index = column_of(column)->index;
  g_autofree char *text = lv_table_dup_listed(table, lv_number_model_row(iter), index);
  const bool has_no_data = is_absent(table, index, text);
  g_object_set(cell, "text", has_no_data ? _("no data") : text, "sensitive", !has_no_data, NULL);
}

static GtkCellRenderer *new_text_cell(const LvTableColumn *definition) {
  const LvCellKind kind = definition->kind;
  const bool is_number = lv_cell_kind_is_number(kind);
  const bool is_path = kind == LV_CELL_CONTAINER || kind == LV_CELL_CALL_PATH ||
                       g_str_equal(definition->id, "sender") ||
                       g_str_equal(definition->id, "receiver");
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
  pango_attr_list_insert(attributes, pango_attr_font_features_new("tnum"));
  return g_object_new(GTK_TYPE_CELL_RENDERER_TEXT, "xalign", is_number ? 1.0 : 0.0, "xpad", PADDING,
                      "ypad", 1, "attributes", attributes, "ellipsize",
                      is_path ? PANGO_ELLIPSIZE_START : PANGO_ELLIPSIZE_END, NULL);
}

static void add_column(GtkTreeView *view, const LvTable *table, unsigned index) {
  const LvTableColumn *definition = &table->columns[index];
  const bool is_number = lv_cell_kind_is_number(definition->kind);
  GtkTreeViewColumn *column =
      g_object_new(GTK_TYPE_TREE_VIEW_COLUMN, "title", _(definition->title), "sizing",
                   GTK_TREE_VIEW_COLUMN_FIXED, "resizable", TRUE, "clickable", TRUE, "alignment",
                   is_number ? 1.0 : 0.0, "min-width", NARROWEST, NULL);
  /* GTK's own label would take a counter's underscores for mnemonics. */
  gtk_tree_view_column_set_widget(
      column, g_object_new(GTK_TYPE_LABEL, "visible", TRUE, "label", _(definition->title), NULL));
  const Column data = {*definition, index, -1};
  g_object_set_data_full(G_OBJECT(column), "column", g_memdup2(&data, sizeof data), g_free);
  if (may_have_swatch(definition->kind)) {
    GtkCellRenderer *swatch =
        g_object_new(GTK_TYPE_CELL_RENDERER_PIXBUF, "width", SWATCH_WIDTH, "xalign", 1.0, NULL);
    gtk_tree_view_column_pack_start(column, swatch, FALSE);
    gtk_tree_view_column_set_cell_data_func(column, swatch, show_swatch, view, NULL);
  }
  GtkCellRenderer *text = new_text_cell(definition);
  gtk_tree_view_column_pack_start(column, text, TRUE);
  gtk_tree_view_column_set_cell_data_func(column, text, show_text, NULL, NULL);
  gtk_tree_view_append_column(view, column);
}

static bool has_columns_of(GtkTreeView *view, const LvTable *table) {
  if (gtk_tree_view_get_n_columns(view) != table->n_columns)
    return false;
  for (unsigned i = 0; i < table->n_columns; i++) {
    const LvTableColumn *shown = &column_of(gtk_tree_view_get_column(view, (int)i))->definition;
    const LvTableColumn *wanted = &table->columns[i];
    if (shown->kind != wanted->kind || !g_str_equal(shown->id, wanted->id) ||
        !g_str_equal(shown->title, wanted->title))
      return false;
  }
  return true;
}

bool lv_table_columns_update(GtkTreeView *view, const LvTable *table) {
  if (has_columns_of(view, table))
    return false;
  while (gtk_tree_view_get_n_columns(view) > 0)
    gtk_tree_view_remove_column(view, gtk_tree_view_get_column(view, 0));
  for (unsigned i = 0; i < table->n_columns; i++)
    add_column(view, table, i);
  return true;
}

static int measure(PangoLayout *layout, const char *text) {
  int width = 0;
  pango_layout_set_text(layout, text, -1);
  pango_layout_get_pixel_size(layout, &width, NULL);
  return width + 2 * PADDING + SLACK;
}

/* Of rows spread from the first to the last. */
static char *dup_longest_text(const LvTable *table, unsigned column) {
  const size_t n_sampled = MIN(table->n_rows, SAMPLED_ROWS);
  /* A sample may miss the few numbers that have an exponent. */
  char *longest = g_strdup(table->columns[column].kind == LV_CELL_REAL ? "0.00e-00" : "");
  for (size_t i = 0; i < n_sampled; i++) {
    const size_t row = i * (table->n_rows - 1) / MAX(n_sampled - 1, 1);
    g_autofree char *text = lv_table_dup_listed(table, row, column);
    const char *shown = is_absent(table, column, text) ? _("no data") : text;
    if (g_utf8_strlen(shown, -1) > g_utf8_strlen(longest, -1)) {
      g_free(longest);
      longest = g_utf8_substring(shown, 0, MIN(g_utf8_strlen(shown, -1), WIDEST_TEXT));
    }
  }
  return longest;
}

/* The one that has a tree's expanders. */
static unsigned find_tree_column(const LvTable *table) {
  for (unsigned i = 0; i < table->n_columns; i++)
    if (table->columns[i].kind == LV_CELL_CALL_PATH || g_str_equal(table->columns[i].id, "state"))
      return i;
  return 0;
}

/* A tree's shape gives its paths and depths, and a type or trace is only worth its room if rows
 * differ. */
static bool is_telling(const LvTable *table, unsigned column) {
  const LvTableColumn *definition = &table->columns[column];
  if (table->is_tree &&
      (definition->kind == LV_CELL_CALL_PATH || g_str_equal(definition->id, "depth")))
    return column == find_tree_column(table);
  const bool is_type = definition->kind == LV_CELL_NAME && g_str_equal(definition->id, "type");
  const bool is_trace = definition->kind == LV_CELL_TEXT && g_str_equal(definition->id, "trace");
  if (!is_type && !is_trace)
    return true;
  for (size_t row = 1; row < table->n_rows; row++) {
    const LvCell first = lv_table_cell(table, 0, column);
    const LvCell cell = lv_table_cell(table, row, column);
    if (is_type ? cell.id != first.id : g_strcmp0(cell.text, first.text) != 0)
      return true;
  }
  return false;
}

/* The first with text takes the spare room. Without one this is `n_columns`, and all share it. */
static unsigned find_wide_column(const LvTable *table) {
  unsigned column = 0;
  while (column < table->n_columns &&
         (lv_cell_kind_is_number(table->columns[column].kind) || !is_telling(table, column)))
    column++;
  return column;
}

void lv_table_columns_fit(GtkTreeView *view) {
  const LvTable *table = table_of(gtk_tree_view_get_model(view));
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(view), NULL);
  const unsigned wide = find_wide_column(table);
  gtk_tree_view_set_expander_column(view,
                                    gtk_tree_view_get_column(view, (int)find_tree_column(table)));
  for (unsigned i = 0; i < table->n_columns; i++) {
    GtkTreeViewColumn *column = gtk_tree_view_get_column(view, (int)i);
    Column *data = column_of(column);
    const bool is_shown = is_telling(table, i);
    gtk_tree_view_column_set_visible(column, is_shown);
    gtk_tree_view_column_set_expand(column, is_shown && (wide == i || wide == table->n_columns));
    if (gtk_tree_view_column_get_fixed_width(column) != data->fitted_width)
      continue;
    g_autofree char *longest = dup_longest_text(table, i);
    int width = MIN(measure(layout, longest) + SLACK, WIDEST_TEXT);
    if (may_have_swatch(data->definition.kind))
      width += SWATCH_WIDTH;
    if (table->is_tree && column == gtk_tree_view_get_expander_column(view))
      width += TREE_INDENT;
    const int title_width = measure(layout, gtk_tree_view_column_get_title(column)) +
                            (gtk_tree_view_column_get_sort_indicator(column) ? ARROW_WIDTH : 0);
    data->fitted_width = MAX(data->fitted_width, MAX(width, title_width));
    gtk_tree_view_column_set_fixed_width(column, data->fitted_width);
  }
}
