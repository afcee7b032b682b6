#include "ui/export/figure-output.h"

#include "ui/export/output.h"

typedef struct {
  LvFigureSubject *subject;
  LvFigureSettings settings;
  char *path; /* NULL for the clipboard */
  GBytes *png;
} Figure;

static void figure_free(void *data) {
  Figure *figure = data;
  lv_figure_subject_unref(figure->subject);
  g_free(figure->path);
  g_bytes_unref(figure->png);
  g_free(figure);
}

/* Given pixels, GTK would encode them on the main thread at each paste. */
static bool make(void *data, GError **error) {
  Figure *figure = data;
  g_autoptr(LvPicture) picture =
      lv_figure_subject_new_picture(figure->subject, &figure->settings, NULL, error);
  if (!picture)
    return false;
  if (figure->path)
    return lv_figure_write(picture, &figure->settings, figure->path, error);
  figure->png = lv_figure_encode(picture, &figure->settings, error);
  return figure->png != NULL;
}

static void paste(GtkClipboard *clipboard, GtkSelectionData *pasted, guint info, void *png) {
  gtk_selection_data_set(pasted, gtk_selection_data_get_target(pasted), 8,
                         g_bytes_get_data(png, NULL), (int)g_bytes_get_size(png));
}

static void forget(GtkClipboard *clipboard, void *png) {
  g_bytes_unref(png);
}

static void offer(void *figure) {
  GBytes *png = ((Figure *)figure)->png;
  static const GtkTargetEntry target = {.target = (char *)"image/png"};
  GtkClipboard *clipboard = gtk_clipboard_get(GDK_SELECTION_CLIPBOARD);
  if (gtk_clipboard_set_with_data(clipboard, &target, 1, paste, forget, g_bytes_ref(png)))
    gtk_clipboard_set_can_store(clipboard, NULL, 0);
  else
    g_bytes_unref(png);
}

static Figure *figure_new(LvFigureSubject *subject, const LvFigureSettings *settings,
                          const char *path) {
  Figure *figure = g_new(Figure, 1);
  *figure = (Figure){lv_figure_subject_ref(subject), *settings, g_strdup(path), NULL};
  return figure;
}

void lv_figure_output_to_file(LvWindow *window, LvFigureSubject *subject,
                              const LvFigureSettings *settings, const char *path) {
  static const LvOutputSteps steps = {make, NULL, figure_free};
  lv_output_start(window, &steps, figure_new(subject, settings, path), path);
}

void lv_figure_output_to_clipboard(LvWindow *window, LvFigureSubject *subject,
                                   const LvFigureSettings *settings) {
  static const LvOutputSteps steps = {make, offer, figure_free};
  Figure *figure = figure_new(subject, settings, NULL);
  figure->settings.format = LV_FIGURE_PNG;
  lv_output_start(window, &steps, figure, NULL);
}
