#include "ui/file-chooser.h"

#include <glib/gi18n.h>

GtkFileChooser *lv_file_chooser_new(GtkWindow *parent, const char *title,
                                    GtkFileChooserAction action, const char *accept) {
  GtkWidget *dialog = gtk_file_chooser_dialog_new(
      title, parent, action, _("_Cancel"), GTK_RESPONSE_CANCEL, accept, GTK_RESPONSE_ACCEPT, NULL);
  g_object_set(dialog, "modal", TRUE, "destroy-with-parent", TRUE, NULL);
  gtk_dialog_set_default_response(GTK_DIALOG(dialog), GTK_RESPONSE_ACCEPT);
  return GTK_FILE_CHOOSER(dialog);
}

GtkFileChooserNative *lv_file_chooser_new_native(GtkWindow *parent, const char *title,
                                                 GtkFileChooserAction action, const char *accept) {
  GtkFileChooserNative *dialog = gtk_file_chooser_native_new(title, parent, action, accept, NULL);
  gtk_file_chooser_set_do_overwrite_confirmation(GTK_FILE_CHOOSER(dialog),
                                                 action == GTK_FILE_CHOOSER_ACTION_SAVE);
  gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(dialog), TRUE);
  return dialog;
}

char *lv_file_chooser_dup_path(GtkFileChooser *chooser, int response) {
  return response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_filename(chooser) : NULL;
}

char *lv_file_name_dup_with_ending(const char *name, const char *ending) {
  const char *dot = strrchr(name, '.');
  g_autofree char *stem = g_strndup(name, dot && dot != name ? (size_t)(dot - name) : strlen(name));
  return g_strconcat(stem, ending, NULL);
}
