#include "cli/invocation.h"

#include <glib/gi18n.h>

#include "analysis/waiting/clock-choice.h"
#include "cli/console.h"
#include "cli/progress.h"
#include "model/parallel.h"
#include "readers/load.h"

bool lv_usage_error(GError **error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_propagate_error(
      error, g_error_new_valist(G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, format, arguments));
  va_end(arguments);
  return false;
}

bool lv_option_choose(const char *option, const char *word, const char *const *choices,
                      unsigned *choice, GError **error) {
  for (*choice = 0; choices[*choice] != NULL; ++*choice) {
    if (word == NULL || g_str_equal(word, choices[*choice]))
      return true;
  }
  g_autofree char *known = g_strjoinv(", ", (char **)choices);
  return lv_usage_error(error, _("--%s cannot be “%s”. Choose from: %s."), option, word, known);
}

static void add_common_options(LvInvocation *invocation, LvTakes takes, GOptionContext *context) {
  const GOptionEntry scope[] = {
      LV_TEXT_OPTION("from", &invocation->from_text,
                     N_("Begin at this time, such as 1.5s, 200ms or 10%"), N_("TIME")),
      LV_TEXT_OPTION("to", &invocation->to_text, N_("End at this time"), N_("TIME")),
      {"containers", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &invocation->globs,
       N_("Only these names or paths, and all below; may repeat"), N_("GLOB")},
      LV_TEXT_OPTION("type", &invocation->type, N_("Only the states of this type"), N_("NAME")),
      G_OPTION_ENTRY_NULL,
  };
  const GOptionEntry format[] = {
      LV_TEXT_OPTION("format", &invocation->format_name, N_("How to write the result"),
                     "text|csv|json|latex"),
      G_OPTION_ENTRY_NULL,
  };
  const GOptionEntry loading[] = {
      LV_TEXT_OPTION("time-unit", &invocation->time_unit,
                     N_("The unit of the times in a Pajé file"), "s|ms|us|ns"),
      LV_TEXT_OPTION("clocks", &invocation->clocks_name,
                     N_("Which times to use where the clocks disagree"), "recorded|corrected"),
      {"event-type", 0, 0, G_OPTION_ARG_STRING_ARRAY, &invocation->event_types,
       N_("How a Paraver event type is meant; may repeat"), N_("TYPE=MEANING")},
      LV_TEXT_OPTION("index", &invocation->index_path,
                     N_("Read the index of the first trace from this file, or write it there"),
                     N_("FILE")),
      G_OPTION_ENTRY_NULL,
  };
  if (takes & LV_TAKES_SCOPE)
    g_option_context_add_main_entries(context, scope, GETTEXT_PACKAGE);
  if (takes & LV_TAKES_FORMAT)
    g_option_context_add_main_entries(context, format, GETTEXT_PACKAGE);
  g_option_context_add_main_entries(context, loading, GETTEXT_PACKAGE);
}

static bool parse_time(const char *option, const char *text, LvTimeSpec *spec, GError **error) {
  g_autoptr(GError) reason = NULL;
  return text == NULL || lv_time_spec_parse(spec, text, &reason) ||
         lv_usage_error(error, "--%s: %s", option, reason->message);
}

static bool check_common_options(LvInvocation *invocation, GError **error) {
  static const char *const time_units[] = {"s", "ms", "us", "ns", NULL};
  static const char *const clock_names[] = {"recorded", "corrected", NULL};
  unsigned time_unit = 0;
  unsigned clocks = 0;
  if (!lv_option_choose("clocks", invocation->clocks_name, clock_names, &clocks, error))
    return false;
  if (invocation->clocks_name != NULL)
    invocation->clocks = LV_CLOCKS_RECORDED + clocks;
  return parse_time("from", invocation->from_text, &invocation->from, error) &&
         parse_time("to", invocation->to_text, &invocation->to, error) &&
         lv_option_choose("time-unit", invocation->time_unit, time_units, &time_unit, error) &&
         lv_option_choose("format", invocation->format_name, lv_table_format_names,
                          &invocation->format, error);
}

