#include "ui/document.h"

#include <glib/gi18n.h>

#include "analysis/units.h"
#include "ui/trace-name.h"

struct _LvDocument {
  GObject parent_instance;
  char *path;
  LvTimeline *timeline;
  LvView *view;
  LvFigureSettings *figure;
  LvPick pick;
  char *source_folder;
};

G_DEFINE_FINAL_TYPE(LvDocument, lv_document, G_TYPE_OBJECT)

static guint view_changed_signal;
static guint pick_changed_signal;

LvDocument *lv_document_new(const char *path, LvTrace *trace, const LvView *view) {
  LvDocument *self = g_object_new(LV_TYPE_DOCUMENT, NULL);
  self->path = g_strdup(path);
  self->timeline = lv_timeline_new(trace);
  self->view = lv_view_copy(view);
  return self;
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
  return lv_trace_dup_title(self->path);
}

static char *describe_containers(const LvTrace *trace) {
  uint32_t n_with_data = 0;
  for (LvId container = 0; container < trace->n_containers; container++)
    n_with_data += trace->containers[container].n_tracks > 0;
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
  g_autofree char *containers = describe_containers(trace);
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
  if (lv_view_equal(self->view, view))
    return;
  lv_view_free(self->view);
  self->view = lv_view_copy(view);
  g_signal_emit(self, view_changed_signal, 0);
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
  lv_timeline_unref(self->timeline);
  g_free(self->figure);
  g_free(self->path);
  g_free(self->source_folder);
  G_OBJECT_CLASS(lv_document_parent_class)->finalize(object);
}

static void lv_document_class_init(LvDocumentClass *class) {
  G_OBJECT_CLASS(class)->finalize = lv_document_finalize;
  view_changed_signal = add_signal("view-changed");
  pick_changed_signal = add_signal("pick-changed");
}

static void lv_document_init(LvDocument *self) {
}
