#include "ui/analyses/prediction-button.h"

#include <glib/gi18n.h>

#include "analysis/waiting/what-if.h"
#include "model/work.h"
#include "ui/errand.h"
#include "ui/window.h"
#include "ui/work-bar.h"

struct _LvPredictionButtons {
  GtkBox parent_instance;
  GtkWidget *buttons;
  LvWorkBar *bar;
  LvDocument *document;
  LvChartFollower *follower;
  LvErrand *errand;
  bool is_busy;
  bool compares; /* the prediction that is being made */
};

G_DEFINE_FINAL_TYPE(LvPredictionButtons, lv_prediction_buttons, GTK_TYPE_BOX)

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

static void *make_trace(void *job, GCancellable *cancellable, GError **error) {
  const LvChart *chart = ((const LvChartJob *)job)->chart;
  return lv_what_if_make_trace(chart->table->trace, (LvOptionValues)chart->options, cancellable,
                               error);
}

static void *predict(void *job, GCancellable *cancellable) {
  Prediction *prediction = g_new0(Prediction, 1);
  prediction->job = lv_chart_job_ref(job);
  prediction->trace =
      lv_work_run(make_trace, job, (GDestroyNotify)lv_trace_unref, cancellable, &prediction->error);
  return prediction;
}

static void update(LvPredictionButtons *self) {
  if (!self->follower)
    return;
  const LvChartJob *job = lv_chart_follower_get_job(self->follower);
  const bool is_ready = job && job->chart && lv_what_if_has_change((LvOptionValues)job->options);
  const bool is_stale =
      job && !g_strv_equal(
                 (LvOptionValues)job->options,
                 lv_view_get_chart_options(lv_document_get_view(self->document), job->kind->name));
  gtk_widget_set_sensitive(self->buttons, is_ready && !is_stale && !self->is_busy);
}

static void end_work(LvPredictionButtons *self) {
  self->is_busy = false;
  lv_work_bar_end(self->bar);
  update(self);
}

static void on_cancelled(LvPredictionButtons *self) {
  lv_errand_cancel(self->errand);
  end_work(self);
}

static void on_predicted(void *owner, void *result) {
  LvPredictionButtons *self = owner;
  const Prediction *prediction = result;
  LvWindow *window = lv_window_of(self);
  end_work(self);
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

static void start(LvPredictionButtons *self, bool compares) {
  if (!gtk_widget_get_sensitive(self->buttons))
    return;
  self->is_busy = true;
  self->compares = compares;
  update(self);
  lv_errand_request(self->errand,
                    lv_chart_job_ref((LvChartJob *)lv_chart_follower_get_job(self->follower)));
  lv_work_bar_begin(self->bar, lv_errand_get_headway(self->errand));
}

static void start_comparison(LvPredictionButtons *self) {
  start(self, true);
}

static void start_alone(LvPredictionButtons *self) {
  start(self, false);
}

static GtkWidget *add_button(LvPredictionButtons *self, const char *title,
                             void (*on_clicked)(LvPredictionButtons *)) {
  GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "visible", TRUE, "valign", GTK_ALIGN_CENTER,
                                   "label", title, NULL);
  gtk_label_set_ellipsize(GTK_LABEL(gtk_bin_get_child(GTK_BIN(button))), PANGO_ELLIPSIZE_END);
  g_signal_connect_swapped(button, "clicked", G_CALLBACK(on_clicked), self);
  gtk_container_add(GTK_CONTAINER(self->buttons), button);
  return button;
}

GtkWidget *lv_prediction_button_new(LvDocument *document, LvChartFollower *follower) {
  LvPredictionButtons *self = g_object_new(LV_TYPE_PREDICTION_BUTTONS, "visible", TRUE, NULL);
  self->document = g_object_ref(document);
  self->follower = g_object_ref(follower);
  g_signal_connect_object(follower, "busy-changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
  update(self);
  return GTK_WIDGET(self);
}

static void lv_prediction_buttons_destroy(GtkWidget *widget) {
  LvPredictionButtons *self = LV_PREDICTION_BUTTONS(widget);
  g_clear_pointer(&self->errand, lv_errand_free);
  g_clear_object(&self->follower);
  g_clear_object(&self->document);
  GTK_WIDGET_CLASS(lv_prediction_buttons_parent_class)->destroy(widget);
}

static void lv_prediction_buttons_class_init(LvPredictionButtonsClass *class) {
  GTK_WIDGET_CLASS(class)->destroy = lv_prediction_buttons_destroy;
}

static void lv_prediction_buttons_init(LvPredictionButtons *self) {
  self->errand = lv_errand_new(predict, (GDestroyNotify)lv_chart_job_unref, free_prediction,
                               on_predicted, self);
  self->buttons = g_object_new(GTK_TYPE_BOX, "visible", TRUE, "spacing", 6, NULL);
  GtkWidget *comparer = add_button(self, _("Compare with the Prediction"), start_comparison);
  gtk_style_context_add_class(gtk_widget_get_style_context(comparer),
                              GTK_STYLE_CLASS_SUGGESTED_ACTION);
  add_button(self, _("Open the Predicted Run"), start_alone);
  self->bar = g_object_new(LV_TYPE_WORK_BAR, NULL);
  g_signal_connect_swapped(self->bar, "cancelled", G_CALLBACK(on_cancelled), self);
  /* It takes their place, so that the page grows no wider. */
  g_object_bind_property(self->bar, "visible", self->buttons, "visible", G_BINDING_INVERT_BOOLEAN);
  gtk_container_add(GTK_CONTAINER(self), self->buttons);
  gtk_container_add(GTK_CONTAINER(self), GTK_WIDGET(self->bar));
}
