#include "ui/side/marks-pane.h"

#include <glib/gi18n.h>

#include "analysis/units.h"
#include "render/saving/destination.h"

struct _LvMarksPane {
  GtkBox parent_instance;
  LvDocument *document;
  GtkListBox *list;
  LvBookmarks *listed;    /* a row's index is its bookmark's */
  GtkListBoxRow *renamed; /* whose entry is open, or NULL */
};

G_DEFINE_FINAL_TYPE(LvMarksPane, lv_marks_pane, GTK_TYPE_BOX)

static LvMarksPane *pane_of(GtkListBoxRow *row) {
  return LV_MARKS_PANE(gtk_widget_get_ancestor(GTK_WIDGET(row), LV_TYPE_MARKS_PANE));
}

static const LvBookmark *bookmark_of(GtkListBoxRow *row) {
  return lv_bookmarks_get(pane_of(row)->listed, gtk_list_box_row_get_index(row));
}

static void *part_of(GtkListBoxRow *row, const char *id) {
  return gtk_builder_get_object(g_object_get_data(G_OBJECT(row), "builder"), id);
}

static void go_to_row(LvMarksPane *self, GtkListBoxRow *row) {
  g_autoptr(LvView) view = lv_document_dup_view(self->document);
  lv_destination_show(view, bookmark_of(row)->from, bookmark_of(row)->to);
  lv_document_set_view(self->document, view);
}

static void delete_row(GtkListBoxRow *row) {
  LvMarksPane *self = pane_of(row);
  g_autoptr(LvView) view = lv_document_dup_view(self->document);
  const int index = gtk_list_box_row_get_index(row);
  lv_bookmarks_remove(&view->bookmarks, index);
  lv_document_set_view(self->document, view);
  const int n_left = (int)lv_bookmarks_count(self->listed);
  if (n_left > 0)
    gtk_widget_grab_focus(
        GTK_WIDGET(gtk_list_box_get_row_at_index(self->list, MIN(index, n_left - 1))));
}

static void begin_renaming(GtkListBoxRow *row) {
  gtk_entry_set_text(part_of(row, "entry"), bookmark_of(row)->name);
  gtk_widget_show(part_of(row, "entry"));
  gtk_widget_grab_focus(part_of(row, "entry"));
  pane_of(row)->renamed = row;
}

static void stop_renaming(GtkListBoxRow *row) {
  const bool had_focus = gtk_widget_has_focus(part_of(row, "entry"));
  pane_of(row)->renamed = NULL;
  gtk_widget_hide(part_of(row, "entry"));
  if (had_focus)
    gtk_widget_grab_focus(GTK_WIDGET(row));
}

static void finish_renaming(GtkListBoxRow *row) {
  stop_renaming(row);
  LvDocument *document = pane_of(row)->document;
  g_autofree char *name = g_strstrip(g_strdup(gtk_entry_get_text(part_of(row, "entry"))));
  g_autoptr(LvView) view = lv_document_dup_view(document);
  if (name[0] != '\0')
    lv_bookmarks_put(&view->bookmarks, bookmark_of(row)->from, bookmark_of(row)->to, name);
  lv_document_set_view(document, view);
}

static void on_focus_changed(GtkListBoxRow *row) {
  if (gtk_widget_get_mapped(GTK_WIDGET(row)) && pane_of(row)->renamed == row &&
      !gtk_widget_is_focus(part_of(row, "entry")))
    finish_renaming(row);
}

static gboolean on_row_key(GtkListBoxRow *row, GdkEventKey *event) {
  const bool is_renaming = pane_of(row)->renamed == row;
  if (is_renaming && event->keyval == GDK_KEY_Escape)
    stop_renaming(row);
  else if (!is_renaming && event->keyval == GDK_KEY_F2)
    begin_renaming(row);
  else if (!is_renaming && event->keyval == GDK_KEY_Delete)
    delete_row(row);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static void add_row(LvMarksPane *self) {
  GtkBuilder *builder = gtk_builder_new_from_resource("/org/loomview/Loomview/ui/mark-row.ui");
  GtkListBoxRow *row = GTK_LIST_BOX_ROW(gtk_builder_get_object(builder, "row"));
  g_object_set_data(G_OBJECT(row), "builder", builder);
  gtk_container_add(GTK_CONTAINER(self->list), GTK_WIDGET(row));
  g_signal_connect_swapped(part_of(row, "rename"), "clicked", G_CALLBACK(begin_renaming), row);
  g_signal_connect_swapped(part_of(row, "delete"), "clicked", G_CALLBACK(delete_row), row);
  g_signal_connect_swapped(part_of(row, "entry"), "activate", G_CALLBACK(finish_renaming), row);
  g_signal_connect_swapped(part_of(row, "entry"), "notify::is-focus", G_CALLBACK(on_focus_changed),
                           row);
  g_signal_connect(row, "key-press-event", G_CALLBACK(on_row_key), NULL);
  g_signal_connect_swapped(row, "destroy", G_CALLBACK(g_object_unref), builder);
}

static void fill_row(GtkListBoxRow *row, const LvTrace *trace) {
  const LvBookmark *bookmark = bookmark_of(row);
  g_autofree char *from = lv_format_exact_time(trace, bookmark->from);
  g_autofree char *length = lv_format_duration(trace, bookmark->to - bookmark->from);
  /* Translators: a start and a length, as in "1.2 s, for 50.0 ms". */
  g_autofree char *range = g_strdup_printf(_("%s, for %s"), from, length);
  gtk_label_set_text(part_of(row, "name"), bookmark->name);
  gtk_label_set_text(part_of(row, "time"), bookmark->from < bookmark->to ? range : from);
  atk_object_set_name(gtk_widget_get_accessible(GTK_WIDGET(row)), bookmark->name);
}

/* Rows are reused, which keeps the focus where it is. */
static void update(LvMarksPane *self) {
  LvBookmarks *bookmarks = lv_document_get_view(self->document)->bookmarks;
  if (bookmarks == self->listed)
    return;
  if (self->renamed)
    stop_renaming(self->renamed);
  const int n_old = (int)lv_bookmarks_count(self->listed);
  const int n_new = (int)lv_bookmarks_count(bookmarks);
  for (int i = n_old; i-- > n_new;)
    gtk_widget_destroy(GTK_WIDGET(gtk_list_box_get_row_at_index(self->list, i)));
  lv_bookmarks_unref(self->listed);
  self->listed = lv_bookmarks_ref(bookmarks);
  for (int i = 0; i < n_new; i++) {
    if (i >= n_old)
      add_row(self);
    fill_row(gtk_list_box_get_row_at_index(self->list, i), lv_document_get_trace(self->document));
  }
}

void lv_marks_pane_set_document(LvMarksPane *self, LvDocument *document) {
  self->document = g_object_ref(document);
  g_signal_connect_object(document, "view-changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
  update(self);
}

static void lv_marks_pane_finalize(GObject *object) {
  LvMarksPane *self = LV_MARKS_PANE(object);
  lv_bookmarks_unref(self->listed);
  g_clear_object(&self->document);
  G_OBJECT_CLASS(lv_marks_pane_parent_class)->finalize(object);
}

static void lv_marks_pane_class_init(LvMarksPaneClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = lv_marks_pane_finalize;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/loomview/Loomview/ui/marks-pane.ui");
  gtk_widget_class_bind_template_child(widget_class, LvMarksPane, list);
  gtk_widget_class_bind_template_callback(widget_class, go_to_row);
}

static void lv_marks_pane_init(LvMarksPane *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
