#include "ui/export/figure-subject.h"

#include "render/charts/chart-picture.h"
#include "render/figures/figure-command.h"
#include "ui/analyses/chart-job.h"

struct LvFigureSubject {
  LvTimeline *timeline;
  LvTrace *recorded;
  LvLayout *screen;
  LvView *view;
  LvView *whole_view; /* of the whole run, with the charts of `view` */
  GPtrArray *others;
  LvRunSet *set; /* of the page */
  guint run;     /* the one in it that the rest is about */
};

LvFigureSubject *lv_figure_subject_new(LvCanvas *canvas, const LvView *view, GPtrArray *others) {
  LvDocument *document = lv_canvas_get_document(canvas);
  LvCoupling *coupling = lv_coupling_of(document);
  const guint run = lv_coupling_place_of(coupling, document);
  LvFigureSubject *subject = g_atomic_rc_box_new(LvFigureSubject);
  *subject = (LvFigureSubject){
      .timeline = lv_timeline_ref(lv_document_get_timeline(document)),
      .recorded = lv_trace_ref(lv_document_get_recorded_trace(document)),
      .screen = lv_layout_ref(lv_canvas_get_layout(canvas)),
      .view = lv_view_copy(view),
      .whole_view = lv_view_new(lv_document_get_trace(document)),
      .others = g_ptr_array_new_with_free_func((GDestroyNotify)lv_trace_unref),
      .set = lv_run_set_new(coupling, run == 0 ? view : NULL),
      .run = run,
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
  lv_run_set_free(subject->set);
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

static bool is_of_comparison(const LvFigureSubject *subject, const LvFigureSettings *settings) {
  return settings->chart ? lv_run_set_shares_chart(subject->set, settings->chart)
                         : subject->set->n_runs > 1;
}

static bool is_predicted(const LvTrace *trace) {
  return g_strcmp0(lv_trace_property(trace, "derivation"), "predicted") == 0;
}

bool lv_figure_subject_is_of_files(const LvFigureSubject *subject,
                                   const LvFigureSettings *settings) {
  for (guint i = 0; is_of_others(subject, settings) && i < subject->others->len; i++)
    if (is_predicted(subject->others->pdata[i]))
      return false;
  return is_of_comparison(subject, settings) || !is_predicted(subject->recorded);
}

static GStrv dup_paths(const LvFigureSubject *subject, const LvFigureSettings *settings) {
  g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
  g_strv_builder_add(paths, subject->set->paths[subject->run]);
  for (guint i = 0; is_of_others(subject, settings) && i < subject->others->len; i++) {
    const LvTrace *trace = subject->others->pdata[i];
    g_strv_builder_add(paths, trace->file);
  }
  return g_strv_builder_end(paths);
}

const LvView *lv_figure_subject_get_view(const LvFigureSubject *subject,
                                         const LvFigureSettings *settings) {
  if (is_of_others(subject, settings))
    return subject->whole_view;
  return settings->chart ? subject->view : lv_layout_view(subject->screen);
}

static bool is_plain_file(const LvRunSet *set, guint run) {
  const char *const *options = (const char *const *)set->reader_options[run];
  const char *const *first = (const char *const *)set->reader_options[0];
  return !is_predicted(set->recorded[run]) &&
         (options && first ? g_strv_equal(options, first) : options == first);
}

static bool is_whole(const LvComparedRun *run) {
  g_autoptr(LvView) plain = lv_view_new(lv_timeline_trace(run->timeline));
  return lv_view_shows_all(run->view) && lv_selection_is_empty(&run->view->selection) &&
         lv_view_same_rows(run->view, plain) && !run->view->has_corrected_clocks;
}

/* Its own view, without the comparison. */
static LvView *dup_lone_view(const LvComparedRun *run) {
  LvView *view = lv_view_copy(run->view);
  lv_comparison_leave(view);
  return view;
}

static char *dup_comparison_command(const LvRunSet *set, const LvFigureSettings *settings,
                                    const char *output) {
  const char *const *paths = (const char *const *)set->paths;
  const char *const *options = (const char *const *)set->reader_options[0];
  for (guint i = 0; i < set->n_runs; i++)
    if (!is_plain_file(set, i) || (settings->chart && !is_whole(&set->runs[i])))
      return NULL;
  if (!settings->chart)
    return lv_figure_dup_stack_command(set->runs, set->n_runs, paths, options, settings, output);
  g_autoptr(LvView) view = dup_lone_view(set->runs);
  return lv_figure_dup_command(set->recorded[0], paths, options, view, settings, output);
}

char *lv_figure_subject_dup_command(const LvFigureSubject *subject,
                                    const LvFigureSettings *settings, const char *output) {
  if (is_of_comparison(subject, settings))
    return dup_comparison_command(subject->set, settings, output);
  g_auto(GStrv) paths = dup_paths(subject, settings);
  return lv_figure_dup_command(lv_timeline_trace(subject->timeline), (const char *const *)paths,
                               (const char *const *)subject->set->reader_options[subject->run],
                               lv_figure_subject_get_view(subject, settings), settings, output);
}

static LvPicture *new_stack_picture(const LvFigureSubject *subject) {
  const LvRunSet *set = subject->set;
  g_autofree double *heights = g_new(double, set->n_runs);
  for (guint i = 0; i < set->n_runs; i++)
    heights[i] = lv_layout_height(subject->screen);
  return lv_stack_picture_new(set->runs, set->n_runs, heights);
}

LvPicture *lv_figure_subject_new_picture(const LvFigureSubject *subject,
                                         const LvFigureSettings *settings,
                                         GCancellable *cancellable, GError **error) {
  const LvView *view = lv_figure_subject_get_view(subject, settings);
  const bool is_of_all = is_of_comparison(subject, settings);
  if (!settings->chart)
    return is_of_all ? new_stack_picture(subject)
                     : lv_timeline_picture_new(subject->timeline, view, subject->screen);
  LvTrace *trace =
      settings->chart->corrects_clocks ? subject->recorded : lv_timeline_trace(subject->timeline);
  g_autoptr(LvChartJob) job =
      is_of_all ? lv_chart_job_new_for_runs(settings->chart, subject->set, 0, 0)
                : lv_chart_job_new(settings->chart, trace, view,
                                   is_of_others(subject, settings) ? subject->others : NULL, 0, 0);
  const LvRequest request = lv_chart_job_get_request(job, cancellable);
  return lv_chart_picture_new(settings->chart, &request,
                              is_of_all ? subject->set->runs->view : view, settings, error);
}
