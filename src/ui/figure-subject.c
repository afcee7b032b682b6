#include "ui/figure-subject.h"

#include "render/charts/chart-picture.h"
#include "ui/chart-job.h"

struct LvFigureSubject {
  LvTimeline *timeline;
  LvTrace *recorded;
  LvLayout *screen;
  LvView *view;
  LvView *whole_view; /* of the whole run, with the charts of `view` */
  GPtrArray *others;
};

LvFigureSubject *lv_figure_subject_new(LvCanvas *canvas, const LvView *view, GPtrArray *others) {
  LvDocument *document = lv_canvas_get_document(canvas);
  LvFigureSubject *subject = g_atomic_rc_box_new(LvFigureSubject);
  *subject = (LvFigureSubject){
      .timeline = lv_timeline_ref(lv_document_get_timeline(document)),
      .recorded = lv_trace_ref(lv_document_get_recorded_trace(document)),
      .screen = lv_layout_ref(lv_canvas_get_layout(canvas)),
      .view = lv_view_copy(view),
      .whole_view = lv_view_new(lv_document_get_trace(document)),
      .others = g_ptr_array_new_with_free_func((GDestroyNotify)lv_trace_unref),
  };
  lv_view_copy_charts(subject->whole_view, view);
  for (guint i = 0; others && i < others->len; i++)
    g_ptr_array_add(subject->others, lv_trace_ref(others->pdata[i]));
  return subject;
}

LvFigureSubject *lv_figure_subject_ref(LvFigureSubject *subject) {
  return g_atomic_rc_box_acquire(subject);
}

static void clear(void *data) {
  LvFigureSubject *subject = data;
  g_ptr_array_unref(subject->others);
  lv_view_free(subject->whole_view);
  lv_view_free(subject->view);
  lv_layout_unref(subject->screen);
  lv_timeline_unref(subject->timeline);
  lv_trace_unref(subject->recorded);
}

void lv_figure_subject_unref(LvFigureSubject *subject) {
  g_atomic_rc_box_release_full(subject, clear);
}

static bool is_of_others(const LvFigureSubject *subject, const LvFigureSettings *settings) {
  return settings->chart && settings->chart->takes_others && subject->others->len > 0;
}

static bool is_predicted(const LvTrace *trace) {
  return g_strcmp0(lv_trace_property(trace, "derivation"), "predicted") == 0;
}

bool lv_figure_subject_is_of_files(const LvFigureSubject *subject,
                                   const LvFigureSettings *settings) {
  for (guint i = 0; is_of_others(subject, settings) && i < subject->others->len; i++)
    if (is_predicted(subject->others->pdata[i]))
      return false;
  return !is_predicted(subject->recorded);
}

GStrv lv_figure_subject_dup_paths(const LvFigureSubject *subject, const LvFigureSettings *settings,
                                  const char *path) {
  g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
  g_strv_builder_add(paths, path);
  for (guint i = 0; is_of_others(subject, settings) && i < subject->others->len; i++) {
    const LvTrace *trace = subject->others->pdata[i];
    g_strv_builder_add(paths, lv_trace_string(trace, trace->info.path));
  }
  return g_strv_builder_end(paths);
}

const LvView *lv_figure_subject_get_view(const LvFigureSubject *subject,
                                         const LvFigureSettings *settings) {
  if (is_of_others(subject, settings))
    return subject->whole_view;
  return settings->chart ? subject->view : lv_layout_view(subject->screen);
}

LvPicture *lv_figure_subject_new_picture(const LvFigureSubject *subject,
                                         const LvFigureSettings *settings,
                                         GCancellable *cancellable, GError **error) {
  const LvView *view = lv_figure_subject_get_view(subject, settings);
  if (!settings->chart)
    return lv_timeline_picture_new(subject->timeline, view, subject->screen);
  LvTrace *trace =
      settings->chart->corrects_clocks ? subject->recorded : lv_timeline_trace(subject->timeline);
  g_autoptr(LvChartJob) job = lv_chart_job_new(
      settings->chart, trace, view, is_of_others(subject, settings) ? subject->others : NULL, 0, 0);
  const LvRequest request = {.trace = job->trace,
                             .scope = &job->scope,
                             .options = (LvOptionValues)job->options,
                             .others = (const LvRun *)(void *)job->others->data,
                             .n_others = job->others->len,
                             .cancellable = cancellable};
  return lv_chart_picture_new(settings->chart, &request, view, settings, error);
}
