#include "ui/preferences.h"

#include <glib/gi18n.h>

#include "readers/cache-bound.h"
#include "readers/index-cache.h"
#include "ui/feedback.h"
#include "ui/settings.h"

#define GIGABYTE 1e9

/* The dialog owns it. */
typedef struct {
  GtkWidget *dialog;
  GtkLabel *size;
  GtkWidget *clear;
  GtkSpinButton *bound;
  GtkLabel *failure;
  bool has_new_bound;
  bool is_closed;
} CacheSection;

static void measure(GTask *task, void *dialog, void *data, GCancellable *cancellable) {
  const uint64_t size = lv_index_cache_size();
  g_task_return_pointer(task, g_memdup2(&size, sizeof size), g_free);
}

static void clear(GTask *task, void *dialog, void *data, GCancellable *cancellable) {
  GError *error = NULL;
  if (lv_index_cache_clear(&error))
    g_task_return_boolean(task, TRUE);
  else
    g_task_return_error(task, error);
}

static void trim(GTask *task, void *dialog, void *data, GCancellable *cancellable) {
  lv_index_cache_trim(0);
  g_task_return_boolean(task, TRUE);
}

/* The folder may be on a slow file server, and removing gigabytes takes seconds. */
static void run_in_thread(CacheSection *section, GTaskThreadFunc work, GAsyncReadyCallback done) {
  g_autoptr(GTask) task = g_task_new(section->dialog, NULL, done, section);
  g_task_run_in_thread(task, work);
}

static void on_measured(GObject *dialog, GAsyncResult *result, void *data) {
  CacheSection *section = data;
  g_autofree uint64_t *size = g_task_propagate_pointer(G_TASK(result), NULL);
  if (section->is_closed)
    return;
  g_autofree char *amount = g_format_size(*size);
  g_autofree char *text = g_strdup_printf(_("%s in use"), amount);
  gtk_label_set_text(section->size, *size > 0 ? text : _("The cache is empty"));
  gtk_widget_set_sensitive(section->clear, *size > 0);
}

static void on_cleared(GObject *dialog, GAsyncResult *result, void *data) {
  CacheSection *section = data;
  g_autoptr(GError) error = NULL;
  g_task_propagate_boolean(G_TASK(result), &error);
  if (section->is_closed)
    return;
  lv_feedback_say(section->failure, error ? error->message : NULL);
  run_in_thread(section, measure, on_measured);
}

static void on_clear_clicked(CacheSection *section) {
  gtk_widget_grab_focus(GTK_WIDGET(section->bound));
  gtk_widget_set_sensitive(section->clear, FALSE);
  run_in_thread(section, clear, on_cleared);
}

static void on_bound_changed(CacheSection *section) {
  g_autoptr(GError) error = NULL;
  section->has_new_bound = lv_cache_bound_write(
      (uint64_t)(gtk_spin_button_get_value(section->bound) * GIGABYTE), &error);
  lv_feedback_say(section->failure, error ? error->message : NULL);
}

/* Only on closing: a value that the user merely passes through must not cost an index. */
static void on_response(CacheSection *section) {
  gtk_spin_button_update(section->bound);
  if (section->has_new_bound)
    run_in_thread(section, trim, NULL);
}

static void on_destroyed(CacheSection *section) {
  section->is_closed = true;
}

static void set_up_cache_section(GtkBuilder *builder, GtkWidget *dialog) {
  CacheSection *section = g_new(CacheSection, 1);
  *section = (CacheSection){
      .dialog = dialog,
      .size = GTK_LABEL(gtk_builder_get_object(builder, "cache_size")),
      .clear = GTK_WIDGET(gtk_builder_get_object(builder, "clear_cache")),
      .bound = GTK_SPIN_BUTTON(gtk_builder_get_object(builder, "cache_bound")),
      .failure = GTK_LABEL(gtk_builder_get_object(builder, "cache_failure")),
  };
  g_object_set_data_full(G_OBJECT(dialog), "cache-section", section, g_free);
  const uint64_t bound = lv_cache_bound_read() ?: LV_INDEX_CACHE_DEFAULT_BOUND;
  gtk_spin_button_set_value(section->bound, (double)bound / GIGABYTE);
  /* A bound from the file may be no whole number, and must not be saved rounded unasked. */
  gtk_spin_button_update(section->bound);
  g_autofree char *folder = lv_index_cache_dup_folder();
  g_autofree char *place = g_filename_display_name(folder);
  gtk_widget_set_tooltip_text(GTK_WIDGET(section->size), place);
  g_signal_connect_swapped(section->clear, "clicked", G_CALLBACK(on_clear_clicked), section);
  g_signal_connect_swapped(section->bound, "value-changed", G_CALLBACK(on_bound_changed), section);
  g_signal_connect_swapped(dialog, "response", G_CALLBACK(on_response), section);
  g_signal_connect_swapped(dialog, "destroy", G_CALLBACK(on_destroyed), section);
  run_in_thread(section, measure, on_measured);
}

void lv_preferences_show(GtkWindow *parent) {
  g_autoptr(GtkBuilder) builder =
      gtk_builder_new_from_resource("/org/loomview/Loomview/ui/preferences.ui");
  GtkWidget *dialog = GTK_WIDGET(gtk_builder_get_object(builder, "dialog"));
  g_autoptr(GSimpleActionGroup) choices = g_simple_action_group_new();
  for (const char **key = (const char *[]){"style", "colors", NULL}; *key; key++) {
    g_autoptr(GAction) choice = g_settings_create_action(lv_settings_get(), *key);
    g_action_map_add_action(G_ACTION_MAP(choices), choice);
  }
  gtk_widget_insert_action_group(dialog, "settings", G_ACTION_GROUP(choices));
  set_up_cache_section(builder, dialog);
  gtk_window_set_transient_for(GTK_WINDOW(dialog), parent);
  gtk_window_present(GTK_WINDOW(dialog));
}
