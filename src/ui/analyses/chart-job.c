#include "ui/analyses/chart-job.h"

#include <glib/gi18n.h>

#include "analysis/names.h"
#include "render/charts/what-if-chart.h"
#include "render/view-scope.h"

static void clear_run(void *data) {
  LvRun *run = data;
  lv_scope_clear(&run->scope);
  lv_trace_unref(run->trace);
}

/* The view may be of the same run with other times, and a compared one reaches beyond its run. */
static LvScope scope_of(const LvView *view, const LvTrace *trace) {
  LvScope scope = lv_view_to_scope(view, trace);
  const LvScope whole = lv_scope_whole(trace);
  if (lv_selection_is_empty(&view->selection) && lv_view_shows_all(view)) {
    scope.from = whole.from;
    scope.to = whole.to;
  } else if (view->compared.is_set) {
    scope.from = CLAMP(scope.from, whole.from, whole.to);
    scope.to = CLAMP(scope.to, whole.from, whole.to);
  }
  return scope;
}

LvChartJob *lv_chart_job_new(const LvChartKind *kind, LvTrace *trace, const LvView *view,
                             const GPtrArray *others, double width, double height) {
  const guint n_others = others ? others->len : 0;
  const bool is_of_whole = n_others > 0 || kind == &lv_what_if_chart;
  LvChartJob job = {
      .kind = kind,
      .trace = lv_trace_ref(trace),
      .scope = is_of_whole ? lv_scope_whole(trace) : scope_of(view, trace),
      .is_of_selection = !is_of_whole && !lv_selection_is_empty(&view->selection),
      .options = g_strdupv((char **)lv_view_get_chart_options(view, kind->name)),
      .others = g_array_new(FALSE, FALSE, sizeof(LvRun)),
      .width = width,
      .height = height,
  };
  g_array_set_clear_func(job.others, clear_run);
  for (guint i = 0; i < n_others; i++) {
    const LvRun run = {lv_trace_ref(others->pdata[i]), lv_scope_whole(others->pdata[i])};
    g_array_append_val(job.others, run);
  }
  return g_atomic_rc_box_dup(sizeof job, &job);
}

static LvTrace *trace_for(const LvChartKind *kind, const LvRunSet *set, guint run) {
  return kind->corrects_clocks ? set->recorded[run] : lv_timeline_trace(set->runs[run].timeline);
}

LvChartJob *lv_chart_job_new_for_runs(const LvChartKind *kind, const LvRunSet *set, double width,
                                      double height) {
  LvChartJob *job =
      lv_chart_job_new(kind, trace_for(kind, set, 0), set->runs[0].view, NULL, width, height);
  for (guint i = 1; i < set->n_runs; i++) {
    LvTrace *trace = trace_for(kind, set, i);
    const LvRun run = {lv_trace_ref(trace), scope_of(set->runs[i].view, trace)};
    g_array_append_val(job->others, run);
  }
  return job;
}

LvChartJob *lv_chart_job_ref(LvChartJob *job) {
  return g_atomic_rc_box_acquire(job);
}

static void clear(void *data) {
  LvChartJob *job = data;
  g_clear_pointer(&job->chart, lv_chart_unref);
  g_clear_error(&job->error);
  g_array_unref(job->others);
  g_strfreev(job->options);
  lv_scope_clear(&job->scope);
  lv_trace_unref(job->trace);
}

void lv_chart_job_unref(LvChartJob *job) {
  g_atomic_rc_box_release_full(job, clear);
}

static const LvRun *others_of(const LvChartJob *job) {
  return (const LvRun *)(void *)job->others->data;
}

LvRequest lv_chart_job_get_request(const LvChartJob *job, GCancellable *cancellable) {
  return (LvRequest){.trace = job->trace,
                     .scope = &job->scope,
                     .options = (LvOptionValues)job->options,
                     .others = others_of(job),
                     .n_others = job->others->len,
                     .cancellable = cancellable};
}

void *lv_chart_job_run(void *data, GCancellable *cancellable) {
  LvChartJob *job = data;
  const LvRequest request = lv_chart_job_get_request(job, cancellable);
  const int64_t start = g_get_monotonic_time();
  job->chart = lv_chart_new(job->kind, &request, job->width, job->height, &job->error);
  job->microseconds = g_get_monotonic_time() - start;
  return lv_chart_job_ref(job);
}

static bool is_same_scope(const LvScope *a, const LvScope *b, const LvTrace *trace) {
  return a->from == b->from && a->to == b->to && lv_scope_same_rows(a, b, trace);
}

