#include "ui/document.h"

#include <glib/gi18n.h>

#include "analysis/units.h"
#include "analysis/waiting/clocks.h"
#include "render/view-times.h"
#include "ui/analyses/change-words.h"
#include "ui/errand.h"
#include "ui/trace-name.h"

struct _LvDocument {
  GObject parent_instance;
  char *path;
  char *time_unit;
  GStrv event_types;
  char *hypothesis;
  GStrv changes;
  LvTimeline *timeline; /* one of the next two */
  LvTimeline *recorded;
  LvTimeline *corrected; /* NULL until it is needed */
  LvErrand *correction;
  bool is_derived; /* its times are then final */
  bool is_correcting;
  bool knows_clocks;
  LvView *view;
  LvBookmarks *saved_bookmarks;
  LvFigureSettings *figure;
  LvPick pick;
  char *source_folder;
};

G_DEFINE_FINAL_TYPE(LvDocument, lv_document, G_TYPE_OBJECT)

static guint view_changed_signal;
static guint pick_changed_signal;
static guint trace_changed_signal;

/* What is cancelled from the start gets only what has been made already, and never waits. */
static const LvClocks *peek_clocks(LvDocument *self) {
  g_autoptr(GCancellable) impatience = g_cancellable_new();
  g_cancellable_cancel(impatience);
  return lv_clocks_get(lv_document_get_recorded_trace(self), impatience, NULL);
}

static LvTimeline *timeline_for(LvDocument *self, const LvView *view) {
  if (!view->has_corrected_clocks)
    return self->recorded;
  const LvClocks *clocks = self->knows_clocks ? NULL : peek_clocks(self);
  self->knows_clocks |= clocks != NULL;
  if (clocks && clocks->corrected)
    self->corrected = lv_timeline_new(clocks->corrected);
  return self->corrected ?: self->recorded;
}

static LvTrace *fit_view(LvDocument *self, LvView *view) {
  LvTrace *trace = lv_timeline_trace(timeline_for(self, view));
  lv_view_fit_times(view, trace);
  return trace;
}

static void take_view(LvDocument *self, const LvView *view) {
  LvView *copy = lv_view_copy(view);
  g_clear_pointer(&self->view, lv_view_free);
  self->view = copy;
  const LvTimeline *old = self->timeline;
  self->timeline = timeline_for(self, copy);
  lv_view_fit_times(copy, lv_document_get_trace(self));

  const bool was_correcting = self->is_correcting;
  self->is_correcting = copy->has_corrected_clocks && !self->knows_clocks;
  if (self->is_correcting && !was_correcting)
    lv_errand_request(self->correction, lv_trace_ref(lv_document_get_recorded_trace(self)));
  else if (was_correcting && !self->is_correcting)
    lv_errand_cancel(self->correction);
  if (self->timeline != old)
    g_signal_emit(self, trace_changed_signal, 0);
  g_signal_emit(self, view_changed_signal, 0);
}

static void *correct_clocks(void *trace, GCancellable *cancellable) {
  GError *error = NULL;
  lv_clocks_get(trace, cancellable, &error);
  return error;
}

static void on_corrected(void *document, void *result) {
  LvDocument *self = document;
  const GError *error = result;
  g_autoptr(LvView) view = lv_view_copy(self->view);
  view->has_corrected_clocks = error == NULL;
  self->is_correcting = false;
  take_view(self, view);
  if (error)
    g_signal_emit_by_name(self, "correction-failed", error->message);
}

LvDocument *lv_document_new(const char *path, LvTrace *trace, const LvView *view) {
  LvDocument *self = g_object_new(LV_TYPE_DOCUMENT, NULL);
  self->path = g_strdup(path);
  self->recorded = lv_timeline_new(trace);
  self->is_derived = self->knows_clocks = lv_trace_property(trace, "derivation") != NULL;
  take_view(self, view);
  return self;
}

void lv_document_set_changes(LvDocument *self, LvOptionValues changes) {
  self->changes = g_strdupv((char **)changes);
  self->hypothesis = lv_change_dup_summary(changes);
}

LvOptionValues lv_document_get_changes(LvDocument *self) {
  return (LvOptionValues)self->changes;
}

