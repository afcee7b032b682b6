#include "ui/open-dialogs.h"

#include <glib/gi18n.h>

#include "analysis/names.h"
#include "readers/load.h"
#include "readers/plugins.h"
#include "ui/closing.h"
#include "ui/file-chooser.h"
#include "ui/trace-name.h"
#include "ui/view-files.h"

static gboolean matches_reader(const GtkFileFilterInfo *file, const LvReader *reader) {
  return lv_reader_knows_name(reader, file->display_name);
}

static GtkFileFilter *add_filter(GtkFileChooser *chooser, const char *name) {
  GtkFileFilter *filter = gtk_file_filter_new();
  gtk_file_filter_set_name(filter, name);
  gtk_file_chooser_add_filter(chooser, filter);
  return filter;
}

static void admit_reader(GtkFileFilter *filter, const LvReader *reader) {
  gtk_file_filter_add_custom(filter, GTK_FILE_FILTER_DISPLAY_NAME,
                             (GtkFileFilterFunc)matches_reader, (void *)reader, NULL);
}

static void add_filters(GtkFileChooser *chooser, bool admits_views) {
  GtkFileFilter *all_traces = add_filter(chooser, _("All Traces"));
  for (const LvReader *const *reader = lv_plugins_readers(); *reader; reader++) {
    admit_reader(all_traces, *reader);
    admit_reader(add_filter(chooser, (*reader)->title), *reader);
  }
  if (admits_views) {
    gtk_file_filter_add_pattern(all_traces, "*" LV_SAVED_VIEW_SUFFIX);
    gtk_file_chooser_add_filter(chooser, lv_view_files_new_filter());
  }
  gtk_file_filter_add_pattern(add_filter(chooser, _("All Files")), "*");
}

static GStrv dup_chosen_paths(GtkFileChooser *chooser) {
  GSList *names = gtk_file_chooser_get_filenames(chooser);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  for (GSList *name = names; name; name = name->next)
    g_strv_builder_add(builder, name->data);
  g_slist_free_full(names, g_free);
  return g_strv_builder_end(builder);
}

static void on_chooser_response(GtkFileChooser *chooser, int response, LvWindow *window) {
  if (response == GTK_RESPONSE_ACCEPT) {
    g_auto(GStrv) paths = dup_chosen_paths(chooser);
    lv_window_open(window, (const char *const *)paths);
  }
  gtk_widget_destroy(GTK_WIDGET(chooser));
}

static GtkFileChooser *new_chooser(LvWindow *window, const char *title,
                                   GtkFileChooserAction action) {
  GtkFileChooser *chooser = lv_file_chooser_new(GTK_WINDOW(window), title, action, _("_Open"));

  LvTracePage *page = lv_window_get_page(window);
  g_autofree char *folder =
      page ? g_path_get_dirname(lv_document_get_path(lv_trace_page_get_document(page)))
           : g_get_current_dir();
  gtk_file_chooser_set_current_folder(chooser, folder);
  return chooser;
}

void lv_open_dialog_show_for_files(LvWindow *window) {
  GtkFileChooser *chooser = new_chooser(window, _("Open Trace"), GTK_FILE_CHOOSER_ACTION_OPEN);
  g_signal_connect(chooser, "response", G_CALLBACK(on_chooser_response), window);
  gtk_file_chooser_set_select_multiple(chooser, TRUE);
  add_filters(chooser, true);
  gtk_widget_show(GTK_WIDGET(chooser));
}

