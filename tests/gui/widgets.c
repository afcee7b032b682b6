#include "widgets.h"

static void add(GtkWidget *widget, void *widgets) {
  g_ptr_array_add(widgets, widget);
}

static void add_if_mapped(GtkWidget *widget, void *widgets) {
  if (gtk_widget_get_mapped(widget))
    add(widget, widgets);
}

GPtrArray *widgets_list(GtkWidget *root, bool only_mapped) {
  const GtkCallback offer = only_mapped ? add_if_mapped : add;
  GPtrArray *widgets = g_ptr_array_new();
  offer(root, widgets);
  for (guint i = 0; i < widgets->len; i++)
    if (GTK_IS_CONTAINER(widgets->pdata[i]))
      gtk_container_forall(widgets->pdata[i], offer, widgets);
  return widgets;
}

bool widget_is_of_type(GtkWidget *widget, const char *name) {
  return g_str_equal(G_OBJECT_TYPE_NAME(widget), name);
}

const char *widget_spoken_name(GtkWidget *widget) {
  return atk_object_get_name(gtk_widget_get_accessible(widget)) ?: "";
}
