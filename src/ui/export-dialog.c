#include "ui/export-dialog.h"

#include <glib/gi18n.h>

#include "render/figure.h"

/* Pixels of the file to one on screen: sharp on a slide or a dense display. */
#define SCALE 2

typedef struct {
  LvWindow *window; /* NULL once it has closed */
  LvTimeline *timeline;
  LvView *view;
  int width;
  int height;
  char *path;
} Export;

static void export_free(Export *export) {
  g_clear_weak_pointer(&export->window);
  lv_timeline_unref(export->timeline);
  lv_view_free(export->view);
  g_free(export->path);
  g_free(export);
  g_application_release(g_application_get_default());
}

static Export *export_new(LvWindow *window) {
  LvCanvas *canvas = lv_trace_page_get_canvas(lv_window_get_page(window));
  Export *export = g_new0(Export, 1);
  g_set_weak_pointer(&export->window, window);
  export->timeline = lv_timeline_ref(lv_document_get_timeline(lv_canvas_get_document(canvas)));
  export->view = lv_view_copy(lv_layout_view(lv_canvas_get_layout(canvas)));
  export->view->theme = LV_THEME_LIGHT;
  export->width = SCALE * gtk_widget_get_allocated_width(GTK_WIDGET(canvas));
  export->height = SCALE * gtk_widget_get_allocated_height(GTK_WIDGET(canvas));
  g_application_hold(g_application_get_default());
  return export;
}

static LvFigureSettings settings_of(const Export *export) {
  LvFigureSettings settings = lv_figure_settings_of_preset(LV_FIGURE_SCREEN);
  settings.format = LV_FIGURE_PNG;
  settings.width = export->width;
  settings.height = export->height;
  settings.dpi *= SCALE;
  return settings;
}

static void write_file(GTask *task, void *source, void *data, GCancellable *cancellable) {
  const Export *export = data;
  GError *error = NULL;
  const LvFigureSettings settings = settings_of(export);
  g_autoptr(LvPicture) picture = lv_timeline_picture_new(export->timeline, export->view, NULL);
  if (lv_figure_write(picture, &settings, export->path, &error))
    g_task_return_boolean(task, TRUE);
  else
    g_task_return_error(task, error);
}

static void on_written(GObject *source, GAsyncResult *result, void *data) {
  Export *export = data;
  g_autoptr(GError) error = NULL;
  g_task_propagate_boolean(G_TASK(result), &error);
  g_autofree char *name = g_filename_display_basename(export->path);
  g_autofree char *news = g_strdup_printf(_("Exported “%s”"), name);
  if (export->window && error)
    lv_notice_show_error(lv_window_get_notice(export->window), error->message);
  else if (export->window)
    lv_notice_show_news(lv_window_get_notice(export->window), news);
  else if (error)
    g_printerr("loomview: %s\n", error->message);
  export_free(export);
}

/* Where the last picture of this run went. */
static char *last_folder;

static void on_response(GtkFileChooser *chooser, int response, Export *export) {
  export->path = response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_filename(chooser) : NULL;
  g_object_unref(chooser);
  if (!export->path) {
    export_free(export);
    return;
  }
  g_free(last_folder);
  last_folder = g_path_get_dirname(export->path);
  g_autoptr(GTask) task = g_task_new(NULL, NULL, on_written, export);
  g_task_set_task_data(task, export, NULL);
  g_task_run_in_thread(task, write_file);
}

static void suggest_file(GtkFileChooser *chooser, LvDocument *document) {
  const char *folder =
      last_folder ? last_folder : g_get_user_special_dir(G_USER_DIRECTORY_PICTURES);
  gtk_file_chooser_set_current_folder(chooser, folder ? folder : g_get_home_dir());
  g_autofree char *title = lv_document_dup_title(document);
  char *extension = strrchr(title, '.');
  if (extension && extension != title)
    *extension = '\0';
  g_autofree char *name = g_strconcat(title, ".png", NULL);
  gtk_file_chooser_set_current_name(chooser, name);
}

void lv_export_dialog_show(LvWindow *window) {
  GtkFileChooserNative *dialog = gtk_file_chooser_native_new(
      _("Export Picture"), GTK_WINDOW(window), GTK_FILE_CHOOSER_ACTION_SAVE, _("_Export"), NULL);
  GtkFileChooser *chooser = GTK_FILE_CHOOSER(dialog);
  GtkFileFilter *filter = gtk_file_filter_new();
  gtk_file_filter_set_name(filter, _("PNG Pictures"));
  gtk_file_filter_add_mime_type(filter, "image/png");
  gtk_file_chooser_add_filter(chooser, filter);
  gtk_file_chooser_set_do_overwrite_confirmation(chooser, TRUE);
  suggest_file(chooser, lv_trace_page_get_document(lv_window_get_page(window)));
  g_signal_connect(dialog, "response", G_CALLBACK(on_response), export_new(window));
  gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(dialog), TRUE);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(dialog));
}

/* Given pixels, GTK would encode them on the main thread at each paste. */
static void encode(GTask *task, void *source, void *data, GCancellable *cancellable) {
  const Export *export = data;
  GError *error = NULL;
  const LvFigureSettings settings = settings_of(export);
  g_autoptr(LvPicture) picture = lv_timeline_picture_new(export->timeline, export->view, NULL);
  GBytes *png = lv_figure_encode(picture, &settings, &error);
  if (png)
    g_task_return_pointer(task, png, (GDestroyNotify)g_bytes_unref);
  else
    g_task_return_error(task, error);
}

static void paste(GtkClipboard *clipboard, GtkSelectionData *pasted, guint info, void *png) {
  gtk_selection_data_set(pasted, gtk_selection_data_get_target(pasted), 8,
                         g_bytes_get_data(png, NULL), (int)g_bytes_get_size(png));
}

static void forget(GtkClipboard *clipboard, void *png) {
  g_bytes_unref(png);
}

static void on_encoded(GObject *source, GAsyncResult *result, void *data) {
  static const GtkTargetEntry target = {.target = (char *)"image/png"};
  Export *export = data;
  g_autoptr(GError) error = NULL;
  GBytes *png = g_task_propagate_pointer(G_TASK(result), &error);
  GtkClipboard *clipboard = gtk_clipboard_get(GDK_SELECTION_CLIPBOARD);
  if (png && gtk_clipboard_set_with_data(clipboard, &target, 1, paste, forget, png))
    gtk_clipboard_set_can_store(clipboard, NULL, 0);
  else
    g_bytes_unref(png);
  if (export->window && error)
    lv_notice_show_error(lv_window_get_notice(export->window), error->message);
  else if (export->window)
    lv_notice_show_news(lv_window_get_notice(export->window), _("Copied the picture"));
  export_free(export);
}

void lv_export_to_clipboard(LvWindow *window) {
  Export *export = export_new(window);
  g_autoptr(GTask) task = g_task_new(NULL, NULL, on_encoded, export);
  g_task_set_task_data(task, export, NULL);
  g_task_run_in_thread(task, encode);
}