LvSavedView *lv_document_new_saved_view(LvDocument *self, const LvFigureSettings *figure) {
  LvSavedView *saved = lv_saved_view_new(lv_document_get_trace(self), self->path, self->time_unit,
                                         lv_document_get_event_types(self), self->view, figure);
  if (self->changes)
    lv_saved_view_set_hypothesis(saved, lv_document_get_changes(self));
  return saved;
}

LvDocument *lv_document_new_prediction(LvDocument *source, LvTrace *trace, LvOptionValues changes) {
  g_autoptr(LvView) view = lv_view_copy(source->view);
  lv_comparison_leave(view);
  g_autoptr(LvView) fresh = lv_view_new(trace);
  lv_view_copy_charts(view, fresh);
  lv_view_show_all(view);
  lv_selection_clear(&view->selection);
  view->explained = LV_NO_CALL_SPOT;
  g_clear_pointer(&view->bookmarks, lv_bookmarks_unref);
  LvDocument *self = lv_document_new(source->path, trace, view);
  lv_document_set_changes(self, changes);
  if (source->hypothesis) {
    g_autofree char *own = self->hypothesis;
    self->hypothesis = g_strjoin("\n", source->hypothesis, own, NULL);
    g_clear_pointer(&self->changes, g_strfreev);
  }
  lv_document_set_reader_options(self, source->time_unit, lv_document_get_event_types(source));
  self->source_folder = g_strdup(source->source_folder);
  return self;
}

LvDocument *lv_document_new_copy(LvDocument *source) {
  LvDocument *self = g_object_new(LV_TYPE_DOCUMENT, NULL);
  self->path = g_strdup(source->path);
  self->hypothesis = g_strdup(source->hypothesis);
  self->changes = g_strdupv(source->changes);
  self->recorded = lv_timeline_ref(source->recorded);
  self->is_derived = self->knows_clocks = source->is_derived;
  self->saved_bookmarks = lv_bookmarks_ref(source->saved_bookmarks);
  self->source_folder = g_strdup(source->source_folder);
  lv_document_set_reader_options(self, source->time_unit, lv_document_get_event_types(source));
  lv_document_set_figure(self, source->figure);
  take_view(self, source->view);
  return self;
}

void lv_document_set_reader_options(LvDocument *self, const char *time_unit,
                                    const char *const *event_types) {
  g_free(self->time_unit);
  g_strfreev(self->event_types);
  self->time_unit = g_strdup(time_unit);
  self->event_types = g_strdupv((char **)event_types);
}

const char *lv_document_get_time_unit(LvDocument *self) {
  return self->time_unit;
}

const char *const *lv_document_get_event_types(LvDocument *self) {
  return (const char *const *)self->event_types;
}

bool lv_document_has_unsaved_bookmarks(LvDocument *self) {
  return self->view->bookmarks && self->view->bookmarks != self->saved_bookmarks;
}

void lv_document_take_bookmarks_as_saved(LvDocument *self) {
  lv_bookmarks_unref(self->saved_bookmarks);
  self->saved_bookmarks = lv_bookmarks_ref(self->view->bookmarks);
}

const char *lv_document_get_hypothesis(LvDocument *self) {
  return self->hypothesis;
}

LvTrace *lv_document_get_recorded_trace(LvDocument *self) {
  return lv_timeline_trace(self->recorded);
}

bool lv_document_has_bad_clocks(LvDocument *self) {
  if (self->is_derived)
    return false;
  const LvClocks *clocks = peek_clocks(self);
  return clocks ? clocks->corrected != NULL
                : lv_document_get_recorded_trace(self)->info.links[LV_LINK_MESSAGE].n_backward > 0;
}

bool lv_document_is_correcting(LvDocument *self) {
  return self->is_correcting && lv_document_has_bad_clocks(self);
}

LvHeadway *lv_document_get_headway(LvDocument *self) {
  return lv_errand_get_headway(self->correction);
}

LvTrace *lv_document_use_corrected_times(LvDocument *self, LvView *view) {
  view->has_corrected_clocks |= lv_document_has_bad_clocks(self);
  return fit_view(self, view);
}

LvTrace *lv_document_use_recorded_times(LvDocument *self, LvView *view) {
  view->has_corrected_clocks = false;
  return fit_view(self, view);
}

const char *lv_document_get_path(LvDocument *self) {
  return self->path;
}

