#include "cli/render-stack.h"

#include <glib/gi18n.h>

#include "analysis/run-names.h"
#include "cli/render-source.h"

static size_t count_offsets(const LvRenderStack *stack) {
  return stack->offsets ? g_strv_length(stack->offsets) : 0;
}

/* Only a number after the last single colon counts, so that "ns::f" is a name. */
static char *dup_region(const char *text, uint64_t *nth) {
  const char *colon = strrchr(text, ':');
  guint64 number = 1;
  const bool has_number = colon != NULL && colon > text && colon[-1] != ':' &&
                          g_ascii_string_to_unsigned(colon + 1, 10, 0, G_MAXUINT64, &number, NULL);
  *nth = number;
  return has_number ? g_strndup(text, colon - text) : g_strdup(text);
}

bool lv_render_stack_check(const LvRenderStack *stack, size_t n_runs, GError **error) {
  if (n_runs < 2 && (stack->align != NULL || stack->offsets != NULL))
    return lv_usage_error(error, _("--%s needs two or more runs."),
                          stack->align ? "align" : "offset");
  if (count_offsets(stack) > n_runs)
    return lv_usage_error(error, _("There are more offsets than runs."));
  uint64_t nth = 1;
  g_free(dup_region(stack->align ? stack->align : "", &nth));
  if (nth == 0)
    return lv_usage_error(error, _("--align counts calls from 1."));
  for (size_t i = 0; i < count_offsets(stack); i++) {
    g_autoptr(GError) reason = NULL;
    if (!lv_time_spec_parse(&(LvTimeSpec){0}, stack->offsets[i], &reason))
      return lv_usage_error(error, "--offset: %s", reason->message);
  }
  return true;
}

void lv_render_stack_init(LvRenderStack *stack, const LvInvocation *invocation,
                          const LvSavedView *saved) {
  const LvRequest request = lv_invocation_request(invocation, NULL);
  stack->names = lv_run_names_dup(&request);
  stack->n_runs = 1 + invocation->n_others;
  stack->runs = g_new(LvComparedRun, stack->n_runs);
  for (size_t i = 0; i < stack->n_runs; i++) {
    LvTrace *trace = i == 0 ? invocation->trace : invocation->others[i - 1].trace;
    LvView *view = lv_render_source_new_view(trace, lv_render_source_find_run(saved, i));
    stack->runs[i] = (LvComparedRun){lv_timeline_new(trace), view, stack->names[i]};
  }
}

static bool align_calls(const LvRenderStack *stack, GError **error) {
  uint64_t nth = 1;
  g_autofree char *region = dup_region(stack->align, &nth);
  g_autofree LvTime *origins = g_new(LvTime, stack->n_runs);
  for (size_t i = 0; i < stack->n_runs; i++) {
    LvTrace *trace = lv_timeline_trace(stack->runs[i].timeline);
    if (!lv_comparison_find_call(trace, region, nth, &origins[i], NULL, error)) {
      g_prefix_error(error, "%s: ", stack->runs[i].name);
      return false;
    }
  }
  lv_comparison_set_origins(stack->runs, stack->n_runs, origins);
  return true;
}

/* The first run moves only if there is an offset for every run. A share is of the run's length. */
static void apply_offsets(const LvRenderStack *stack) {
  const size_t n_offsets = count_offsets(stack);
  const size_t first = n_offsets == stack->n_runs ? 0 : 1;
  g_autofree LvTime *origins = g_new(LvTime, stack->n_runs);
  for (size_t i = 0; i < stack->n_runs; i++) {
    const LvTrace *trace = lv_timeline_trace(stack->runs[i].timeline);
    LvTimeSpec spec = {0};
    if (i >= first && i - first < n_offsets)
      lv_time_spec_parse(&spec, stack->offsets[i - first], NULL);
    const LvTickSum offset =
        lv_time_spec_resolve(&spec, trace) - (spec.is_share ? trace->info.start : 0);
    origins[i] =
        (LvTime)CLAMP(stack->runs[i].view->compared.origin - offset, -LV_TIME_LIMIT, LV_TIME_LIMIT);
  }
  lv_comparison_set_origins(stack->runs, stack->n_runs, origins);
}

static LvTime resolve(const LvComparedRun *run, const char *text, LvTime otherwise) {
  LvTimeSpec spec;
  return text != NULL && lv_time_spec_parse(&spec, text, NULL) ? lv_comparison_resolve(run, &spec)
                                                               : otherwise;
}

/* An end that no option names stays, unless the other has passed it. */
static bool apply_range(const LvRenderStack *stack, const LvInvocation *invocation,
                        GError **error) {
  LvView *view = stack->runs->view;
  const LvCompared *extent = &view->compared;
  LvTime from = resolve(stack->runs, invocation->from_text, extent->start);
  LvTime to = resolve(stack->runs, invocation->to_text, extent->end);
  if (invocation->from_text != NULL && invocation->to_text != NULL && from >= to)
    return lv_usage_error(error, _("--from %s is not before --to %s."), invocation->from_text,
                          invocation->to_text);
  if (from >= extent->end || to <= extent->start) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                        _("There is nothing to draw in this range."));
    return false;
  }
  if (invocation->from_text == NULL && view->from < to)
    from = view->from;
  if (invocation->to_text == NULL && view->to > from)
    to = view->to;
  lv_view_set_range(view, from, to);
  lv_comparison_place(stack->runs, stack->n_runs, 0);
  return true;
}

bool lv_render_stack_align(const LvRenderStack *stack, const LvInvocation *invocation,
                           const LvSavedView *saved, GError **error) {
  if (saved != NULL)
    lv_saved_view_compare(saved, stack->runs, stack->n_runs);
  else
    lv_comparison_join(stack->runs, stack->n_runs);
  if (g_strcmp0(stack->align, "start") == 0)
    lv_comparison_align_starts(stack->runs, stack->n_runs);
  else if (stack->align != NULL && !align_calls(stack, error))
    return false;
  apply_offsets(stack);
  return apply_range(stack, invocation, error);
}

void lv_render_stack_clear(LvRenderStack *stack) {
  for (size_t i = 0; i < stack->n_runs; i++) {
    lv_view_free(stack->runs[i].view);
    lv_timeline_unref(stack->runs[i].timeline);
  }
  g_free(stack->runs);
  g_strfreev(stack->names);
  g_strfreev(stack->offsets);
  g_free(stack->align);
}
