#include "ui/analyses/chart-follower.h"

#include "ui/errand.h"

/* Changes this close together are one gesture, which has ended after such a pause. */
#define REST_MS 120

/* What takes less does not hold up the timeline's frame, so it starts with a gesture. What takes
 * longer gives the frame a head start. */
#define QUICK (40 * G_TIME_SPAN_MILLISECOND)
#define FRAME_MS 16

/* A chart that takes less goes before a slow picture, which waits for at most this long. Side by
 * side, both would be as late as the second is now. */
#define PRECEDENCE_MS 100

struct _LvChartFollower {
  GObject parent_instance;
  LvCanvas *canvas;
  LvDocument *document;
  LvCoupling *coupling; /* NULL unless the chart is of compared runs */
  LvRunSet *seen_runs;
  const LvChartKind *kind;
  LvErrand *errand;
  GPtrArray *others;
  double width;
  double height;
  bool is_active;
  bool is_busy;
  LvView *seen; /* the document's, as it last was */
  LvView *held; /* has the scope to stay with; or NULL */
  LvChartJob *job;
  int64_t last_change;
  guint timer;
};

G_DEFINE_FINAL_TYPE(LvChartFollower, lv_chart_follower, G_TYPE_OBJECT)

static void set_busy(LvChartFollower *self, bool is_busy) {
  self->is_busy = is_busy;
  if (!is_busy)
    lv_canvas_give_way(self->canvas, 0);
  g_signal_emit_by_name(self, "busy-changed");
}

static void on_computed(void *owner, void *job) {
  LvChartFollower *self = owner;
  g_clear_pointer(&self->job, lv_chart_job_unref);
  self->job = lv_chart_job_ref(job);
  g_signal_emit_by_name(self, "computed");
  set_busy(self, self->timer != 0);
}

const LvView *lv_chart_follower_get_view(LvChartFollower *self) {
  if (!self->held)
    return self->seen;
  lv_view_copy_charts(self->held, self->seen);
  return self->held;
}

GPtrArray *lv_chart_follower_get_others(LvChartFollower *self) {
  return self->others;
}

static LvChartJob *new_job(LvChartFollower *self, const LvView *view) {
  if (self->coupling) {
    g_autoptr(LvRunSet) set = lv_run_set_new(self->coupling, view);
    return lv_chart_job_new_for_runs(self->kind, set, self->width, self->height);
  }
  LvTrace *trace = self->kind->corrects_clocks ? lv_document_get_recorded_trace(self->document)
                                               : lv_document_get_trace(self->document);
  return lv_chart_job_new(self->kind, trace, view, self->others, self->width, self->height);
}

static gboolean start(void *data) {
  LvChartFollower *self = data;
  self->timer = 0;
  g_autoptr(LvChartJob) job = new_job(self, lv_chart_follower_get_view(self));
  if (self->job && lv_chart_job_equal(job, self->job)) {
    set_busy(self, false);
  } else {
    lv_errand_request(self->errand, g_steal_pointer(&job));
    g_signal_emit_by_name(self, "began", lv_errand_get_headway(self->errand));
  }
  return G_SOURCE_REMOVE;
}

static void schedule(LvChartFollower *self, guint delay_ms) {
  lv_errand_cancel(self->errand);
  g_clear_handle_id(&self->timer, g_source_remove);
  if (self->is_active && self->width > 1)
    self->timer = g_timeout_add(delay_ms, start, self);
  set_busy(self, self->is_active);
}

static void schedule_for_gesture(LvChartFollower *self) {
  const int64_t now = g_get_monotonic_time();
  const bool is_lone = now - self->last_change > REST_MS * G_TIME_SPAN_MILLISECOND;
  self->last_change = now;
  if (!self->is_active)
    return;
  const int64_t cost = self->job ? self->job->microseconds : INT64_MAX;
  const bool may_go_first = is_lone && cost < PRECEDENCE_MS * G_TIME_SPAN_MILLISECOND;
  const bool goes_first = lv_canvas_give_way(self->canvas, may_go_first ? PRECEDENCE_MS : 0);
  schedule(self, !is_lone ? REST_MS : goes_first || cost < QUICK ? 0 : FRAME_MS);
}

/* It may say so of two that have the same, but costs next to nothing. */
static bool may_differ_in_scope(const LvView *a, const LvView *b) {
  if (!lv_selection_equal(&a->selection, &b->selection) || !lv_view_same_rows(a, b))
    return true;
  return lv_selection_is_empty(&a->selection) && (a->from != b->from || a->to != b->to);
}

static void on_view_changed(LvChartFollower *self) {
  g_autoptr(LvView) old = self->seen;
  self->seen = lv_document_dup_view(self->document);
  if (may_differ_in_scope(old, self->seen)) {
    g_clear_pointer(&self->held, lv_view_free);
    schedule_for_gesture(self);
  } else if (!g_strv_equal(lv_view_get_chart_options(old, self->kind->name),
                           lv_view_get_chart_options(self->seen, self->kind->name))) {
    schedule(self, 0);
  }
}

static void on_runs_changed(LvChartFollower *self) {
  g_autoptr(LvRunSet) old = self->seen_runs;
  self->seen_runs = lv_run_set_new(self->coupling, NULL);
  for (guint i = 1; i < old->n_runs; i++) {
    const LvComparedRun *now = &self->seen_runs->runs[i];
    if (now->timeline != old->runs[i].timeline ||
        now->view->compared.origin != old->runs[i].view->compared.origin ||
        !lv_selection_equal(&now->view->selection, &old->runs[i].view->selection) ||
        !lv_view_same_rows(now->view, old->runs[i].view)) {
      schedule_for_gesture(self);
      return;
    }
  }
}

