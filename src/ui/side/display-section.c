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

static gboolean pass_on_wheel(GtkWidget *control) {
  g_signal_stop_emission_by_name(control, "scroll-event");
  return GDK_EVENT_PROPAGATE;
}

static void ignore_wheel(GtkWidget *widget, void *unused) {
  if (GTK_IS_COMBO_BOX(widget) || GTK_IS_SPIN_BUTTON(widget))
    g_signal_connect(widget, "scroll-event", G_CALLBACK(pass_on_wheel), NULL);
  else if (GTK_IS_CONTAINER(widget))
    gtk_container_foreach(GTK_CONTAINER(widget), ignore_wheel, NULL);
}

void lv_display_sections_ignore_wheel(GtkWidget *sections) {
  ignore_wheel(sections, NULL);
}
