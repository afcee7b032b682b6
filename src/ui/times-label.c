#include "ui/times-label.h"

#include <glib/gi18n.h>

static const char *describe(LvDocument *document) {
  if (lv_document_is_correcting(document))
    return _("Correcting the clocks…");
  if (lv_document_get_trace(document) != lv_document_get_recorded_trace(document))
    return _("Corrected times");
  if (lv_document_get_hypothesis(document))
    return _("Predicted times");
  return lv_document_has_bad_clocks(document) ? _("Recorded times") : NULL;
}

static void follow(GtkWidget *box, LvDocument *document) {
  const char *text = describe(document);
  const bool is_busy = lv_document_is_correcting(document);
  gtk_label_set_text(g_object_get_data(G_OBJECT(box), "label"), text ?: "");
  g_object_set(g_object_get_data(G_OBJECT(box), "spinner"), "visible", is_busy, "active", is_busy,
               NULL);
  gtk_widget_set_visible(box, text != NULL);
}

GtkWidget *lv_times_label_new(LvDocument *document) {
  GtkWidget *box = g_object_new(GTK_TYPE_BOX, "spacing", 6, "tooltip-text",
                                lv_document_get_hypothesis(document), NULL);
  GtkWidget *spinner = gtk_spinner_new();
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "visible", TRUE, NULL);
  gtk_container_add(GTK_CONTAINER(box), spinner);
  gtk_container_add(GTK_CONTAINER(box), label);
  g_object_set_data(G_OBJECT(box), "spinner", spinner);
  g_object_set_data(G_OBJECT(box), "label", label);
  g_signal_connect_object(document, "view-changed", G_CALLBACK(follow), box, G_CONNECT_SWAPPED);
  follow(box, document);
  return box;
}
