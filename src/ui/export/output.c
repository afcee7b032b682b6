#include "ui/export/output.h"

#include <glib/gi18n.h>

#include "analysis/names.h"
#include "readers/output-guard.h"
#include "ui/file-chooser.h"

typedef struct {
  LvWindow *window; /* NULL once it has closed */
  const LvOutputSteps *steps;
  void *data;
  char *news;
  GError *error;
} Output;

static char *last_folder;

char *lv_output_dup_name(LvDocument *document, const char *ending) {
  g_autofree char *title = lv_document_dup_title(document);
  return lv_file_name_dup_with_ending(title, ending);
}

GtkFileChooserNative *lv_output_new_chooser(GtkWindow *parent, const char *title,
                                            const char *name) {
  GtkFileChooserNative *dialog =
      lv_file_chooser_new_native(parent, title, GTK_FILE_CHOOSER_ACTION_SAVE, NULL);
  GtkFileChooser *chooser = GTK_FILE_CHOOSER(dialog);
  const char *folder = last_folder ?: g_get_user_special_dir(G_USER_DIRECTORY_PICTURES);
  gtk_file_chooser_set_current_folder(chooser, folder ?: g_get_home_dir());
  gtk_file_chooser_set_current_name(chooser, name);
  return dialog;
}

char *lv_output_dup_chosen_path(GtkFileChooserNative *chooser, int response) {
  char *path = lv_file_chooser_dup_path(GTK_FILE_CHOOSER(chooser), response);
  if (path) {
    g_free(last_folder);
    last_folder = g_path_get_dirname(path);
  }
  return path;
}

bool lv_output_accepts_path(LvWindow *window, LvDocument *document, const char *path,
                            bool has_known_ending) {
  g_autoptr(GError) error = NULL;
  LvCoupling *coupling = lv_coupling_of(document);
  for (guint i = 0; !error && i < (coupling ? lv_coupling_count(coupling) : 1); i++) {
    LvDocument *run = coupling ? lv_coupling_get(coupling, i) : document;
    lv_output_spares_trace(path, lv_document_get_trace(run), &error);
  }
  if (!error && !has_known_ending && g_file_test(path, G_FILE_TEST_EXISTS)) {
    g_autofree char *name = g_filename_display_basename(path);
    g_set_error(&error, G_IO_ERROR, G_IO_ERROR_EXISTS, _("“%s” was not saved. %s"), name,
                _("It is another kind of file. Choose another name."));
  }
  if (error)
    lv_notice_show_error(lv_window_get_notice(window), error->message);
  return !error;
}

static void output_free(Output *output) {
  g_clear_weak_pointer(&output->window);
  output->steps->free(output->data);
  g_free(output->news);
  g_clear_error(&output->error);
  g_free(output);
}

static void make(GTask *task, void *source, void *data, GCancellable *cancellable) {
  Output *output = data;
  output->steps->make(output->data, &output->error);
  g_task_return_boolean(task, TRUE);
}

static void on_made(GObject *source, GAsyncResult *result, void *data) {
  Output *output = data;
  if (!output->error && output->steps->deliver)
    output->steps->deliver(output->data);
  g_autofree char *failure = output->error ? lv_name_dup_printable(output->error->message) : NULL;
  if (output->window && failure)
    lv_notice_show_error(lv_window_get_notice(output->window), failure);
  else if (output->window)
    lv_notice_show_news(lv_window_get_notice(output->window), output->news);
  else if (failure)
    g_printerr("loomview: %s\n", failure);
  output_free(output);
  g_application_release(g_application_get_default());
}

static char *dup_news(const char *path) {
  if (!path)
    return g_strdup(_("Copied the picture"));
  g_autofree char *name = g_filename_display_basename(path);
  return g_strdup_printf(_("Exported “%s”"), name);
}

void lv_output_start(LvWindow *window, const LvOutputSteps *steps, void *data, const char *path) {
  Output *output = g_new(Output, 1);
  *output = (Output){.steps = steps, .data = data, .news = dup_news(path)};
  g_set_weak_pointer(&output->window, window);
  g_application_hold(g_application_get_default());
  g_autoptr(GTask) task = g_task_new(NULL, NULL, on_made, output);
  g_task_set_task_data(task, output, NULL);
  g_task_run_in_thread(task, make);
}
