#include "ui/source-window.h"

#include <glib/gi18n.h>

#include "analysis/names.h"
#include "analysis/source-file.h"
#include "ui/closing.h"
#include "ui/errand.h"
#include "ui/feedback.h"
#include "ui/file-chooser.h"

#define TAB_COLUMNS 8

#define LV_TYPE_SOURCE_WINDOW (lv_source_window_get_type())
G_DECLARE_FINAL_TYPE(LvSourceWindow, lv_source_window, LV, SOURCE_WINDOW, GtkWindow)

struct _LvSourceWindow {
  GtkWindow parent_instance;
  GtkHeaderBar *header;
  GtkLabel *message;
  GtkTextView *view;
  LvDocument *document; /* weak, so that a closed trace's memory is freed */
  char *file;
  uint64_t line;
  LvErrand *errand;
};

G_DEFINE_FINAL_TYPE(LvSourceWindow, lv_source_window, GTK_TYPE_WINDOW)

typedef struct {
  char *folder;
  char *file;
  uint64_t line;
} Request;

typedef struct {
  LvSourceText *text;
  GError *error;
} Result;

static void free_request(void *data) {
  Request *request = data;
  g_free(request->folder);
  g_free(request->file);
  g_free(request);
}

static void free_result(void *data) {
  Result *result = data;
  lv_source_text_free(result->text);
  g_clear_error(&result->error);
  g_free(result);
}

static void *read_source(void *data, GCancellable *cancellable) {
  const Request *request = data;
  Result *result = g_new0(Result, 1);
  g_autofree char *path =
      lv_source_find(request->folder, request->file, cancellable, &result->error);
  if (path)
    result->text = lv_source_read(path, request->line, cancellable, &result->error);
  return result;
}

static void show_text(LvSourceWindow *self, const LvSourceText *text) {
  GtkTextBuffer *buffer = gtk_text_view_get_buffer(self->view);
  const uint64_t last = text->first_line + text->lines->len - 1;
  GtkTextIter place;
  gtk_text_buffer_get_start_iter(buffer, &place);
  for (guint i = 0; i < text->lines->len; i++) {
    const uint64_t line = text->first_line + i;
    const char *mark = line == self->line ? "marked" : NULL;
    g_autofree char *number = g_strdup_printf("%*" G_GUINT64_FORMAT "  ", TAB_COLUMNS - 2, line);
    g_autofree char *code = g_strconcat(text->lines->pdata[i], "\n", NULL);
    gtk_text_buffer_insert_with_tags_by_name(buffer, &place, number, -1, "number", mark, NULL);
    gtk_text_buffer_insert_with_tags_by_name(buffer, &place, code, -1, mark, NULL);
  }
  gtk_text_buffer_get_iter_at_line(
      buffer, &place, (int)(MAX(MIN(self->line, last), text->first_line) - text->first_line));
  gtk_text_buffer_place_cursor(buffer, &place);
  gtk_text_view_scroll_to_mark(self->view, gtk_text_buffer_get_insert(buffer), 0, TRUE, 0, 0.4);
  gtk_widget_grab_focus(GTK_WIDGET(self->view));

  g_autofree char *path = lv_name_dup_printable(text->path);
  gtk_header_bar_set_subtitle(self->header, path);
  g_autofree char *part =
      g_strdup_printf(_("Only lines %llu to %llu are shown."), (unsigned long long)text->first_line,
                      (unsigned long long)last);
  lv_feedback_say(self->message,
                  self->line > last
                      ? _("The file ends before that line. It may have changed since the run.")
                  : text->first_line > 1 || text->has_more ? part
                                                           : NULL);
}

static void on_read(void *owner, void *data) {
  const Result *result = data;
  if (result->text)
    show_text(owner, result->text);
  else
    lv_feedback_say(LV_SOURCE_WINDOW(owner)->message, result->error->message);
}

static void load(LvSourceWindow *self, const char *folder) {
  gtk_text_buffer_set_text(gtk_text_view_get_buffer(self->view), "", 0);
  gtk_header_bar_set_subtitle(self->header, NULL);
  lv_feedback_say(self->message, _("Searching…"));
  const Request request = {g_strdup(folder), g_strdup(self->file), self->line};
  lv_errand_request(self->errand, g_memdup2(&request, sizeof request));
}

static void on_folder_chosen(GtkFileChooser *chooser, int response, LvSourceWindow *self) {
  g_autofree char *folder = lv_file_chooser_dup_path(chooser, response);
  gtk_widget_destroy(GTK_WIDGET(chooser));
  if (!folder)
    return;
  if (self->document)
    lv_document_set_source_folder(self->document, folder);
  load(self, folder);
}

static void choose_folder(LvSourceWindow *self) {
  GtkFileChooser *dialog = lv_file_chooser_new(GTK_WINDOW(self), _("Choose Source Folder"),
                                               GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, _("_Select"));
  if (self->document) {
    g_autofree char *beside = g_path_get_dirname(lv_document_get_path(self->document));
    const char *known = lv_document_get_source_folder(self->document);
    gtk_file_chooser_set_current_folder(dialog, known ? known : beside);
  }
  g_signal_connect(dialog, "response", G_CALLBACK(on_folder_chosen), self);
  gtk_widget_show(GTK_WIDGET(dialog));
}

void lv_source_window_show(GtkWindow *parent, LvDocument *document, const char *file,
                           uint64_t line) {
  LvSourceWindow *self = g_object_new(LV_TYPE_SOURCE_WINDOW, "transient-for", parent, NULL);
  g_set_weak_pointer(&self->document, document);
  self->file = g_strdup(file);
  self->line = line;
  g_autofree char *base = g_path_get_basename(file);
  g_autofree char *name = lv_name_dup_printable(base);
  g_autofree char *title =
      line > 0 ? g_strdup_printf("%s:%" G_GUINT64_FORMAT, name, line) : g_strdup(name);
  gtk_header_bar_set_title(self->header, title);
  gtk_window_present(GTK_WINDOW(self));
  const char *folder = lv_document_get_source_folder(document);
  if (folder)
    load(self, folder);
  else
    choose_folder(self);
}

static gboolean lv_source_window_key_press(GtkWidget *widget, GdkEventKey *event) {
  if (event->keyval != GDK_KEY_Escape)
    return GTK_WIDGET_CLASS(lv_source_window_parent_class)->key_press_event(widget, event);
  lv_close_window(GTK_WINDOW(widget));
  return GDK_EVENT_STOP;
}

static void lv_source_window_destroy(GtkWidget *widget) {
  LvSourceWindow *self = LV_SOURCE_WINDOW(widget);
  g_clear_pointer(&self->errand, lv_errand_free);
  g_clear_pointer(&self->file, g_free);
  g_clear_weak_pointer(&self->document);
  GTK_WIDGET_CLASS(lv_source_window_parent_class)->destroy(widget);
}

static void lv_source_window_class_init(LvSourceWindowClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  widget_class->destroy = lv_source_window_destroy;
  widget_class->key_press_event = lv_source_window_key_press;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/loomview/Loomview/ui/source-window.ui");
  gtk_widget_class_bind_template_child(widget_class, LvSourceWindow, header);
  gtk_widget_class_bind_template_child(widget_class, LvSourceWindow, message);
  gtk_widget_class_bind_template_child(widget_class, LvSourceWindow, view);
  gtk_widget_class_bind_template_callback(widget_class, choose_folder);
}

static void lv_source_window_init(LvSourceWindow *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  self->errand = lv_errand_new(read_source, free_request, free_result, on_read, self);
}
