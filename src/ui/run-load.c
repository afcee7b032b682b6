#include "ui/run-load.h"

#include "render/timeline-palette.h"
#include "ui/settings.h"
#include "ui/view-errand.h"

/* Most runs are prepared within this, and are shown without another frame of progress. */
#define PATIENCE (20 * G_TIME_SPAN_MILLISECOND)

struct _LvRunLoad {
  GObject parent_instance;
  LvLoadJob *job;
  LvDocument *old;
  LvSavedView *old_view; /* NULL until it is asked for */
  LvErrand *transfer;
  LvErrand *preparation;
  LvDocument *loaded;
  char *complaint;
  bool has_ended;
};

G_DEFINE_FINAL_TYPE(LvRunLoad, lv_run_load, G_TYPE_OBJECT)

static guint ended_signal;

LvLoadJob *lv_run_load_get_job(LvRunLoad *self) {
  return self->job;
}

const LvSavedView *lv_run_load_get_model(LvRunLoad *self) {
  if (self->loaded && lv_load_job_get_saved_view(self->job))
    return lv_load_job_get_saved_view(self->job);
  if (self->old && !self->old_view)
    self->old_view = lv_document_new_saved_view(self->old, NULL);
  return self->old_view;
}

bool lv_run_load_has_ended(LvRunLoad *self) {
  return self->has_ended;
}

bool lv_run_load_has_failed(LvRunLoad *self) {
  return self->has_ended && self->job && !self->loaded;
}

const char *lv_run_load_get_complaint(LvRunLoad *self) {
  return self->complaint;
}

LvDocument *lv_run_load_dup_document(LvRunLoad *self) {
  LvDocument *source = self->loaded ?: self->old;
  return source ? lv_document_new_copy(source) : NULL;
}

static void end(LvRunLoad *self) {
  self->has_ended = true;
  g_object_ref(self);
  g_signal_emit(self, ended_signal, 0);
  g_object_unref(self);
}

static void on_failed(LvRunLoad *self, const char *message) {
  self->complaint = g_strdup(message);
  end(self);
}

typedef struct {
  LvTimeline *timeline;
  LvView *view;
} Preparation;

static void free_preparation(void *data) {
  Preparation *preparation = data;
  lv_timeline_unref(preparation->timeline);
  lv_view_free(preparation->view);
  g_free(preparation);
}

/* With very many containers or names, rows and colours would hold up the window. */
static void *prepare(void *data, GCancellable *cancellable) {
  const Preparation *preparation = data;
  lv_timeline_prepare(preparation->timeline, preparation->view);
  return NULL;
}

static void on_prepared(void *load, void *nothing) {
  end(load);
}

static void finish(LvRunLoad *self, LvTrace *trace, const LvView *view) {
  const LvSavedView *saved = lv_load_job_get_saved_view(self->job);
  self->loaded = lv_document_new(lv_load_job_get_path(self->job), trace, view);
  lv_document_set_reader_options(self->loaded, lv_load_job_get_time_unit(self->job),
                                 lv_load_job_get_event_types(self->job));
  if (!self->old || !lv_document_has_unsaved_bookmarks(self->old))
    lv_document_take_bookmarks_as_saved(self->loaded);
  if (saved && saved->hypothesis)
    lv_document_set_changes(self->loaded, (LvOptionValues)saved->hypothesis);
  if (saved && saved->has_figure)
    lv_document_set_figure(self->loaded, &saved->figure);
  else if (self->old)
    lv_document_set_figure(self->loaded, lv_document_get_figure(self->old));
  const Preparation preparation = {lv_timeline_ref(lv_document_get_timeline(self->loaded)),
                                   lv_document_dup_view(self->loaded)};
  lv_errand_request(self->preparation, g_memdup2(&preparation, sizeof preparation));
  lv_errand_await(self->preparation, g_get_monotonic_time() + PATIENCE);
}

static void on_transferred(void *load, void *result) {
  LvRunLoad *self = load;
  const LvViewed *viewed = result;
  self->complaint = g_strdup(viewed->mismatch);
  if (viewed->trace)
    finish(self, viewed->trace, viewed->view);
  else
    end(self);
}

static void on_loaded(LvRunLoad *self, LvTrace *trace) {
  const LvSavedView *saved = lv_load_job_get_saved_view(self->job);
  if (saved) {
    lv_view_errand_request(self->transfer, saved->view, trace, (LvOptionValues)saved->hypothesis,
                           true);
    return;
  }
  if (self->old) {
    g_autoptr(LvNamedView) named =
        lv_named_view_new_from(lv_document_get_view(self->old), lv_document_get_trace(self->old));
    lv_view_errand_request(self->transfer, named, trace, NULL, false);
    return;
  }
  g_autoptr(LvView) view = lv_view_new(trace);
  if (lv_settings_has_choice("colors", "palette"))
    view->colors = LV_COLORS_CATEGORY;
  finish(self, trace, view);
}

LvRunLoad *lv_run_load_new(LvLoadJob *job, LvDocument *old) {
  LvRunLoad *self = g_object_new(LV_TYPE_RUN_LOAD, NULL);
  g_set_object(&self->job, job);
  g_set_object(&self->old, old);
  self->has_ended = job == NULL;
  if (!job)
    return self;
  /* After the handlers of the tab, which asks the user what these cannot settle. */
  const GConnectFlags last = G_CONNECT_SWAPPED | G_CONNECT_AFTER;
  g_signal_connect_object(job, "loaded", G_CALLBACK(on_loaded), self, last);
  g_signal_connect_object(job, "failed", G_CALLBACK(on_failed), self, last);
  g_signal_connect_object(job, "ambiguous", G_CALLBACK(end), self, last);
  g_signal_connect_object(job, "moved", G_CALLBACK(end), self, last);
  return self;
}

static void lv_run_load_finalize(GObject *object) {
  LvRunLoad *self = LV_RUN_LOAD(object);
  if (self->job)
    lv_load_job_cancel(self->job);
  lv_errand_free(self->transfer);
  lv_errand_free(self->preparation);
  g_clear_object(&self->job);
  g_clear_object(&self->old);
  g_clear_pointer(&self->old_view, lv_saved_view_free);
  g_clear_object(&self->loaded);
  g_free(self->complaint);
  G_OBJECT_CLASS(lv_run_load_parent_class)->finalize(object);
}

static void lv_run_load_class_init(LvRunLoadClass *class) {
  G_OBJECT_CLASS(class)->finalize = lv_run_load_finalize;
  ended_signal = g_signal_new("ended", LV_TYPE_RUN_LOAD, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                              G_TYPE_NONE, 0);
}

static void lv_run_load_init(LvRunLoad *self) {
  self->transfer = lv_view_errand_new(on_transferred, self);
  self->preparation = lv_errand_new(prepare, free_preparation, g_free, on_prepared, self);
}
