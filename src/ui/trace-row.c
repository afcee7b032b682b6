#include "ui/trace-row.h"

#include "analysis/names.h"
#include "analysis/run-names.h"
#include "ui/trace-name.h"

static char *dup_folder_for_display(const char *path) {
  g_autofree char *folder = g_path_get_dirname(path);
  const char *home = g_get_home_dir();
  size_t length = strlen(home);
  if (!g_str_has_prefix(folder, home) || (folder[length] != '/' && folder[length] != '\0'))
    return lv_name_dup_printable(folder);
  g_autofree char *shortened = g_strconcat("~", folder + length, NULL);
  return lv_name_dup_printable(shortened);
}

GtkWidget *lv_trace_row_new(const char *path) {
  g_autoptr(GtkBuilder) builder =
      gtk_builder_new_from_resource("/org/loomview/Loomview/ui/trace-row.ui");
  g_autofree char *named = lv_run_dup_naming_path(path);
  g_autofree char *name = lv_trace_dup_title(path);
  g_autofree char *folder = dup_folder_for_display(named);
  gtk_label_set_text(GTK_LABEL(gtk_builder_get_object(builder, "name")), name);
  gtk_label_set_text(GTK_LABEL(gtk_builder_get_object(builder, "folder")), folder);

  GtkWidget *row = gtk_list_box_row_new();
  gtk_container_add(GTK_CONTAINER(row), GTK_WIDGET(gtk_builder_get_object(builder, "content")));
  atk_object_set_name(gtk_widget_get_accessible(row), name);
  gtk_actionable_set_action_target_value(GTK_ACTIONABLE(row), g_variant_new_bytestring(path));
  gtk_actionable_set_action_name(GTK_ACTIONABLE(row), "win.open-path");
  gtk_widget_show(row);
  return row;
}
