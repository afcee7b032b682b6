/* Loads the traces that an invocation names, and sets the times and scope of each. */
#include <glib/gi18n.h>

#include "analysis/waiting/clock-choice.h"
#include "cli/console.h"
#include "cli/invocation.h"
#include "cli/progress.h"
#include "model/parallel.h"
#include "readers/load.h"

typedef struct {
  LvInvocation *invocation;
  GStrv reader_options;
  LvProgress progress;
  GError **errors; /* one for each trace */
  char **notes;    /* likewise */
} Loading;

/* The first trace alone tells its progress, since there is one line for that. */
static void load_one(size_t item, unsigned worker, void *data) {
  Loading *loading = data;
  LvInvocation *invocation = loading->invocation;
  LvLoadOptions options = {.options = (const char *const *)loading->reader_options,
                           .index_note = &loading->notes[item]};
  if (item > 0) {
    invocation->others[item - 1].trace =
        lv_load_trace(invocation->other_paths[item - 1], &options, &loading->errors[item]);
    return;
  }
  options.index_path = invocation->index_path;
  options.needs_index = invocation->needs_index;
  options.progress = lv_progress_update;
  options.progress_data = &loading->progress;
  invocation->trace = lv_load_trace(invocation->path, &options, &loading->errors[0]);
}

static bool load(LvInvocation *invocation, GError **error) {
  invocation->n_others = invocation->other_paths ? g_strv_length(invocation->other_paths) : 0;
  invocation->others = g_new0(LvRun, invocation->n_others);
  const size_t n_traces = 1 + invocation->n_others;
  g_auto(GStrv) reader_options =
      lv_reader_options_new(invocation->time_unit, (const char *const *)invocation->event_types);
  g_autofree GError **errors = g_new0(GError *, n_traces);
  g_autofree char **notes = g_new0(char *, n_traces);
  Loading loading = {invocation, reader_options, lv_progress_begin(_("Reading the trace")), errors,
                     notes};
  lv_parallel_for(n_traces, load_one, &loading);
  lv_progress_end(&loading.progress);

  bool has_all = true;
  for (size_t i = 0; i < n_traces; i++) {
    if (errors[i] != NULL && has_all) {
      g_propagate_error(error, g_steal_pointer(&errors[i]));
      has_all = false;
    }
    g_clear_error(&errors[i]);
    if (notes[i] != NULL)
      lv_console_warn("%s", notes[i]);
    g_free(notes[i]);
  }
  return has_all;
}

static void warn_of_empty_range(const LvTrace *trace) {
  const LvTime resolution = (trace->info.end - trace->info.start) / 1000;
  g_autofree char *start = lv_format_time(trace, trace->info.start, resolution);
  g_autofree char *end = lv_format_time(trace, trace->info.end, resolution);
  lv_console_warn(_("The range lies outside the trace, which runs from %s to %s."), start, end);
}

static bool set_range(const LvInvocation *invocation, const LvTrace *trace, LvScope *scope,
                      GError **error) {
  if (invocation->from_text != NULL) {
    scope->from = lv_time_spec_resolve(&invocation->from, trace);
    scope->to = MAX(scope->to, scope->from);
  }
  if (invocation->to_text != NULL) {
    scope->to = lv_time_spec_resolve(&invocation->to, trace);
    /* In a trace that takes no time, all percentages are the same. */
    const bool is_empty = scope->to == scope->from && trace->info.start != trace->info.end;
    if (invocation->from_text != NULL && (scope->to < scope->from || is_empty))
      return lv_usage_error(error, _("--from %s is not before --to %s."), invocation->from_text,
                            invocation->to_text);
    scope->from = MIN(scope->from, scope->to);
  }
  if (scope->from > trace->info.end || scope->to < trace->info.start)
    warn_of_empty_range(trace);
  return true;
}

static bool set_scope(const LvInvocation *invocation, const LvTrace *trace, LvScope *scope,
                      GError **error) {
  *scope = lv_scope_whole(trace);
  for (char **glob = invocation->globs; glob != NULL && *glob != NULL; glob++) {
    if (!lv_scope_add_glob(scope, trace, *glob, error))
      return false;
  }
  if (invocation->type != NULL && !lv_scope_set_type(scope, trace, invocation->type, error))
    return false;
  return set_range(invocation, trace, scope, error);
}

static bool choose_clocks(const LvInvocation *invocation, LvTrace **trace, GError **error) {
  g_autofree char *note = NULL;
  LvTrace *chosen =
      lv_clocks_choose(*trace, invocation->clocks, invocation->corrects_clocks, &note, NULL, error);
  if (chosen == NULL)
    return false;
  if (note != NULL && invocation->n_others > 0)
    lv_console_warn("%s: %s", (*trace)->file_text, note);
  else if (note != NULL)
    lv_console_warn("%s", note);
  lv_trace_ref(chosen);
  lv_trace_unref(*trace);
  *trace = chosen;
  return true;
}

/* The clocks come first, so that a range is read on the axis that the result has. */
static bool prepare(const LvInvocation *invocation, LvTrace **trace, LvScope *scope,
                    GError **error) {
  lv_console_report_problems(*trace);
  if (choose_clocks(invocation, trace, error) && set_scope(invocation, *trace, scope, error))
    return true;
  if (invocation->n_others > 0)
    g_prefix_error(error, "%s: ", (*trace)->file_text);
  return false;
}

bool lv_invocation_open(LvInvocation *invocation, GError **error) {
  if (!load(invocation, error))
    return false;
  invocation->recorded = lv_trace_ref(invocation->trace);
  if (!prepare(invocation, &invocation->trace, &invocation->scope, error))
    return false;
  for (size_t i = 0; i < invocation->n_others; i++) {
    if (!prepare(invocation, &invocation->others[i].trace, &invocation->others[i].scope, error))
      return false;
  }
  return true;
}

bool lv_invocation_index(LvInvocation *invocation, GError **error) {
  invocation->needs_index = true;
  if (!load(invocation, error))
    return false;
  lv_console_report_problems(invocation->trace);
  return true;
}

LvRequest lv_invocation_request(const LvInvocation *invocation, LvOptionValues options) {
  const bool has_chosen = invocation->corrects_clocks || invocation->clocks == LV_CLOCKS_CORRECTED;
  return (LvRequest){.trace = invocation->trace,
                     .scope = &invocation->scope,
                     .options = options,
                     .others = invocation->others,
                     .n_others = invocation->n_others,
                     .clocks = invocation->clocks,
                     .recorded = has_chosen ? invocation->recorded : NULL};
}
