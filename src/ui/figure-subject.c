#include "ui/figure-subject.h"

#include "render/charts/chart-picture.h"
#include "render/view-scope.h"

struct LvFigureSubject {
  LvTimeline *timeline;
  LvLayout *screen;
  LvView *view; /* the document's; the layout of a canvas that is out of sight may be older */
};

LvFigureSubject *lv_figure_subject_new(LvCanvas *canvas) {
  LvDocument *document = lv_canvas_get_document(canvas);
  LvFigureSubject *subject = g_atomic_rc_box_new(LvFigureSubject);
  *subject = (LvFigureSubject){lv_timeline_ref(lv_document_get_timeline(document)),
                               lv_layout_ref(lv_canvas_get_layout(canvas)),
                               lv_document_dup_view(document)};
  return subject;
}

LvFigureSubject *lv_figure_subject_ref(LvFigureSubject *subject) {
  return g_atomic_rc_box_acquire(subject);
}

static void clear(void *data) {
  LvFigureSubject *subject = data;
  lv_view_free(subject->view);
  lv_layout_unref(subject->screen);
  lv_timeline_unref(subject->timeline);
}

void lv_figure_subject_unref(LvFigureSubject *subject) {
  g_atomic_rc_box_release_full(subject, clear);
}

const LvView *lv_figure_subject_get_view(const LvFigureSubject *subject,
                                         const LvFigureSettings *settings) {
  return settings->chart ? subject->view : lv_layout_view(subject->screen);
}

LvPicture *lv_figure_subject_new_picture(const LvFigureSubject *subject,
                                         const LvFigureSettings *settings,
                                         GCancellable *cancellable, GError **error) {
  const LvView *view = lv_figure_subject_get_view(subject, settings);
  if (!settings->chart)
    return lv_timeline_picture_new(subject->timeline, view, subject->screen);
  LvTrace *trace = lv_timeline_trace(subject->timeline);
  g_auto(LvScope) scope = lv_view_to_scope(view, trace);
  const LvRequest request = {.trace = trace,
                             .scope = &scope,
                             .options = lv_view_get_chart_options(view, settings->chart->name),
                             .cancellable = cancellable};
  return lv_chart_picture_new(settings->chart, &request, view, settings, error);
}
