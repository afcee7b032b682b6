#include "ui/legend-pane.h"

#include <glib/gi18n.h>

#include "analysis/names.h"
#include "analysis/units.h"
#include "render/legend.h"
#include "ui/swatch.h"

/* More would hold up the window each time the view rests. */
#define MAX_ROWS 300

enum {
  COLUMN_COLOR,
  COLUMN_NAME,
  COLUMN_SHARE,
  COLUMN_TOOLTIP
};

struct _LvLegendPane {
  GtkBox parent_instance;
  GtkListStore *store;
  GtkTreeViewColumn *name_column;
  GtkCellRenderer *swatch_cell;
  GtkLabel *footnote;
  LvCanvas *canvas; /* NULL once destroyed */
  LvView *counted;  /* the view that is listed, or being counted */
  bool is_counting;
};

G_DEFINE_FINAL_TYPE(LvLegendPane, lv_legend_pane, GTK_TYPE_BOX)

static void add_row(LvLegendPane *self, const LvLegendEntry *entry) {
  const LvTrace *trace = lv_document_get_trace(lv_canvas_get_document(self->canvas));
  bool is_state = entry->kind == LV_KIND_STATE;
  g_autofree char *name = lv_name_dup_display(entry->name);
  g_autofree char *share = is_state ? lv_format_ratio(entry->share) : g_strdup(_("counter"));
  g_autofree char *time = is_state ? lv_format_duration(trace, entry->ticks) : g_strdup(share);
  g_autofree char *tooltip = g_markup_printf_escaped("<b>%s</b>\n%s", name, time);
  gtk_list_store_insert_with_values(self->store, NULL, -1, COLUMN_COLOR, entry->color, COLUMN_NAME,
                                    name, COLUMN_SHARE, share, COLUMN_TOOLTIP, tooltip, -1);
}

static void fill(LvLegendPane *self, const GArray *entries) {
  gtk_list_store_clear(self->store);
  guint n_rows = MIN(entries->len, MAX_ROWS);
  for (guint i = 0; i < n_rows; i++)
    add_row(self, &g_array_index(entries, LvLegendEntry, i));

  guint n_more = entries->len - n_rows;
  g_autofree char *count = lv_format_count(n_more);
  g_autofree char *more =
      g_strdup_printf(ngettext("and %s more name", "and %s more names", n_more), count);
  gtk_label_set_text(self->footnote, n_rows == 0 ? _("No states in this range") : more);
  gtk_widget_set_visible(GTK_WIDGET(self->footnote), n_rows == 0 || n_more > 0);
}

static void count_states(GTask *task, void *pane, void *layout, GCancellable *cancellable) {
  g_task_return_pointer(task, lv_legend_new(layout), (GDestroyNotify)g_array_unref);
}

static void refresh(LvLegendPane *self);

static void on_counted(GObject *source, GAsyncResult *result, void *pane) {
  g_autoptr(LvLegendPane) self = pane;
  g_autoptr(GArray) entries = g_task_propagate_pointer(G_TASK(result), NULL);
  self->is_counting = false;
  if (!self->canvas)
    return;
  fill(self, entries);
  refresh(self);
}

static bool same_legend(const LvView *a, const LvView *b) {
  return a->from == b->from && a->to == b->to && a->theme == b->theme && lv_view_same_rows(a, b) &&
         lv_view_same_colors(a, b);
}

static void refresh(LvLegendPane *self) {
  if (!self->canvas || self->is_counting || !gtk_widget_get_mapped(GTK_WIDGET(self)))
    return;
  LvLayout *layout = lv_canvas_get_layout(self->canvas);
  if (self->counted && same_legend(self->counted, lv_layout_view(layout)))
    return;
  g_clear_pointer(&self->counted, lv_view_free);
  self->counted = lv_view_copy(lv_layout_view(layout));
  self->is_counting = true;
  /* Not the task's source object: a worker may drop the task's last reference. */
  g_autoptr(GTask) task = g_task_new(NULL, NULL, on_counted, g_object_ref(self));
  g_task_set_task_data(task, lv_layout_ref(layout), (GDestroyNotify)lv_layout_unref);
  g_task_run_in_thread(task, count_states);
}

void lv_legend_pane_set_canvas(LvLegendPane *self, LvCanvas *canvas) {
  g_set_weak_pointer(&self->canvas, canvas);
  g_signal_connect_object(canvas, "settled", G_CALLBACK(refresh), self, G_CONNECT_SWAPPED);
  g_signal_connect_after(self, "map", G_CALLBACK(refresh), NULL);
}

static void set_swatch(GtkTreeViewColumn *column, GtkCellRenderer *cell, GtkTreeModel *model,
                       GtkTreeIter *row, void *pane) {
  guint color = 0;
  gtk_tree_model_get(model, row, COLUMN_COLOR, &color, -1);
  cairo_surface_t *swatch = lv_swatch_new(color, gtk_widget_get_scale_factor(pane));
  g_object_set(cell, "surface", swatch, NULL);
  cairo_surface_destroy(swatch);
}

static void lv_legend_pane_destroy(GtkWidget *widget) {
  LvLegendPane *self = LV_LEGEND_PANE(widget);
  g_clear_weak_pointer(&self->canvas);
  g_clear_pointer(&self->counted, lv_view_free);
  GTK_WIDGET_CLASS(lv_legend_pane_parent_class)->destroy(widget);
}

static void lv_legend_pane_class_init(LvLegendPaneClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  widget_class->destroy = lv_legend_pane_destroy;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/loomview/Loomview/ui/legend-pane.ui");
  gtk_widget_class_bind_template_child(widget_class, LvLegendPane, store);
  gtk_widget_class_bind_template_child(widget_class, LvLegendPane, name_column);
  gtk_widget_class_bind_template_child(widget_class, LvLegendPane, swatch_cell);
  gtk_widget_class_bind_template_child(widget_class, LvLegendPane, footnote);
}

static void lv_legend_pane_init(LvLegendPane *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_tree_view_column_set_cell_data_func(self->name_column, self->swatch_cell, set_swatch, self,
                                          NULL);
}
