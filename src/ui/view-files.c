#include "ui/view-files.h"

#include <glib/gi18n.h>

#include "analysis/run-names.h"
#include "render/saving/saved-palette.h"
#include "ui/file-chooser.h"
#include "ui/page-saving.h"

typedef struct {
  const char *title;
  GtkFileChooserAction action;
  const char *filter_name;
  const char *suffix;
  bool (*use)(LvTab *tab, const char *path, GError **error);
} Purpose;

typedef struct {
  const Purpose *purpose;
  LvTab *tab; /* a reference */
  void (*on_done)(LvTab *tab);
} Request;

static LvDocument *document_of(LvTab *tab) {
  return lv_trace_page_get_document(lv_tab_get_page(tab));
}

static bool save_palette(LvTab *tab, const char *path, GError **error) {
  return lv_saved_palette_write(lv_document_get_view(document_of(tab)), path, error);
}

static bool load_palette(LvTab *tab, const char *path, GError **error) {
  g_autoptr(LvView) view = lv_document_dup_view(document_of(tab));
  if (!lv_saved_palette_read(view, path, error))
    return false;
  lv_document_set_view(document_of(tab), view);
  return true;
}

static const Purpose saving_view = {N_("Save View"), GTK_FILE_CHOOSER_ACTION_SAVE,
                                    N_("Saved Views"), LV_SAVED_VIEW_SUFFIX, lv_tab_save_view};
static const Purpose applying_view = {N_("Apply View"), GTK_FILE_CHOOSER_ACTION_OPEN,
                                      N_("Saved Views"), LV_SAVED_VIEW_SUFFIX, lv_tab_apply_view};
static const Purpose saving_palette = {N_("Save Palette"), GTK_FILE_CHOOSER_ACTION_SAVE,
                                       N_("Palettes"), LV_SAVED_PALETTE_SUFFIX, save_palette};
static const Purpose loading_palette = {N_("Load Palette"), GTK_FILE_CHOOSER_ACTION_OPEN,
                                        N_("Palettes"), LV_SAVED_PALETTE_SUFFIX, load_palette};

static void carry_out(const Request *request, const char *path) {
  LvNotice *notice = lv_window_get_notice(lv_window_of(request->tab));
  lv_notice_dismiss(notice);
  g_autoptr(GError) error = NULL;
  if (!request->purpose->use(request->tab, path, &error)) {
    lv_notice_show_error(notice, error->message);
    return;
  }
  if (request->purpose->action == GTK_FILE_CHOOSER_ACTION_SAVE) {
    g_autofree char *name = g_filename_display_basename(path);
    g_autofree char *news = g_strdup_printf(_("Saved “%s”"), name);
    lv_notice_show_news(notice, news);
  }
  if (request->on_done)
    request->on_done(request->tab);
}

static void on_response(GtkFileChooser *chooser, int response, Request *request) {
  g_autofree char *path = lv_file_chooser_dup_path(chooser, response);
  g_object_unref(chooser);
  if (path && lv_tab_get_page(request->tab))
    carry_out(request, path);
  g_object_unref(request->tab);
  g_free(request);
}

static GtkFileFilter *new_filter(const char *name, const char *suffix) {
  GtkFileFilter *filter = gtk_file_filter_new();
  g_autofree char *pattern = g_strconcat("*", suffix, NULL);
  gtk_file_filter_set_name(filter, name);
  gtk_file_filter_add_pattern(filter, pattern);
  return filter;
}

GtkFileFilter *lv_view_files_new_filter(void) {
  return new_filter(_(saving_view.filter_name), saving_view.suffix);
}

