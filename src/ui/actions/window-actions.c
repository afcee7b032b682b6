#include "ui/actions/window-actions.h"

#include <glib/gi18n.h>

#include "ui/closing.h"
#include "ui/open-dialogs.h"
#include "ui/sample.h"
#include "ui/shortcuts-window.h"

static void open_files(GSimpleAction *action, GVariant *parameter, void *window) {
  lv_open_dialog_show_for_files(window);
}

static void open_folder(GSimpleAction *action, GVariant *parameter, void *window) {
  lv_open_dialog_show_for_folder(window);
}

static void open_path(GSimpleAction *action, GVariant *path, void *window) {
  lv_window_open(window, (const char *[]){g_variant_get_bytestring(path), NULL});
}

static void open_sample(GSimpleAction *action, GVariant *parameter, void *window) {
  g_autoptr(GError) error = NULL;
  g_autofree char *path = lv_sample_unpack(&error);
  if (path)
    lv_window_open(window, (const char *[]){path, NULL});
  else
    lv_notice_show_error(lv_window_get_notice(window), error->message);
}

static void new_window(GSimpleAction *action, GVariant *parameter, void *window) {
  gtk_window_present(GTK_WINDOW(lv_window_new(gtk_window_get_application(window))));
}

static void close_window(GSimpleAction *action, GVariant *parameter, void *window) {
  lv_close_window(window);
}

static void show_shortcuts(GSimpleAction *action, GVariant *parameter, void *window) {
  lv_shortcuts_window_show(window);
}

static void on_drop(LvWindow *window, GdkDragContext *context, int x, int y,
                    GtkSelectionData *dropped) {
  g_auto(GStrv) uris = gtk_selection_data_get_uris(dropped);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  for (char **uri = uris; uri && *uri; uri++) {
    g_autoptr(GFile) file = g_file_new_for_uri(*uri);
    if (g_file_peek_path(file))
      g_strv_builder_add(builder, g_file_peek_path(file));
  }
  g_auto(GStrv) paths = g_strv_builder_end(builder);
  if (paths[0])
    lv_window_open(window, (const char *const *)paths);
  else
    lv_notice_show_error(lv_window_get_notice(window),
                         _("Only files and folders on this computer can be opened."));
}

void lv_window_actions_add(LvWindow *window) {
  static const GActionEntry entries[] = {
      {.name = "open", .activate = open_files},
      {.name = "open-folder", .activate = open_folder},
      {.name = "open-path", .activate = open_path, .parameter_type = "ay"},
      {.name = "open-sample", .activate = open_sample},
      {.name = "new-window", .activate = new_window},
      {.name = "shortcuts", .activate = show_shortcuts},
      {.name = "close", .activate = close_window},
  };
  g_action_map_add_action_entries(G_ACTION_MAP(window), entries, G_N_ELEMENTS(entries), window);

  gtk_drag_dest_set(GTK_WIDGET(window), GTK_DEST_DEFAULT_ALL, NULL, 0, GDK_ACTION_COPY);
  gtk_drag_dest_add_uri_targets(GTK_WIDGET(window));
  g_signal_connect(window, "drag-data-received", G_CALLBACK(on_drop), NULL);
}

void lv_window_actions_set_keys(GtkApplication *application) {
  static const char *const keys[][3] = {
      {"win.open", "<Control>o"},       {"win.open-folder", "<Control><Shift>o"},
      {"win.new-window", "<Control>n"}, {"win.close", "<Control><Shift>w"},
      {"win.main-menu", "F10"},         {"win.shortcuts", "<Control>question"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
    gtk_application_set_accels_for_action(application, keys[i][0], &keys[i][1]);
}
