#include "ui/prediction-button.h"

#include <glib/gi18n.h>

#include "analysis/waiting/what-if.h"
#include "ui/errand.h"
#include "ui/window.h"

struct _LvPredictionButton {
  GtkButton parent_instance;
  GtkWidget *spinner;
  LvDocument *document;
  LvChartFollower *follower;
  LvErrand *errand;
  bool compares;
};

G_DEFINE_FINAL_TYPE(LvPredictionButton, lv_prediction_button, GTK_TYPE_BUTTON)

typedef struct {
  LvChartJob *job;
  LvTrace *trace; /* or else `error` */
  GError *error;
} Prediction;

static void free_prediction(void *data) {
  Prediction *prediction = data;
  lv_chart_job_unref(prediction->job);
  g_clear_pointer(&prediction->trace, lv_trace_unref);
  g_clear_error(&prediction->error);
  g_free(prediction);
}

static void *predict(void *job, GCancellable *cancellable) {
  Prediction *prediction = g_new0(Prediction, 1);
  prediction->job = lv_chart_job_ref(job);
  const LvChart *chart = prediction->job->chart;
  prediction->trace = lv_what_if_make_trace(chart->table->trace, (LvOptionValues)chart->options,
                                            cancellable, &prediction->error);
  return prediction;
}

static void update(LvPredictionButton *self) {
  if (!self->follower)
    return;
  const LvChartJob *job = lv_chart_follower_get_job(self->follower);
  const bool is_ready = job && job->chart && lv_what_if_has_change((LvOptionValues)job->options);
  const bool is_stale =
      job && !g_strv_equal(
                 (LvOptionValues)job->options,
                 lv_view_get_chart_options(lv_document_get_view(self->document), job->kind->name));
  gtk_widget_set_sensitive(GTK_WIDGET(self),
                           is_ready && !is_stale && !gtk_widget_get_visible(self->spinner));
}

static void set_busy(LvPredictionButton *self, bool is_busy) {
  g_object_set(self->spinner, "visible", is_busy, "active", is_busy, NULL);
  update(self);
}

static void on_predicted(void *owner, void *result) {
  LvPredictionButton *self = owner;
  const Prediction *prediction = result;
  LvWindow *window = LV_WINDOW(gtk_widget_get_toplevel(GTK_WIDGET(self)));
  set_busy(self, false);
  if (!prediction->trace) {
    lv_notice_show_error(lv_window_get_notice(window), prediction->error->message);
    return;
  }
  g_autoptr(LvDocument) document = lv_document_new_prediction(
      self->document, prediction->trace, (LvOptionValues)prediction->job->options);
  g_autoptr(LvDocument) first =
      self->compares ? lv_document_new_copy(self->document) : g_object_ref(document);
  LvTab *tab = lv_tab_new_for_document(first);
  gtk_notebook_set_current_page(lv_window_get_tabs(window), lv_window_add_tab(window, tab));
  if (!self->compares)
    return;
  /* The measured run's own tab still has them. */
  lv_document_take_bookmarks_as_saved(first);
  /* The prediction was made from these, and is of the whole run. */
  g_autoptr(LvView) view = lv_document_dup_view(first);
  lv_document_use_corrected_times(first, view);
  lv_view_show_all(view);
  lv_selection_clear(&view->selection);
  lv_document_set_view(first, view);
  g_autoptr(GPtrArray) loads = g_ptr_array_new_with_free_func(g_object_unref);
  g_ptr_array_add(loads, lv_run_load_new(NULL, document));
  lv_tab_add_runs(tab, loads, LV_TO_COMPARE);
}

static void lv_prediction_button_clicked(GtkButton *button) {
  LvPredictionButton *self = LV_PREDICTION_BUTTON(button);
  if (!gtk_widget_get_sensitive(GTK_WIDGET(self)))
    return;
  set_busy(self, true);
  lv_errand_request(self->errand,
                    lv_chart_job_ref((LvChartJob *)lv_chart_follower_get_job(self->follower)));
}

static GtkWidget *new_button(LvDocument *document, LvChartFollower *follower, bool compares) {
  LvPredictionButton *self =
      g_object_new(LV_TYPE_PREDICTION_BUTTON, "visible", TRUE, "valign", GTK_ALIGN_CENTER, NULL);
  self->document = g_object_ref(document);
  self->follower = g_object_ref(follower);
  g_signal_connect_object(follower, "busy-changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
  self->compares = compares;
  const char *title = compares ? _("Compare with the Prediction") : _("Open the Predicted Run");
  GtkContainer *content = g_object_new(GTK_TYPE_BOX, "visible", TRUE, "spacing", 6, NULL);
  gtk_container_add(content, self->spinner);
  gtk_container_add(content, g_object_new(GTK_TYPE_LABEL, "visible", TRUE, "label", title,
                                          "ellipsize", PANGO_ELLIPSIZE_END, NULL));
  gtk_container_add(GTK_CONTAINER(self), GTK_WIDGET(content));
  atk_object_set_name(gtk_widget_get_accessible(GTK_WIDGET(self)), title);
  if (compares)
    gtk_style_context_add_class(gtk_widget_get_style_context(GTK_WIDGET(self)),
                                GTK_STYLE_CLASS_SUGGESTED_ACTION);
  update(self);
  return GTK_WIDGET(self);
}

GtkWidget *lv_prediction_button_new(LvDocument *document, LvChartFollower *follower) {
  GtkContainer *box = g_object_new(GTK_TYPE_BOX, "visible", TRUE, "spacing", 6, NULL);
  gtk_container_add(box, new_button(document, follower, true));
  gtk_container_add(box, new_button(document, follower, false));
  return GTK_WIDGET(box);
}

static void lv_prediction_button_destroy(GtkWidget *widget) {
  LvPredictionButton *self = LV_PREDICTION_BUTTON(widget);
  g_clear_pointer(&self->errand, lv_errand_free);
  g_clear_object(&self->follower);
  g_clear_object(&self->document);
  GTK_WIDGET_CLASS(lv_prediction_button_parent_class)->destroy(widget);
}

static void lv_prediction_button_class_init(LvPredictionButtonClass *class) {
  GTK_WIDGET_CLASS(class)->destroy = lv_prediction_button_destroy;
  GTK_BUTTON_CLASS(class)->clicked = lv_prediction_button_clicked;
}

static void lv_prediction_button_init(LvPredictionButton *self) {
  self->errand = lv_errand_new(predict, (GDestroyNotify)lv_chart_job_unref, free_prediction,
                               on_predicted, self);
  self->spinner = gtk_spinner_new();
}