static void on_trace_changed(LvChartFollower *self) {
  if (!self->kind->corrects_clocks)
    schedule(self, 0);
}

LvChartFollower *lv_chart_follower_new(LvCanvas *canvas, const LvChartKind *kind) {
  LvChartFollower *self = g_object_new(LV_TYPE_CHART_FOLLOWER, NULL);
  LvDocument *document = lv_canvas_get_document(canvas);
  self->canvas = g_object_ref(canvas);
  self->document = g_object_ref(document);
  self->kind = kind;
  self->seen = lv_document_dup_view(document);
  if (lv_coupling_shares_chart(lv_coupling_of(document), kind)) {
    self->coupling = g_object_ref(lv_coupling_of(document));
    self->seen_runs = lv_run_set_new(self->coupling, NULL);
    g_signal_connect_object(self->coupling, "changed", G_CALLBACK(on_runs_changed), self,
                            G_CONNECT_SWAPPED);
  }
  g_signal_connect_object(document, "trace-changed", G_CALLBACK(on_trace_changed), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(document, "view-changed", G_CALLBACK(on_view_changed), self,
                          G_CONNECT_SWAPPED);
  return self;
}

void lv_chart_follower_set_active(LvChartFollower *self, bool is_active) {
  self->is_active = is_active;
  lv_chart_follower_release(self);
}

void lv_chart_follower_set_size(LvChartFollower *self, double width, double height) {
  const bool is_first = self->width <= 1;
  const bool has_changed = width != self->width || height != self->height;
  self->width = width;
  self->height = height;
  if (is_first) {
    lv_canvas_give_way(self->canvas, PRECEDENCE_MS);
    schedule(self, 0);
  } else if (has_changed && self->kind->depends_on_size) {
    schedule_for_gesture(self);
  }
}

void lv_chart_follower_set_others(LvChartFollower *self, GPtrArray *others) {
  if (others == self->others)
    return;
  g_clear_pointer(&self->others, g_ptr_array_unref);
  self->others = others ? g_ptr_array_ref(others) : NULL;
  schedule(self, 0);
}

void lv_chart_follower_lead(LvChartFollower *self, const LvView *view) {
  g_autoptr(LvView) kept = lv_view_copy(lv_chart_follower_get_view(self));
  g_signal_handlers_block_by_func(self->document, on_view_changed, self);
  lv_document_set_view(self->document, view);
  g_signal_handlers_unblock_by_func(self->document, on_view_changed, self);
  lv_view_free(self->seen);
  self->seen = lv_document_dup_view(self->document);
  g_clear_pointer(&self->held, lv_view_free);
  g_autoptr(LvChartJob) before = new_job(self, kept);
  g_autoptr(LvChartJob) after = new_job(self, self->seen);
  if (!lv_chart_job_equal(before, after))
    self->held = g_steal_pointer(&kept);
  set_busy(self, self->is_busy);
}

bool lv_chart_follower_is_held(LvChartFollower *self) {
  return self->held != NULL;
}

void lv_chart_follower_release(LvChartFollower *self) {
  g_clear_pointer(&self->held, lv_view_free);
  schedule(self, 0);
}

const LvChartJob *lv_chart_follower_get_job(LvChartFollower *self) {
  return self->job;
}

void lv_chart_follower_cancel(LvChartFollower *self) {
  lv_errand_cancel(self->errand);
  g_clear_handle_id(&self->timer, g_source_remove);
  set_busy(self, false);
}

void lv_chart_follower_start(LvChartFollower *self) {
  schedule(self, 0);
}

bool lv_chart_follower_is_busy(LvChartFollower *self) {
  return self->is_busy;
}

static void lv_chart_follower_finalize(GObject *object) {
  LvChartFollower *self = LV_CHART_FOLLOWER(object);
  g_clear_handle_id(&self->timer, g_source_remove);
  lv_errand_free(self->errand);
  g_clear_pointer(&self->job, lv_chart_job_unref);
  g_clear_pointer(&self->others, g_ptr_array_unref);
  g_clear_pointer(&self->held, lv_view_free);
  lv_view_free(self->seen);
  g_clear_pointer(&self->seen_runs, lv_run_set_free);
  g_clear_object(&self->coupling);
  g_object_unref(self->document);
  g_object_unref(self->canvas);
  G_OBJECT_CLASS(lv_chart_follower_parent_class)->finalize(object);
}

static void lv_chart_follower_class_init(LvChartFollowerClass *class) {
  G_OBJECT_CLASS(class)->finalize = lv_chart_follower_finalize;
  g_signal_new("began", LV_TYPE_CHART_FOLLOWER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
               1, G_TYPE_POINTER);
  g_signal_new("computed", LV_TYPE_CHART_FOLLOWER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
  g_signal_new("busy-changed", LV_TYPE_CHART_FOLLOWER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
}

static void lv_chart_follower_init(LvChartFollower *self) {
  self->errand = lv_errand_new(lv_chart_job_run, (GDestroyNotify)lv_chart_job_unref,
                               (GDestroyNotify)lv_chart_job_unref, on_computed, self);
}
