#include "ui/timeline/overlay-keeper.h"

#include <glib/gi18n.h>

#include "analysis/waiting/graph.h"
#include "render/chain-view.h"
#include "ui/errand.h"
#include "ui/run-pane.h"
#include "ui/window.h"
#include "ui/work-bar.h"

typedef struct {
  LvCanvas *canvas;
  LvErrand *preparing;
  LvErrand *explaining;
  LvView *asked; /* what is being prepared, or has failed; or NULL */
  bool wants_waits;
  LvWorkBar *bar; /* in the status line; NULL until there is work */
} Keeper;

static Keeper *keeper_of(LvCanvas *canvas) {
  return g_object_get_data(G_OBJECT(canvas), "overlay-keeper");
}

/* Progress */

static void follow_view(Keeper *self);

static void on_cancelled(Keeper *self) {
  lv_errand_cancel(self->preparing);
  lv_errand_cancel(self->explaining);
}

static void end_work(const Keeper *self) {
  if (self->bar)
    lv_work_bar_end(self->bar);
}

static void on_started(Keeper *self) {
  end_work(self);
  g_clear_pointer(&self->asked, lv_view_free);
  follow_view(self);
}

static void begin_work(Keeper *self, LvErrand *errand, void *input) {
  lv_errand_request(errand, input);
  GtkWidget *pane = gtk_widget_get_ancestor(GTK_WIDGET(self->canvas), LV_TYPE_RUN_PANE);
  if (pane && !self->bar) {
    g_set_weak_pointer(&self->bar, g_object_new(LV_TYPE_WORK_BAR, NULL));
    g_signal_connect_swapped(self->bar, "cancelled", G_CALLBACK(on_cancelled), self);
    g_signal_connect_swapped(self->bar, "started", G_CALLBACK(on_started), self);
    gtk_container_add(GTK_CONTAINER(lv_run_pane_get_parts(LV_RUN_PANE(pane))->status_line),
                      GTK_WIDGET(self->bar));
  }
  if (self->bar)
    lv_work_bar_begin(self->bar, lv_errand_get_headway(errand));
}

/* Preparing */

typedef struct {
  LvLayout *layout;
  LvTimeline *timeline;
  bool wants_waits;
} Order;

static void free_order(void *data) {
  Order *order = data;
  lv_layout_unref(order->layout);
  g_free(order);
}

static void *prepare(void *data, GCancellable *cancellable) {
  const Order *order = data;
  GError *error = NULL;
  lv_overlays_prepare(order->timeline, lv_layout_view(order->layout), order->wants_waits,
                      cancellable, &error);
  return error;
}

static void on_prepared(void *owner, void *result) {
  Keeper *self = owner;
  const GError *error = result;
  end_work(self);
  /* Without overlays, the user has not asked for this. */
  if (error && lv_view_has_overlays(lv_document_get_view(lv_canvas_get_document(self->canvas))))
    lv_window_tell_error(GTK_WIDGET(self->canvas), error->message);
  if (error)
    return;
  g_clear_pointer(&self->asked, lv_view_free);
  lv_canvas_renew_layout(self->canvas);
}

static void follow_view(Keeper *self) {
  LvDocument *document = lv_canvas_get_document(self->canvas);
  const LvView *view = lv_document_get_view(document);
  LvTimeline *timeline = lv_document_get_timeline(document);
  LvOverlays overlays;
  if (lv_document_is_correcting(document) ||
      (self->asked && lv_view_same_overlays(self->asked, view)))
    return;
  if (lv_overlays_peek(timeline, view, &overlays) && (overlays.told || !self->wants_waits)) {
    if (self->asked) {
      lv_errand_cancel(self->preparing);
      g_clear_pointer(&self->asked, lv_view_free);
      end_work(self);
    }
    return;
  }
  lv_view_free(self->asked);
  self->asked = lv_view_copy(view);
  const Order order = {lv_layout_ref(lv_canvas_get_layout(self->canvas)), timeline,
                       self->wants_waits && !lv_view_has_overlays(view)};
  begin_work(self, self->preparing, g_memdup2(&order, sizeof order));
}

static void on_trace_changed(Keeper *self) {
  g_clear_pointer(&self->asked, lv_view_free);
}

void lv_canvas_want_waits(LvCanvas *canvas) {
  Keeper *self = keeper_of(canvas);
  if (!self || self->wants_waits ||
      lv_graph_is_costly(lv_document_get_recorded_trace(lv_canvas_get_document(canvas))))
    return;
  self->wants_waits = true;
  follow_view(self);
}

/* Explaining */