static bool take_paths(LvInvocation *invocation, LvTakes takes, GStrv operands, GError **error) {
  if (operands == NULL)
    return lv_usage_error(error, _("Name the trace to read."));
  if (operands[1] != NULL && !(takes & LV_TAKES_OTHERS))
    return lv_usage_error(error, _("“%s” is one argument too many: %s reads one trace."),
                          operands[1], invocation->command);
  invocation->path = g_strdup(operands[0]);
  invocation->other_paths = operands[1] != NULL ? g_strdupv(operands + 1) : NULL;
  return true;
}

bool lv_invocation_parse(LvInvocation *invocation, LvTakes takes, const GOptionEntry *entries,
                         GError **error) {
  g_autofree char *name = g_strconcat(LV_PROGRAM " ", invocation->command, NULL);
  g_set_prgname(name);

  gboolean wants_help = FALSE;
  g_auto(GStrv) operands = NULL;
  const GOptionEntry last_entries[] = {
      {"help", 'h', 0, G_OPTION_ARG_NONE, &wants_help, N_("Show this help"), NULL},
      {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &operands, NULL,
       takes & LV_TAKES_OTHERS ? N_("TRACE…") : N_("TRACE")},
      G_OPTION_ENTRY_NULL,
  };
  g_autoptr(GOptionContext) context = g_option_context_new(NULL);
  g_option_context_set_help_enabled(context, FALSE);
  g_option_context_set_summary(context, _(invocation->summary));
  if (entries != NULL)
    g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
  add_common_options(invocation, takes, context);
  g_option_context_add_main_entries(context, last_entries, GETTEXT_PACKAGE);

  g_auto(GStrv) arguments = g_strdupv(invocation->arguments);
  if (!g_option_context_parse_strv(context, &arguments, error))
    return false;
  if (wants_help) {
    g_autofree char *help = g_option_context_get_help(context, TRUE, NULL);
    fputs(help, stdout);
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED_HANDLED, "--help");
    return false;
  }
  return check_common_options(invocation, error) && take_paths(invocation, takes, operands, error);
}

void lv_invocation_add_others(LvInvocation *invocation, const char *const *paths) {
  if (paths == NULL)
    return;
  g_autoptr(GStrvBuilder) all = g_strv_builder_new();
  g_auto(GStrv) operands = invocation->other_paths;
  if (operands != NULL)
    g_strv_builder_addv(all, (const char **)operands);
  g_strv_builder_addv(all, (const char **)paths);
  invocation->other_paths = g_strv_builder_end(all);
}

void lv_invocation_redirect(LvInvocation *invocation, const char *path, const char *time_unit,
                            const char *const *event_types) {
  g_free(invocation->path);
  invocation->path = g_strdup(path);
  if (invocation->time_unit == NULL)
    invocation->time_unit = g_strdup(time_unit);
  if (invocation->event_types == NULL)
    invocation->event_types = g_strdupv((char **)event_types);
}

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
    lv_console_warn("%s: %s", lv_trace_string(*trace, (*trace)->info.path), note);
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
    g_prefix_error(error, "%s: ", lv_trace_string(*trace, (*trace)->info.path));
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

void lv_invocation_clear(LvInvocation *invocation) {
  g_clear_pointer(&invocation->recorded, lv_trace_unref);
  g_clear_pointer(&invocation->trace, lv_trace_unref);
  lv_scope_clear(&invocation->scope);
  for (size_t i = 0; i < invocation->n_others; i++) {
    g_clear_pointer(&invocation->others[i].trace, lv_trace_unref);
    lv_scope_clear(&invocation->others[i].scope);
  }
  g_free(invocation->others);
  g_strfreev(invocation->other_paths);
  g_free(invocation->path);
  g_free(invocation->from_text);
  g_free(invocation->to_text);
  g_strfreev(invocation->globs);
  g_free(invocation->type);
  g_free(invocation->index_path);
  g_free(invocation->time_unit);
  g_strfreev(invocation->event_types);
  g_free(invocation->format_name);
  g_free(invocation->clocks_name);
}