LvTrace *lv_document_get_trace(LvDocument *self) {
  return lv_timeline_trace(self->timeline);
}

LvTimeline *lv_document_get_timeline(LvDocument *self) {
  return self->timeline;
}

char *lv_document_dup_title(LvDocument *self) {
  g_autofree char *name = lv_trace_dup_title(self->path);
  /* Translators: %s is the name of a trace's file. */
  return self->hypothesis ? g_strdup_printf(_("Prediction for %s"), name) : g_steal_pointer(&name);
}

uint32_t lv_document_count_containers(LvDocument *self) {
  const LvTrace *trace = lv_document_get_trace(self);
  uint32_t n_with_data = 0;
  for (LvId container = 0; container < trace->n_containers; container++)
    n_with_data += trace->containers[container].n_tracks > 0;
  return n_with_data;
}

static char *describe_containers(uint32_t n_with_data) {
  g_autofree char *count = lv_format_count(n_with_data);
  return g_strdup_printf(ngettext("%s container", "%s containers", n_with_data), count);
}

static char *describe_records(uint64_t n_records) {
  if (n_records >= 1000000)
    /* Translators: M is for millions. */
    return g_strdup_printf(_("%.1f M records"), (double)n_records / 1e6);
  g_autofree char *count = lv_format_count(n_records);
  return g_strdup_printf(ngettext("%s record", "%s records", n_records), count);
}

char *lv_document_dup_summary(LvDocument *self) {
  const LvTrace *trace = lv_document_get_trace(self);
  g_autofree char *containers = describe_containers(lv_document_count_containers(self));
  g_autofree char *duration = lv_format_duration(trace, trace->info.end - trace->info.start);
  g_autofree char *records = describe_records(trace->info.n_records);
  return g_strjoin(" · ", containers, duration, records, NULL);
}

const LvView *lv_document_get_view(LvDocument *self) {
  return self->view;
}

LvView *lv_document_dup_view(LvDocument *self) {
  return lv_view_copy(self->view);
}

void lv_document_set_view(LvDocument *self, const LvView *view) {
  if (!lv_view_equal(self->view, view))
    take_view(self, view);
}

const LvFigureSettings *lv_document_get_figure(LvDocument *self) {
  return self->figure;
}

void lv_document_set_figure(LvDocument *self, const LvFigureSettings *figure) {
  LvFigureSettings *copy = g_memdup2(figure, sizeof *figure);
  g_free(self->figure);
  self->figure = copy;
}

LvPick lv_document_get_pick(LvDocument *self) {
  return self->pick;
}

void lv_document_set_pick(LvDocument *self, LvPick pick) {
  if (lv_pick_equal(self->pick, pick))
    return;
  self->pick = pick;
  g_signal_emit(self, pick_changed_signal, 0);
}

const char *lv_document_get_source_folder(LvDocument *self) {
  return self->source_folder;
}

void lv_document_set_source_folder(LvDocument *self, const char *folder) {
  g_free(self->source_folder);
  self->source_folder = g_strdup(folder);
}

static guint add_signal(const char *name) {
  return g_signal_new(name, LV_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                      0);
}

static void lv_document_finalize(GObject *object) {
  LvDocument *self = LV_DOCUMENT(object);
  lv_view_free(self->view);
  lv_errand_free(self->correction);
  g_clear_pointer(&self->corrected, lv_timeline_unref);
  lv_timeline_unref(self->recorded);
  lv_bookmarks_unref(self->saved_bookmarks);
  g_free(self->time_unit);
  g_strfreev(self->event_types);
  g_strfreev(self->changes);
  g_free(self->hypothesis);
  g_free(self->figure);
  g_free(self->path);
  g_free(self->source_folder);
  G_OBJECT_CLASS(lv_document_parent_class)->finalize(object);
}

static void lv_document_class_init(LvDocumentClass *class) {
  G_OBJECT_CLASS(class)->finalize = lv_document_finalize;
  view_changed_signal = add_signal("view-changed");
  pick_changed_signal = add_signal("pick-changed");
  trace_changed_signal = add_signal("trace-changed");
  g_signal_new("correction-failed", LV_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void lv_document_init(LvDocument *self) {
  self->correction = lv_errand_new(correct_clocks, (GDestroyNotify)lv_trace_unref,
                                   (GDestroyNotify)g_error_free, on_corrected, self);
}
