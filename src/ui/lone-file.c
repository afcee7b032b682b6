#include "ui/lone-file.h"

#include <glib/gi18n.h>

#include "ui/file-chooser.h"
#include "ui/trace-name.h"

typedef struct {
  LvWindow *window;
  GWeakRef tab;
  char *name;
} Offer;

static void free_offer(Offer *offer) {
  g_object_unref(offer->window);
  g_weak_ref_clear(&offer->tab);
  g_free(offer->name);
  g_free(offer);
}

/* The portal lends a file as doc/ID/NAME; the files of a lent folder lie deeper. */
static bool is_lent_alone(const char *path) {
  g_autofree char *documents = g_build_filename(g_get_user_runtime_dir(), "doc", NULL);
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *above = g_path_get_dirname(folder);
  return g_str_equal(above, documents) && g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static bool lacks_files(const LvTrace *trace) {
  static const char *const kinds[] = {"missing_include", "missing_pcf", NULL};
  for (uint32_t i = 0; i < trace->n_problems; i++)
    if (g_strv_contains(kinds, lv_trace_string(trace, trace->problems[i].kind)))
      return true;
  return false;
}

static void on_folder_chosen(GtkFileChooser *chooser, int response, Offer *offer) {
  g_autofree char *folder = lv_file_chooser_dup_path(chooser, response);
  if (folder && gtk_widget_get_visible(GTK_WIDGET(offer->window))) {
    g_autofree char *path = g_build_filename(folder, offer->name, NULL);
    g_autoptr(GtkWidget) tab = g_weak_ref_get(&offer->tab);
    lv_window_open(offer->window, (const char *[]){path, NULL});
    if (tab && g_file_test(path, G_FILE_TEST_EXISTS))
      gtk_widget_destroy(tab);
  }
  free_offer(offer);
  g_object_unref(chooser);
}

static void on_answer(GtkWidget *dialog, int response, Offer *offer) {
  gtk_widget_destroy(dialog);
  if (response != GTK_RESPONSE_ACCEPT) {
    free_offer(offer);
    return;
  }
  /* Only the portal's own dialog sees folders that this process cannot. */
  GtkNativeDialog *chooser = GTK_NATIVE_DIALOG(
      lv_file_chooser_new_native(GTK_WINDOW(offer->window), _("Open Folder"),
                                 GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, _("_Open")));
  g_signal_connect(chooser, "response", G_CALLBACK(on_folder_chosen), offer);
  gtk_native_dialog_show(chooser);
}

void lv_lone_file_offer_folder(LvWindow *window, GtkWidget *tab, const char *path,
                               const LvTrace *trace) {
  if (!is_lent_alone(path) || (trace && !lacks_files(trace)))
    return;
  Offer *offer = g_new0(Offer, 1);
  offer->window = g_object_ref(window);
  g_weak_ref_init(&offer->tab, tab);
  offer->name = g_path_get_basename(path);

  g_autofree char *name = lv_file_dup_label(path);
  GtkWidget *dialog = gtk_message_dialog_new(
      GTK_WINDOW(window), GTK_DIALOG_MODAL | GTK_DIALOG_DESTROY_WITH_PARENT, GTK_MESSAGE_QUESTION,
      GTK_BUTTONS_NONE,
      _("The sandbox hides the files beside “%s”. Open its folder to read the whole trace."), name);
  gtk_dialog_add_buttons(GTK_DIALOG(dialog), _("_Cancel"), GTK_RESPONSE_CANCEL, _("Open _Folder…"),
                         GTK_RESPONSE_ACCEPT, NULL);
  gtk_dialog_set_default_response(GTK_DIALOG(dialog), GTK_RESPONSE_ACCEPT);
  g_signal_connect(dialog, "response", G_CALLBACK(on_answer), offer);
  gtk_widget_show(dialog);
}
