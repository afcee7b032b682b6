#include "ui/side/display-section.h"

GtkWidget *lv_display_section_new(const char *title) {
  g_autofree char *markup = g_markup_printf_escaped("<b>%s</b>", title);
  GtkWidget *section = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
  gtk_container_add(GTK_CONTAINER(section), g_object_new(GTK_TYPE_LABEL, "label", markup,
                                                         "use-markup", TRUE, "xalign", 0.0, NULL));
  return section;
}

void lv_display_section_add_switch(GtkWidget *section, const char *label, const char *action) {
  gtk_container_add(GTK_CONTAINER(section), g_object_new(GTK_TYPE_CHECK_BUTTON, "label", label,
                                                         "action-name", action, NULL));
}