void lv_open_dialog_show_for_folder(LvWindow *window) {
  GtkFileChooser *chooser =
      new_chooser(window, _("Open Folder"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER);
  g_signal_connect(chooser, "response", G_CALLBACK(on_chooser_response), window);
  gtk_widget_show(GTK_WIDGET(chooser));
}

static LvWindow *window_of(GtkFileChooser *chooser) {
  return LV_WINDOW(gtk_window_get_transient_for(GTK_WINDOW(chooser)));
}

static void show_in_new_tab(LvWindow *window, LvLoadJob *job) {
  const int place = lv_window_add_tab(window, lv_tab_new(job));
  gtk_notebook_set_current_page(lv_window_get_tabs(window), place);
}

/* For one file that belongs with `path`, starting beside it. `on_response` gets that path. */
static GtkFileChooser *new_companion_chooser(LvWindow *window, const char *title, const char *path,
                                             const char *explanation, GCallback on_response) {
  GtkFileChooser *chooser = new_chooser(window, title, GTK_FILE_CHOOSER_ACTION_OPEN);
  g_signal_connect_data(chooser, "response", on_response, g_strdup(path),
                        (GClosureNotify)(GCallback)g_free, 0);
  g_autofree char *folder = g_path_get_dirname(path);
  gtk_file_chooser_set_current_folder(chooser, folder);
  gtk_file_chooser_set_extra_widget(chooser,
                                    g_object_new(GTK_TYPE_LABEL, "label", explanation, "ellipsize",
                                                 PANGO_ELLIPSIZE_MIDDLE, NULL));
  return chooser;
}

static void on_index_chosen(GtkFileChooser *chooser, int response, const char *trace_path) {
  g_autofree char *index_path = lv_file_chooser_dup_path(chooser, response);
  if (index_path) {
    g_autoptr(LvLoadJob) job = lv_load_job_start_full(trace_path, NULL, NULL, index_path);
    show_in_new_tab(window_of(chooser), job);
  }
  gtk_widget_destroy(GTK_WIDGET(chooser));
}

static void on_indexed_trace_chosen(GtkFileChooser *chooser, int response, LvWindow *window) {
  g_autofree char *path = lv_file_chooser_dup_path(chooser, response);
  gtk_widget_destroy(GTK_WIDGET(chooser));
  if (!path)
    return;
  g_autofree char *name = lv_file_dup_label(path);
  g_autofree char *text =
      g_strdup_printf(_("Choose the file that “loomview-cli index” built for “%s”."), name);
  gtk_widget_show(GTK_WIDGET(new_companion_chooser(window, _("Where Is the Index?"), path, text,
                                                   G_CALLBACK(on_index_chosen))));
}

void lv_open_dialog_show_for_index(LvWindow *window) {
  GtkFileChooser *chooser = new_chooser(window, _("Open Trace"), GTK_FILE_CHOOSER_ACTION_OPEN);
  g_signal_connect(chooser, "response", G_CALLBACK(on_indexed_trace_chosen), window);
  add_filters(chooser, true);
  gtk_widget_show(GTK_WIDGET(chooser));
}

static void on_trace_chosen(GtkListBox *list, GtkListBoxRow *row, GtkDialog *dialog) {
  const char *paths[] = {g_object_get_data(G_OBJECT(row), "path"), NULL};
  lv_window_open(LV_WINDOW(gtk_window_get_transient_for(GTK_WINDOW(dialog))), paths);
  lv_close_window(GTK_WINDOW(dialog));
}

static GtkWindow *new_choice_dialog(LvWindow *window, GtkContainer **list) {
  g_autoptr(GtkBuilder) builder =
      gtk_builder_new_from_resource("/org/loomview/Loomview/ui/choice-dialog.ui");
  GtkWindow *dialog = GTK_WINDOW(gtk_builder_get_object(builder, "dialog"));
  *list = GTK_CONTAINER(gtk_builder_get_object(builder, "list"));
  gtk_window_set_transient_for(dialog, GTK_WINDOW(window));
  return dialog;
}

static GtkWidget *new_choice_row(const char *name) {
  GtkWidget *row = gtk_list_box_row_new();
  gtk_container_add(GTK_CONTAINER(row),
                    g_object_new(GTK_TYPE_LABEL, "label", name, "xalign", 0.0, "margin", 10,
                                 "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL));
  atk_object_set_name(gtk_widget_get_accessible(row), name);
  gtk_widget_show_all(row);
  return row;
}

void lv_open_dialog_show_choice(LvWindow *window, const char *folder, const char *const *traces) {
  GtkContainer *list = NULL;
  GtkWindow *dialog = new_choice_dialog(window, &list);
  g_autofree char *name = lv_file_dup_label(folder);
  gtk_header_bar_set_subtitle(GTK_HEADER_BAR(gtk_window_get_titlebar(dialog)), name);
  for (const char *const *trace = traces; *trace; trace++) {
    g_autofree char *file = lv_file_dup_label(*trace);
    GtkWidget *row = new_choice_row(file);
    g_object_set_data_full(G_OBJECT(row), "path", g_strdup(*trace), g_free);
    gtk_container_add(list, row);
  }
  g_signal_connect(list, "row-activated", G_CALLBACK(on_trace_chosen), dialog);
  gtk_window_present(dialog);
}

static void on_runs_chosen(GtkFileChooser *chooser, int response, LvTab *tab) {
  g_auto(GStrv) paths = dup_chosen_paths(chooser);
  gtk_widget_destroy(GTK_WIDGET(chooser));
  if (response != GTK_RESPONSE_ACCEPT)
    return;
  g_auto(GStrv) traces = lv_distinct_traces((const char *const *)paths);
  g_autoptr(GPtrArray) loads = g_ptr_array_new_with_free_func(g_object_unref);
  for (char **path = traces; *path; path++) {
    g_autoptr(LvLoadJob) job = lv_load_job_start(*path);
    g_ptr_array_extend_and_steal(loads, lv_arrivals_new(job));
  }
  lv_tab_add_runs(tab, loads, LV_TO_COMPARE);
}

static void choose_runs(LvTab *tab) {
  LvWindow *window = lv_window_of(tab);
  GtkFileChooser *chooser = new_chooser(window, _("Compare With"), GTK_FILE_CHOOSER_ACTION_OPEN);
  g_signal_connect_object(chooser, "response", G_CALLBACK(on_runs_chosen), tab, 0);
  gtk_file_chooser_set_select_multiple(chooser, TRUE);
  add_filters(chooser, true);
  gtk_widget_show(GTK_WIDGET(chooser));
}

static void on_tab_chosen(GtkListBox *list, GtkListBoxRow *row, LvTab *tab) {
  LvTab *other = g_object_get_data(G_OBJECT(row), "tab");
  g_autoptr(GPtrArray) loads = other ? lv_tab_dup_runs(other) : NULL;
  lv_close_window(GTK_WINDOW(gtk_widget_get_toplevel(GTK_WIDGET(list))));
  if (loads)
    lv_tab_add_runs(tab, loads, LV_TO_COMPARE);
  else
    choose_runs(tab);
}

void lv_open_dialog_show_for_comparison(LvTab *tab) {
  LvWindow *window = lv_window_of(tab);
  lv_notice_dismiss(lv_window_get_notice(window));
  g_autoptr(GList) tabs = gtk_container_get_children(GTK_CONTAINER(lv_window_get_tabs(window)));
  if (!tabs->next) {
    choose_runs(tab);
    return;
  }
  GtkContainer *list = NULL;
  GtkWindow *dialog = new_choice_dialog(window, &list);
  gtk_window_set_title(dialog, _("Compare With"));
  atk_object_set_name(gtk_widget_get_accessible(GTK_WIDGET(list)), _("Traces"));
  for (GList *other = tabs; other; other = other->next) {
    if (other->data == tab)
      continue;
    GtkWidget *row = new_choice_row(lv_tab_get_title(other->data));
    g_object_set_data_full(G_OBJECT(row), "tab", g_object_ref(other->data), g_object_unref);
    gtk_container_add(list, row);
  }
  gtk_container_add(list, new_choice_row(_("Another File…")));
  g_signal_connect_object(list, "row-activated", G_CALLBACK(on_tab_chosen), tab, 0);
  gtk_window_present(dialog);
}

static void on_trace_found(GtkFileChooser *chooser, int response, const char *view_path) {
  g_autofree char *path = lv_file_chooser_dup_path(chooser, response);
  if (path) {
    g_autoptr(LvLoadJob) job = lv_load_job_start_saved(view_path, path);
    show_in_new_tab(window_of(chooser), job);
  }
  gtk_widget_destroy(GTK_WIDGET(chooser));
}

void lv_open_dialog_ask_for_trace(LvWindow *window, const char *view_path, const char *old_path) {
  g_autofree char *name = lv_file_dup_label(view_path);
  g_autofree char *place = lv_name_dup_printable(old_path);
  g_autofree char *text = g_strdup_printf(_("The trace of “%s” is no longer at %s"), name, place);
  GtkFileChooser *chooser = new_companion_chooser(window, _("Where Is the Trace?"), view_path, text,
                                                  G_CALLBACK(on_trace_found));
  add_filters(chooser, false);
  gtk_widget_show(GTK_WIDGET(chooser));
}
