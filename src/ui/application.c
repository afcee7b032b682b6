#include "ui/application.h"

#include <glib/gi18n.h>

#include "analysis/names.h"
#include "config.h"
#include "readers/load.h"
#include "ui/actions/page-actions.h"
#include "ui/actions/tab-actions.h"
#include "ui/actions/window-actions.h"
#include "ui/closing.h"
#include "ui/color-scheme.h"
#include "ui/open-dialogs.h"
#include "ui/preferences.h"
#include "ui/sample.h"
#include "ui/view-files.h"

struct _LvApplication {
  GtkApplication parent_instance;
  GPtrArray *new_jobs; /* of LvLoadJob: those of a command line, until they have tabs */
};

G_DEFINE_FINAL_TYPE(LvApplication, lv_application, GTK_TYPE_APPLICATION)

static const GOptionEntry options[] = {
    {"compare", 0, 0, G_OPTION_ARG_NONE, NULL, N_("Compare the traces in one tab"), NULL},
    {"event-type", 0, 0, G_OPTION_ARG_STRING_ARRAY, NULL,
     N_("How a Paraver event type is meant; may repeat"), N_("TYPE=MEANING")},
    {"index", 0, 0, G_OPTION_ARG_FILENAME, NULL,
     N_("Use an index that “loomview-cli index” has built"), N_("FILE")},
    {"new-window", 0, 0, G_OPTION_ARG_NONE, NULL,
     N_("Open a separate window, even if Loomview is running"), NULL},
    {"sample", 0, 0, G_OPTION_ARG_NONE, NULL, N_("Open the sample trace"), NULL},
    {"time-unit", 0, 0, G_OPTION_ARG_STRING, NULL, N_("The unit of the times in a Pajé file"),
     "s|ms|us|ns"},
    {"version", 0, 0, G_OPTION_ARG_NONE, NULL, N_("Print the version and exit"), NULL},
    {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, NULL, N_("[TRACE…]")},
    {0},
};

static char *dup_whole_path(const char *folder, const char *path) {
  return g_build_filename(g_path_is_absolute(path) ? "" : folder, path, NULL);
}

/* Relative paths are taken from `folder`. */
static GStrv dup_traces(GVariantDict *given, const char *folder) {
  g_autofree const char **paths = NULL;
  g_variant_dict_lookup(given, G_OPTION_REMAINING, "^a&ay", &paths);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  for (const char **path = paths; path && *path; path++) {
    g_autofree char *whole = dup_whole_path(folder, *path);
    g_strv_builder_add(builder, whole);
  }
  g_auto(GStrv) whole_paths = g_strv_builder_end(builder);
  return lv_distinct_traces((const char *const *)whole_paths);
}

/* Adds an LvLoadJob to `jobs` for each trace of a command line. */
static bool start_jobs(GVariantDict *given, const char *folder, GPtrArray *jobs, GError **error) {
  g_autofree const char **event_types = NULL;
  g_variant_dict_lookup(given, "event-type", "^a&s", &event_types);
  static const char *const time_units[] = {"s", "ms", "us", "ns", NULL};
  const char *time_unit = NULL;
  g_variant_dict_lookup(given, "time-unit", "&s", &time_unit);
  if (time_unit && !g_strv_contains(time_units, time_unit)) {
    g_autofree char *known = g_strjoinv(", ", (char **)time_units);
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                _("--%s cannot be “%s”. Choose from: %s."), "time-unit", time_unit, known);
    return false;
  }
  g_auto(GStrv) traces = dup_traces(given, folder);
  const char *index = NULL;
  if (g_variant_dict_lookup(given, "index", "^&ay", &index) && g_strv_length(traces) != 1) {
    g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                        _("--index needs exactly one trace."));
    return false;
  }
  g_autofree char *index_path = index ? dup_whole_path(folder, index) : NULL;
  if (g_variant_dict_contains(given, "sample")) {
    g_autofree char *path = lv_sample_unpack(error);
    if (!path)
      return false;
    g_ptr_array_add(jobs, lv_load_job_start_full(path, NULL, NULL, NULL));
  }
  for (char **path = traces; *path; path++)
    g_ptr_array_add(jobs, lv_load_job_start_full(*path, time_unit, event_types, index_path));
  return true;
}

/* Such as /dev/stdin, which means another file in another process. */
static bool names_own_descriptor(GVariantDict *given) {
  g_autofree const char **paths = NULL;
  g_variant_dict_lookup(given, G_OPTION_REMAINING, "^a&ay", &paths);
  for (const char **path = paths; path && *path; path++) {
    if (g_str_equal(*path, "/dev/stdin") || g_str_has_prefix(*path, "/dev/fd/") ||
        g_str_has_prefix(*path, "/proc/self/"))
      return true;
  }
  return false;
}

/* Runs before GTK opens the display, so the traces load while it does. That is also before the bus
 * tells whether Loomview is already running; if it is, these loaders end with this process. */
