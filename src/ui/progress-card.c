#include "ui/progress-card.h"

#include <glib/gi18n.h>

/* A quicker load would only make the card flash. */
#define DELAY_MS 300

struct _LvProgressCard {
  GtkBox parent_instance;
  GtkLabel *label;
  GtkProgressBar *bar;
  guint timeout;
};

G_DEFINE_FINAL_TYPE(LvProgressCard, lv_progress_card, GTK_TYPE_BOX)

static void appear(void *card) {
  LV_PROGRESS_CARD(card)->timeout = 0;
  gtk_widget_show(card);
}

void lv_progress_card_set_job(LvProgressCard *self, LvLoadJob *job) {
  g_clear_handle_id(&self->timeout, g_source_remove);
  gtk_widget_hide(GTK_WIDGET(self));
  if (!job)
    return;
  g_autofree char *name = g_filename_display_basename(lv_load_job_get_path(job));
  g_autofree char *text = g_strdup_printf(_("Opening “%s”"), name);
  gtk_label_set_text(self->label, text);
  gtk_progress_bar_set_fraction(self->bar, 0);
  g_signal_connect_object(job, "progress", G_CALLBACK(gtk_progress_bar_set_fraction), self->bar,
                          G_CONNECT_SWAPPED);
  self->timeout = g_timeout_add_once(DELAY_MS, appear, self);
}

static void lv_progress_card_destroy(GtkWidget *widget) {
  g_clear_handle_id(&LV_PROGRESS_CARD(widget)->timeout, g_source_remove);
  GTK_WIDGET_CLASS(lv_progress_card_parent_class)->destroy(widget);
}

static void lv_progress_card_class_init(LvProgressCardClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  widget_class->destroy = lv_progress_card_destroy;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/loomview/Loomview/ui/progress-card.ui");
  gtk_widget_class_bind_template_child(widget_class, LvProgressCard, label);
  gtk_widget_class_bind_template_child(widget_class, LvProgressCard, bar);
}

static void lv_progress_card_init(LvProgressCard *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
