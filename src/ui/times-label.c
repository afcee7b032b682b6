#include "ui/times-label.h"

#include <glib/gi18n.h>

#include "ui/window.h"
#include "ui/work-bar.h"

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
  gtk_label_set_text(g_object_get_data(G_OBJECT(box), "label"), text ?: "");
  LvWorkBar *bar = g_object_get_data(G_OBJECT(box), "bar");
  if (lv_document_is_correcting(document))
    lv_work_bar_begin(bar, lv_document_get_headway(document));
  else
    lv_work_bar_end(bar);
  gtk_widget_set_visible(box, text != NULL);
}

static void give_up_correcting(LvDocument *document) {
  g_autoptr(LvView) view = lv_document_dup_view(document);
  lv_document_use_recorded_times(document, view);
  lv_document_set_view(document, view);
}

GtkWidget *lv_times_label_new(LvDocument *document) {
  GtkWidget *box = g_object_new(GTK_TYPE_BOX, "spacing", 6, "tooltip-text",
                                lv_document_get_hypothesis(document), NULL);
  GtkWidget *bar = g_object_new(LV_TYPE_WORK_BAR, NULL);
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "visible", TRUE, NULL);
  gtk_container_add(GTK_CONTAINER(box), label);
  gtk_container_add(GTK_CONTAINER(box), bar);
  g_object_set_data(G_OBJECT(box), "bar", bar);
  g_object_set_data(G_OBJECT(box), "label", label);
  g_signal_connect_object(document, "view-changed", G_CALLBACK(follow), box, G_CONNECT_SWAPPED);
  g_signal_connect_object(document, "correction-failed", G_CALLBACK(lv_window_tell_error), box,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(bar, "cancelled", G_CALLBACK(give_up_correcting), document,
                          G_CONNECT_SWAPPED);
  follow(box, document);
  return box;
}
