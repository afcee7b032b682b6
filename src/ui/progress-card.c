#include "ui/progress-card.h"

#include <glib/gi18n.h>

#include "ui/trace-name.h"

/* A quicker load would only make the card flash. */
#define DELAY_MS 300

struct _LvProgressCard {
  GtkBox parent_instance;
  GtkLabel *label;
  GtkProgressBar *bar;
  GPtrArray *jobs;
  guint timeout;
};

G_DEFINE_FINAL_TYPE(LvProgressCard, lv_progress_card, GTK_TYPE_BOX)

static void appear(void *card) {
  LV_PROGRESS_CARD(card)->timeout = 0;
  gtk_widget_show(card);
}

static void on_progress(LvProgressCard *self) {
  double sum = 0;
  for (guint i = 0; i < self->jobs->len; i++)
    sum += lv_load_job_get_progress(self->jobs->pdata[i]);
  gtk_progress_bar_set_fraction(self->bar, sum / self->jobs->len);
}

static void forget_jobs(LvProgressCard *self) {
  g_clear_handle_id(&self->timeout, g_source_remove);
  for (guint i = 0; self->jobs && i < self->jobs->len; i++)
    g_signal_handlers_disconnect_by_data(self->jobs->pdata[i], self);
  g_clear_pointer(&self->jobs, g_ptr_array_unref);
}

void lv_progress_card_set_loads(LvProgressCard *self, const GPtrArray *loads) {
  forget_jobs(self);
  gtk_widget_hide(GTK_WIDGET(self));
  self->jobs = g_ptr_array_new_with_free_func(g_object_unref);
  for (guint i = 0; loads && i < loads->len; i++) {
    LvLoadJob *job = lv_run_load_get_job(loads->pdata[i]);
    if (!job)
      continue;
    g_ptr_array_add(self->jobs, g_object_ref(job));
    g_signal_connect_swapped(job, "progress", G_CALLBACK(on_progress), self);
  }
  const guint n_jobs = self->jobs->len;
  if (n_jobs == 0)
    return;
  g_autofree char *name = lv_file_dup_label(lv_load_job_get_path(self->jobs->pdata[0]));
  g_autofree char *text =
      n_jobs == 1 ? g_strdup_printf(_("Opening “%s”"), name)
                  : g_strdup_printf(ngettext("Opening %u run", "Opening %u runs", n_jobs), n_jobs);
  gtk_label_set_text(self->label, text);
  gtk_progress_bar_set_fraction(self->bar, 0);
  self->timeout = g_timeout_add_once(DELAY_MS, appear, self);
}

static void lv_progress_card_destroy(GtkWidget *widget) {
  forget_jobs(LV_PROGRESS_CARD(widget));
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