static void suggest_file(GtkFileChooser *chooser, LvTab *tab, const Purpose *purpose) {
  const char *view_path = lv_tab_get_view_path(tab);
  g_autofree char *model = view_path
                               ? g_strdup(view_path)
                               : lv_run_dup_naming_path(lv_document_get_path(document_of(tab)));
  g_autofree char *folder = g_path_get_dirname(model);
  gtk_file_chooser_set_current_folder(chooser, folder);
  if (purpose->action != GTK_FILE_CHOOSER_ACTION_SAVE)
    return;
  g_autofree char *base = g_filename_display_basename(model);
  g_autofree char *name = lv_file_name_dup_with_ending(base, purpose->suffix);
  gtk_file_chooser_set_current_name(chooser, name);
}

static void ask_for_file(LvTab *tab, const Purpose *purpose, void (*on_done)(LvTab *tab)) {
  g_autoptr(GError) error = NULL;
  if (purpose == &saving_view && !lv_page_can_save_view(lv_tab_get_page(tab), &error)) {
    lv_notice_show_error(lv_window_get_notice(lv_window_of(tab)), error->message);
    return;
  }
  GtkFileChooserNative *dialog = lv_file_chooser_new_native(
      GTK_WINDOW(lv_window_of(tab)), _(purpose->title), purpose->action, NULL);
  GtkFileChooser *chooser = GTK_FILE_CHOOSER(dialog);
  gtk_file_chooser_add_filter(chooser, new_filter(_(purpose->filter_name), purpose->suffix));
  gtk_file_chooser_add_filter(chooser, new_filter(_("All Files"), ""));
  suggest_file(chooser, tab, purpose);
  const Request request = {purpose, g_object_ref(tab), on_done};
  g_signal_connect(dialog, "response", G_CALLBACK(on_response),
                   g_memdup2(&request, sizeof request));
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(dialog));
}

void lv_view_files_save(LvTab *tab, void (*on_saved)(LvTab *tab)) {
  g_autofree char *path = g_strdup(lv_tab_get_view_path(tab));
  /* A sandbox may read a view that it can write only through the portal. */
  if (path && access(path, W_OK) == 0)
    carry_out(&(Request){&saving_view, tab, on_saved}, path);
  else
    ask_for_file(tab, &saving_view, on_saved);
}

static void save_view(GSimpleAction *action, GVariant *parameter, void *window) {
  lv_view_files_save(lv_window_get_tab(window), NULL);
}

static void save_view_as(GSimpleAction *action, GVariant *parameter, void *window) {
  ask_for_file(lv_window_get_tab(window), &saving_view, NULL);
}

static void apply_view(GSimpleAction *action, GVariant *parameter, void *window) {
  ask_for_file(lv_window_get_tab(window), &applying_view, NULL);
}

static void save_palette_as(GSimpleAction *action, GVariant *parameter, void *window) {
  ask_for_file(lv_window_get_tab(window), &saving_palette, NULL);
}

static void choose_palette(GSimpleAction *action, GVariant *parameter, void *window) {
  ask_for_file(lv_window_get_tab(window), &loading_palette, NULL);
}

static const GActionEntry entries[] = {
    {.name = "save-view", .activate = save_view},
    {.name = "save-view-as", .activate = save_view_as},
    {.name = "apply-view", .activate = apply_view},
    {.name = "save-palette", .activate = save_palette_as},
    {.name = "load-palette", .activate = choose_palette},
};

void lv_view_files_add_actions(LvWindow *window) {
  g_action_map_add_action_entries(G_ACTION_MAP(window), entries, G_N_ELEMENTS(entries), window);
}

void lv_view_files_update_actions(LvWindow *window) {
  const bool is_ready = lv_window_get_page(window) && !lv_tab_is_loading(lv_window_get_tab(window));
  for (size_t i = 0; i < G_N_ELEMENTS(entries); i++)
    g_simple_action_set_enabled(
        G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(window), entries[i].name)),
        is_ready);
}

void lv_view_files_set_keys(GtkApplication *application) {
  gtk_application_set_accels_for_action(application, "win.save-view",
                                        (const char *[]){"<Control>s", NULL});
  gtk_application_set_accels_for_action(application, "win.save-view-as",
                                        (const char *[]){"<Control><Shift>s", NULL});
}
