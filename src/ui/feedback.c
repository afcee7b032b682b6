#include "ui/feedback.h"

void lv_feedback_say(GtkLabel *label, const char *text) {
  gtk_label_set_text(label, text ?: "");
  gtk_widget_set_visible(GTK_WIDGET(label), text != NULL);
}

void lv_feedback_mark_wrong(GtkEntry *entry, bool is_wrong) {
  GtkStyleContext *style = gtk_widget_get_style_context(GTK_WIDGET(entry));
  if (is_wrong)
    gtk_style_context_add_class(style, GTK_STYLE_CLASS_ERROR);
  else
    gtk_style_context_remove_class(style, GTK_STYLE_CLASS_ERROR);
}