bool lv_chart_job_lacked_room(const LvChartJob *job) {
  return g_error_matches(job->error, G_IO_ERROR, G_IO_ERROR_NO_SPACE);
}

bool lv_chart_job_equal(const LvChartJob *a, const LvChartJob *b) {
  if (lv_chart_job_lacked_room(a) || lv_chart_job_lacked_room(b))
    return false;
  if (a->kind != b->kind || a->trace != b->trace || a->others->len != b->others->len)
    return false;
  for (guint i = 0; i < a->others->len; i++)
    if (others_of(a)[i].trace != others_of(b)[i].trace ||
        !is_same_scope(&others_of(a)[i].scope, &others_of(b)[i].scope, others_of(a)[i].trace))
      return false;
  if (a->kind->depends_on_size && (a->width != b->width || a->height != b->height))
    return false;
  return a->is_of_selection == b->is_of_selection &&
         g_strv_equal((LvOptionValues)a->options, (LvOptionValues)b->options) &&
         is_same_scope(&a->scope, &b->scope, a->trace);
}

static bool covers(LvTime from, LvTime to, const LvTraceInfo *run) {
  return from <= run->start && to >= run->end;
}

static void append_range(GString *text, const LvChartJob *job) {
  const LvTrace *trace = job->trace;
  const LvTime from = job->chart ? job->chart->from : job->scope.from;
  const LvTime to = job->chart ? job->chart->to : job->scope.to;
  /* Correcting the clocks may have moved the run. */
  const LvTraceInfo *run = job->chart ? &job->chart->table->trace->info : &trace->info;
  if (!job->is_of_selection && (covers(from, to, &trace->info) || covers(from, to, run))) {
    g_autofree char *length = lv_format_duration(trace, run->end - run->start);
    g_string_append_printf(text, _("%s: %s"), _("Whole run"), length);
    return;
  }
  g_autofree char *range = lv_format_range(trace, from, to);
  g_string_append_printf(text, _("%s: %s"), job->is_of_selection ? _("Selection") : _("Range"),
                         range);
}

static void append_containers(GString *text, const LvTrace *trace, const LvScope *scope) {
  uint32_t n_with_data = 0;
  uint32_t n_chosen = 0;
  for (LvId id = 0; scope->containers && id < trace->n_containers; id++) {
    n_with_data += trace->containers[id].n_tracks > 0;
    n_chosen += trace->containers[id].n_tracks > 0 && scope->containers[id];
  }
  if (n_chosen == n_with_data)
    return;
  g_autofree char *chosen = lv_format_count(n_chosen);
  g_autofree char *all = lv_format_count(n_with_data);
  g_string_append_printf(g_string_append(text, " · "),
                         ngettext("%s of %s container", "%s of %s containers", n_with_data), chosen,
                         all);
}

static bool is_whole(const LvScope *scope, const LvTrace *trace) {
  bool has_all = covers(scope->from, scope->to, &trace->info);
  for (LvId id = 0; scope->containers && id < trace->n_containers; id++)
    has_all &= scope->containers[id] || trace->containers[id].n_tracks == 0;
  return has_all;
}

static bool is_of_whole_runs(const LvChartJob *job) {
  if (job->chart && (job->chart->from != job->scope.from || job->chart->to != job->scope.to))
    return false;
  for (guint i = 0; i < job->others->len; i++)
    if (!is_whole(&others_of(job)[i].scope, others_of(job)[i].trace))
      return false;
  return is_whole(&job->scope, job->trace);
}

char *lv_chart_job_dup_caption(const LvChartJob *job) {
  const guint n_runs = job->others->len + 1;
  if (n_runs > 1 && !is_of_whole_runs(job))
    return g_strdup_printf(ngettext("Part of %u run", "Parts of %u runs", n_runs), n_runs);
  if (n_runs > 1)
    return g_strdup_printf(ngettext("%u whole run", "%u whole runs", n_runs), n_runs);
  GString *text = g_string_new(NULL);
  append_range(text, job);
  append_containers(text, job->trace, &job->scope);
  if (job->scope.type_name != LV_NONE)
    lv_name_append_printable(g_string_append(text, " · "),
                             lv_trace_string(job->trace, job->scope.type_name), "");
  if (job->chart &&
      g_strcmp0(lv_trace_property(job->chart->table->trace, "derivation"), "corrected") == 0)
    g_string_append(g_string_append(text, " · "), _("Corrected times"));
  return g_string_free(text, FALSE);
}
