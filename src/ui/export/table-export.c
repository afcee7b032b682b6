#include "ui/export/table-export.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "ui/export/output.h"

typedef struct {
  LvWindow *window; /* NULL once it has closed */
  LvDocument *document;
  LvChart *chart;
  LvTableFormat format;
  char *path;
} Export;

static const char *const endings[] = {[LV_TABLE_TEXT] = ".txt",
                                      [LV_TABLE_CSV] = ".csv",
                                      [LV_TABLE_JSON] = ".json",
                                      [LV_TABLE_LATEX] = ".tex"};

static void export_free(void *data) {
  Export *export = data;
  g_clear_weak_pointer(&export->window);
  g_object_unref(export->document);
  lv_chart_unref(export->chart);
  g_free(export->path);
  g_free(export);
}

static bool find_format(const char *path, LvTableFormat *format) {
  const char *dot = strrchr(path, '.');
  for (LvTableFormat each = 0; dot && each < G_N_ELEMENTS(endings); each++) {
    if (g_ascii_strcasecmp(dot, endings[each]) == 0) {
      *format = each;
      return true;
    }
  }
  return false;
}

/* Closes `descriptor`. Returns 0, or the errno of the first failure. */
static int fill(int descriptor, const Export *export) {
  FILE *file = fdopen(descriptor, "w");
  if (!file) {
    const int failure = errno;
    close(descriptor);
    return failure;
  }
  lv_table_write(export->chart->table, export->format, file);
  const int failure = ferror(file) || fflush(file) != 0 || fsync(descriptor) != 0 ? errno : 0;
  return fclose(file) != 0 && failure == 0 ? errno : failure;
}

/* As a stream, since the text of a table may be far larger than the table. */
static bool write_file(void *data, GError **error) {
  const Export *export = data;
  g_autofree char *draft = g_strconcat(export->path, ".XXXXXX", NULL);
  const int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, DEFFILEMODE);
  int failure = descriptor < 0 ? errno : fill(descriptor, export);
  if (failure == 0 && g_rename(draft, export->path) != 0)
    failure = errno;
  if (failure == 0)
    return true;
  if (descriptor >= 0)
    g_unlink(draft);
  g_autofree char *name = g_filename_display_basename(export->path);
  g_set_error(error, G_IO_ERROR, g_io_error_from_errno(failure), _("“%s” was not saved. %s"), name,
              g_strerror(failure));
  return false;
}

static void on_response(GtkFileChooserNative *chooser, int response, Export *export) {
  static const LvOutputSteps steps = {.make = write_file, .free = export_free};
  export->path = lv_output_dup_chosen_path(chooser, response);
  g_object_unref(chooser);
  if (export->path && export->window &&
      lv_output_accepts_path(export->window, export->document, export->path,
                             find_format(export->path, &export->format)))
    lv_output_start(export->window, &steps, export, export->path);
  else
    export_free(export);
}

void lv_table_export(LvWindow *window, LvChart *chart, LvTableFormat format) {
  LvDocument *document = lv_trace_page_get_document(lv_window_get_page(window));
  Export *export = g_new(Export, 1);
  *export =
      (Export){.document = g_object_ref(document), .chart = lv_chart_ref(chart), .format = format};
  g_set_weak_pointer(&export->window, window);
  g_autofree char *ending = g_strconcat("-", chart->kind->name, endings[format], NULL);
  g_autofree char *name = lv_output_dup_name(document, ending);
  GtkFileChooserNative *chooser =
      lv_output_new_chooser(GTK_WINDOW(window), _("Export Table"), name);
  g_signal_connect(chooser, "response", G_CALLBACK(on_response), export);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}
