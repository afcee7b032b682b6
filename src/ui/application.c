#include "ui/application.h"

#include <glib/gi18n.h>

#include "config.h"
#include "readers/load.h"
#include "ui/color-scheme.h"
#include "ui/page-actions.h"
#include "ui/sample.h"
#include "ui/settings.h"
#include "ui/tab-actions.h"
#include "ui/window-actions.h"

struct _LvApplication {
  GtkApplication parent_instance;
  GPtrArray *first_jobs; /* of LvLoadJob: those of the command line, until they have tabs */
};

G_DEFINE_FINAL_TYPE(LvApplication, lv_application, GTK_TYPE_APPLICATION)

static const GOptionEntry options[] = {
    {"event-type", 0, 0, G_OPTION_ARG_STRING_ARRAY, NULL,
     N_("How a Paraver event type is meant; may repeat"), N_("TYPE=MEANING")},
    {"sample", 0, 0, G_OPTION_ARG_NONE, NULL, N_("Open the sample trace"), NULL},
    {"version", 0, 0, G_OPTION_ARG_NONE, NULL, N_("Print the version and exit"), NULL},
    {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, NULL, N_("[TRACE…]")},
    {0},
};

/* Runs before GTK opens the display, so the traces load while it does. */
static int lv_application_handle_local_options(GApplication *application, GVariantDict *given) {
  LvApplication *self = LV_APPLICATION(application);
  if (g_variant_dict_contains(given, "version")) {
    g_print("loomview %s\n", LV_VERSION);
    return EXIT_SUCCESS;
  }
  g_autofree const char **event_types = NULL;
  if (g_variant_dict_lookup(given, "event-type", "^a&s", &event_types))
    lv_load_job_set_event_types(event_types);
  if (g_variant_dict_contains(given, "sample")) {
    g_autoptr(GError) error = NULL;
    g_autofree char *path = lv_sample_unpack(&error);
    if (!path) {
      g_printerr("loomview: %s\n", error->message);
      return EXIT_FAILURE;
    }
    g_ptr_array_add(self->first_jobs, lv_load_job_start(path, NULL));
  }
  g_autofree const char **paths = NULL;
  if (g_variant_dict_lookup(given, G_OPTION_REMAINING, "^a&ay", &paths)) {
    g_auto(GStrv) traces = lv_distinct_traces(paths);
    for (char **path = traces; *path; path++)
      g_ptr_array_add(self->first_jobs, lv_load_job_start(*path, NULL));
  }
  return -1;
}

static void show_about(GSimpleAction *action, GVariant *parameter, void *application) {
  gtk_show_about_dialog(gtk_application_get_active_window(application), "version", LV_VERSION,
                        "comments", _("See where a parallel program spends its time"),
                        "logo-icon-name", LV_APP_ID, "license-type", GTK_LICENSE_MIT_X11, NULL);
}

static void show_preferences(GSimpleAction *action, GVariant *parameter, void *application) {
  g_autoptr(GtkBuilder) builder =
      gtk_builder_new_from_resource("/org/loomview/Loomview/ui/preferences.ui");
  GtkWindow *dialog = GTK_WINDOW(gtk_builder_get_object(builder, "dialog"));
  g_autoptr(GSimpleActionGroup) choices = g_simple_action_group_new();
  for (const char **key = (const char *[]){"style", "colors", NULL}; *key; key++) {
    g_autoptr(GAction) choice = g_settings_create_action(lv_settings_get(), *key);
    g_action_map_add_action(G_ACTION_MAP(choices), choice);
  }
  gtk_widget_insert_action_group(GTK_WIDGET(dialog), "settings", G_ACTION_GROUP(choices));
  gtk_window_set_transient_for(dialog, gtk_application_get_active_window(application));
  gtk_window_present(dialog);
}

static void quit(GSimpleAction *action, GVariant *parameter, void *application) {
  for (GList *item = gtk_application_get_windows(application); item; item = item->next)
    gtk_window_close(item->data);
}

static void add_actions(GtkApplication *application) {
  static const GActionEntry entries[] = {
      {.name = "about", .activate = show_about},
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
  LvApplication *self = LV_APPLICATION(application);
  LvWindow *window = lv_window_new(GTK_APPLICATION(self));
  for (guint i = 0; i < self->first_jobs->len; i++)
    lv_window_add_tab(window, lv_tab_new(self->first_jobs->pdata[i]));
  gtk_window_present(GTK_WINDOW(window));
  g_ptr_array_set_size(self->first_jobs, 0);
}

static void lv_application_finalize(GObject *object) {
  g_ptr_array_unref(LV_APPLICATION(object)->first_jobs);
  G_OBJECT_CLASS(lv_application_parent_class)->finalize(object);
}

static void lv_application_class_init(LvApplicationClass *class) {
  G_OBJECT_CLASS(class)->finalize = lv_application_finalize;
  G_APPLICATION_CLASS(class)->handle_local_options = lv_application_handle_local_options;
  G_APPLICATION_CLASS(class)->startup = lv_application_startup;
  G_APPLICATION_CLASS(class)->activate = lv_application_activate;
}

static void lv_application_init(LvApplication *self) {
  self->first_jobs = g_ptr_array_new_with_free_func(g_object_unref);
  g_application_add_main_option_entries(G_APPLICATION(self), options);
  g_application_set_option_context_summary(G_APPLICATION(self),
                                           _("Shows traces of parallel programs. A TRACE is a "
                                             "file, or a folder that holds one."));
}

LvApplication *lv_application_new(void) {
  g_set_application_name("Loomview");
  return g_object_new(LV_TYPE_APPLICATION, "application-id", LV_APP_ID, "flags",
                      G_APPLICATION_NON_UNIQUE, NULL);
}