typedef struct {
  LvTrace *trace;
  LvCallSpot spot;
  uint32_t stop; /* or LV_NONE for the one at `spot` */
} Question;

typedef struct {
  const LvWaitStates *waits;
  LvWaitChain *chain; /* or NULL */
  GError *error;
} Answer;

static void free_question(void *data) {
  Question *question = data;
  lv_trace_unref(question->trace);
  g_free(question);
}

static void free_answer(void *data) {
  Answer *answer = data;
  g_clear_pointer(&answer->chain, lv_wait_chain_free);
  g_clear_error(&answer->error);
  g_free(answer);
}

static void *explain(void *data, GCancellable *cancellable) {
  const Question *question = data;
  Answer *answer = g_new0(Answer, 1);
  answer->waits = lv_overlays_get_corrected_waits(question->trace, cancellable, &answer->error);
  if (!answer->waits)
    return answer;
  const uint32_t stop =
      question->stop != LV_NONE ? question->stop : lv_wait_find(answer->waits, question->spot);
  if (stop != LV_NONE && answer->waits->of_stop[stop].kind != LV_WAIT_NONE)
    answer->chain = lv_wait_chain_new(answer->waits, stop);
  return answer;
}

static void on_explained(void *owner, void *result) {
  const Keeper *self = owner;
  const Answer *answer = result;
  GtkWidget *widget = GTK_WIDGET(self->canvas);
  end_work(self);
  if (answer->error) {
    lv_window_tell_error(widget, answer->error->message);
    return;
  }
  if (!answer->chain) {
    lv_notice_show_news(lv_window_get_notice(lv_window_of(widget)),
                        _("No wait is known here. Press I to mark the calls that wait."));
    return;
  }
  LvDocument *document = lv_canvas_get_document(self->canvas);
  g_autoptr(LvView) view = lv_document_dup_view(document);
  lv_document_use_corrected_times(document, view);
  lv_view_set_query(view, ""); /* it would fade the work that the chain leads to */
  lv_view_explain(view, answer->waits, answer->chain);
  g_autoptr(LvLayout) layout = lv_canvas_new_layout(self->canvas, view);
  lv_view_reveal_chain(view, layout, answer->waits, answer->chain);
  lv_document_set_pick(document, lv_pick_stop(answer->waits->graph,
                                              g_array_index(answer->chain->stops, uint32_t, 0)));
  lv_document_set_view(document, view);
}

static void ask(LvCanvas *canvas, LvCallSpot spot, uint32_t stop) {
  const Question question = {
      lv_trace_ref(lv_document_get_recorded_trace(lv_canvas_get_document(canvas))), spot, stop};
  begin_work(keeper_of(canvas), keeper_of(canvas)->explaining,
             g_memdup2(&question, sizeof question));
}

void lv_canvas_explain_call(LvCanvas *canvas, LvPick call) {
  ask(canvas, lv_call_spot_of_pick(lv_document_get_trace(lv_canvas_get_document(canvas)), call),
      LV_NONE);
}

void lv_canvas_explain_stop(LvCanvas *canvas, uint32_t stop) {
  ask(canvas, LV_NO_CALL_SPOT, stop);
}

static void detach(Keeper *self) {
  g_signal_handlers_disconnect_by_data(self->canvas, self);
  g_signal_handlers_disconnect_by_data(lv_canvas_get_document(self->canvas), self);
  if (self->bar)
    gtk_widget_destroy(GTK_WIDGET(self->bar));
  g_clear_weak_pointer(&self->bar);
  lv_errand_free(self->preparing);
  lv_errand_free(self->explaining);
  lv_view_free(self->asked);
  g_object_set_data(G_OBJECT(self->canvas), "overlay-keeper", NULL);
}

void lv_overlay_keeper_attach(LvCanvas *canvas) {
  Keeper *self = g_new0(Keeper, 1);
  self->canvas = canvas;
  self->preparing =
      lv_errand_new(prepare, free_order, (GDestroyNotify)g_error_free, on_prepared, self);
  self->explaining = lv_errand_new(explain, free_question, free_answer, on_explained, self);
  g_object_set_data_full(G_OBJECT(canvas), "overlay-keeper", self, g_free);
  /* Only after a picture, so that the first one has the cores to itself. */
  g_signal_connect_swapped(canvas, "drawn-exactly", G_CALLBACK(follow_view), self);
  g_signal_connect_swapped(lv_canvas_get_document(canvas), "trace-changed",
                           G_CALLBACK(on_trace_changed), self);
  g_signal_connect_swapped(canvas, "destroy", G_CALLBACK(detach), self);
}