static int lv_application_handle_local_options(GApplication *application, GVariantDict *given) {
  if (g_variant_dict_contains(given, "version")) {
    g_print("loomview %s\n", LV_VERSION);
    return EXIT_SUCCESS;
  }
  if (g_variant_dict_contains(given, "new-window") || names_own_descriptor(given))
    g_application_set_flags(application,
                            g_application_get_flags(application) | G_APPLICATION_NON_UNIQUE);
  g_autofree const char **event_types = NULL;
  if (g_variant_dict_lookup(given, "event-type", "^a&s", &event_types))
    lv_load_job_set_event_types(event_types);
  g_autofree char *folder = g_get_current_dir();
  g_autoptr(GError) error = NULL;
  if (start_jobs(given, folder, LV_APPLICATION(application)->new_jobs, &error))
    return -1;
  g_autofree char *message = lv_name_dup_printable(error->message);
  g_printerr("loomview: %s\n", message);
  return EXIT_FAILURE;
}

static void show_about(GSimpleAction *action, GVariant *parameter, void *application) {
  gtk_show_about_dialog(gtk_application_get_active_window(application), "version", LV_VERSION,
                        "comments", _("See where a parallel program spends its time"), "copyright",
                        "© 2027 The Loomview authors", "logo-icon-name", LV_APP_ID, "license-type",
                        GTK_LICENSE_MIT_X11, NULL);
}

static void show_preferences(GSimpleAction *action, GVariant *parameter, void *application) {
  lv_preferences_show(gtk_application_get_active_window(application));
}

/* The one that had the focus last, or a new one. */
static LvWindow *ensure_window(GtkApplication *application) {
  for (GList *item = gtk_application_get_windows(application); item; item = item->next) {
    if (LV_IS_WINDOW(item->data))
      return item->data;
  }
  return lv_window_new(application);
}

static void open_with_index(GSimpleAction *action, GVariant *parameter, void *application) {
  lv_open_dialog_show_for_index(ensure_window(application));
}

static void quit(GSimpleAction *action, GVariant *parameter, void *application) {
  lv_close_application(application);
}

static void add_actions(GtkApplication *application) {
  static const GActionEntry entries[] = {
      {.name = "about", .activate = show_about},
      {.name = "open-with-index", .activate = open_with_index},
      {.name = "preferences", .activate = show_preferences},
      {.name = "quit", .activate = quit},
  };
  g_action_map_add_action_entries(G_ACTION_MAP(application), entries, G_N_ELEMENTS(entries),
                                  application);
  gtk_application_set_accels_for_action(application, "app.preferences",
                                        (const char *[]){"<Control>comma", NULL});
  gtk_application_set_accels_for_action(application, "app.quit",
                                        (const char *[]){"<Control>q", NULL});
  lv_window_actions_set_keys(application);
  lv_tab_actions_set_keys(application);
  lv_view_files_set_keys(application);
  lv_page_actions_set_keys(application);
}

static void lv_application_startup(GApplication *application) {
  G_APPLICATION_CLASS(lv_application_parent_class)->startup(application);
  g_autoptr(GtkCssProvider) style = gtk_css_provider_new();
  gtk_css_provider_load_from_resource(style, "/org/loomview/Loomview/style.css");
  gtk_style_context_add_provider_for_screen(gdk_screen_get_default(), GTK_STYLE_PROVIDER(style),
                                            GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
  lv_color_scheme_follow();
  add_actions(GTK_APPLICATION(application));
}

static void lv_application_activate(GApplication *application) {
  gtk_window_present(GTK_WINDOW(ensure_window(GTK_APPLICATION(application))));
}

/* That of this process, and those that later ones hand over. */
static int lv_application_command_line(GApplication *application, GApplicationCommandLine *line) {
  GPtrArray *jobs = LV_APPLICATION(application)->new_jobs;
  g_autoptr(GError) error = NULL;
  if (g_application_command_line_get_is_remote(line) &&
      !start_jobs(g_application_command_line_get_options_dict(line),
                  g_application_command_line_get_cwd(line) ?: "/", jobs, &error)) {
    g_application_command_line_printerr(line, "loomview: %s\n", error->message);
    return EXIT_FAILURE;
  }
  LvWindow *window = ensure_window(GTK_APPLICATION(application));
  lv_window_open_jobs(
      window, jobs,
      g_variant_dict_contains(g_application_command_line_get_options_dict(line), "compare"));
  g_ptr_array_set_size(jobs, 0);
  gtk_window_present(GTK_WINDOW(window));
  return EXIT_SUCCESS;
}

static void lv_application_finalize(GObject *object) {
  g_ptr_array_unref(LV_APPLICATION(object)->new_jobs);
  G_OBJECT_CLASS(lv_application_parent_class)->finalize(object);
}

static void lv_application_class_init(LvApplicationClass *class) {
  G_OBJECT_CLASS(class)->finalize = lv_application_finalize;
  G_APPLICATION_CLASS(class)->handle_local_options = lv_application_handle_local_options;
  G_APPLICATION_CLASS(class)->startup = lv_application_startup;
  G_APPLICATION_CLASS(class)->activate = lv_application_activate;
  G_APPLICATION_CLASS(class)->command_line = lv_application_command_line;
}

static void lv_application_init(LvApplication *self) {
  self->new_jobs = g_ptr_array_new_with_free_func(g_object_unref);
  g_application_add_main_option_entries(G_APPLICATION(self), options);
  g_application_set_option_context_summary(G_APPLICATION(self),
                                           _("Shows traces of parallel programs. A TRACE is a "
                                             "file, or a folder that holds one."));
}

LvApplication *lv_application_new(void) {
  g_set_application_name("Loomview");
  return g_object_new(LV_TYPE_APPLICATION, "application-id", LV_APP_ID, "flags",
                      G_APPLICATION_HANDLES_COMMAND_LINE, NULL);
}
