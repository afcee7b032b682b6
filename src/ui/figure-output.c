#include "ui/figure-output.h"

#include <glib/gi18n.h>

typedef struct {
  LvWindow *window; /* NULL once it has closed */
  LvPicture *picture;
  LvFigureSettings settings;
  char *path; /* NULL for the clipboard */
  GBytes *png;
  GError *error;
} Output;

static void output_free(Output *output) {
  g_clear_weak_pointer(&output->window);
  lv_picture_free(output->picture);
  g_free(output->path);
  g_bytes_unref(output->png);
  g_clear_error(&output->error);
  g_free(output);
}

/* Given pixels, GTK would encode them on the main thread at each paste. */
static void make(GTask *task, void *source, void *data, GCancellable *cancellable) {
  Output *output = data;
  if (output->path)
    lv_figure_write(output->picture, &output->settings, output->path, &output->error);
  else
    output->png = lv_figure_encode(output->picture, &output->settings, &output->error);
  g_task_return_boolean(task, TRUE);
}

static void paste(GtkClipboard *clipboard, GtkSelectionData *pasted, guint info, void *png) {
  gtk_selection_data_set(pasted, gtk_selection_data_get_target(pasted), 8,
                         g_bytes_get_data(png, NULL), (int)g_bytes_get_size(png));
}

static void forget(GtkClipboard *clipboard, void *png) {
  g_bytes_unref(png);
}

static void offer(GBytes *png) {
  static const GtkTargetEntry target = {.target = (char *)"image/png"};
  GtkClipboard *clipboard = gtk_clipboard_get(GDK_SELECTION_CLIPBOARD);
  if (gtk_clipboard_set_with_data(clipboard, &target, 1, paste, forget, g_bytes_ref(png)))
    gtk_clipboard_set_can_store(clipboard, NULL, 0);
  else
    g_bytes_unref(png);
}

static char *dup_news(const Output *output) {
  if (!output->path)
    return g_strdup(_("Copied the picture"));
  g_autofree char *name = g_filename_display_basename(output->path);
  return g_strdup_printf(_("Exported “%s”"), name);
}

static void on_made(GObject *source, GAsyncResult *result, void *data) {
  Output *output = data;
  if (output->png)
    offer(output->png);
  g_autofree char *news = dup_news(output);
  if (output->window && output->error)
    lv_notice_show_error(lv_window_get_notice(output->window), output->error->message);
  else if (output->window)
    lv_notice_show_news(lv_window_get_notice(output->window), news);
  else if (output->error)
    g_printerr("loomview: %s\n", output->error->message);
  output_free(output);
  g_application_release(g_application_get_default());
}

static void start(LvWindow *window, LvPicture *picture, const LvFigureSettings *settings,
                  const char *path) {
  Output *output = g_new(Output, 1);
  *output = (Output){.picture = picture, .settings = *settings, .path = g_strdup(path)};
  g_set_weak_pointer(&output->window, window);
  g_application_hold(g_application_get_default());
  g_autoptr(GTask) task = g_task_new(NULL, NULL, on_made, output);
  g_task_set_task_data(task, output, NULL);
  g_task_run_in_thread(task, make);
}

void lv_figure_output_to_file(LvWindow *window, LvPicture *picture,
                              const LvFigureSettings *settings, const char *path) {
  start(window, picture, settings, path);
}

void lv_figure_output_to_clipboard(LvWindow *window, LvPicture *picture,
                                   const LvFigureSettings *settings) {
  LvFigureSettings as_png = *settings;
  as_png.format = LV_FIGURE_PNG;
  start(window, picture, &as_png, NULL);
}
