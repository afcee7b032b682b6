#include "cli/invocation.h"

#include <glib/gi18n.h>

#include "cli/console.h"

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
  if (!lv_usage_choose("clocks", invocation->clocks_name, clock_names, &clocks, error))
    return false;
  if (invocation->clocks_name != NULL)
    invocation->clocks = LV_CLOCKS_RECORDED + clocks;
  return parse_time("from", invocation->from_text, &invocation->from, error) &&
         parse_time("to", invocation->to_text, &invocation->to, error) &&
         lv_usage_choose("time-unit", invocation->time_unit, time_units, &time_unit, error) &&
         lv_usage_choose("format", invocation->format_name, lv_table_format_names,
                         &invocation->format, error);
}

static bool take_paths(LvInvocation *invocation, LvTakes takes, GStrv operands, GError **error) {
  if (operands == NULL)
    return lv_usage_error(error, _("Name the trace to read."));
  if (operands[1] != NULL && !(takes & LV_TAKES_OTHERS))
    return lv_usage_error(error, _("“%s” is one argument too many: %s reads one trace."),
                          operands[1], invocation->command);
  invocation->path = g_strdup(operands[0]);
  g_auto(GStrv) named = invocation->other_paths;
  g_autoptr(GStrvBuilder) others = g_strv_builder_new();
  g_strv_builder_addv(others, (const char **)operands + 1);
  if (named != NULL)
    g_strv_builder_addv(others, (const char **)named);
  invocation->other_paths =
      operands[1] != NULL || named != NULL ? g_strv_builder_end(others) : NULL;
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

void lv_invocation_redirect(LvInvocation *invocation, const char *path, const char *time_unit,
                            const char *const *event_types) {
  g_free(invocation->path);
  invocation->path = g_strdup(path);
  if (invocation->time_unit == NULL)
    invocation->time_unit = g_strdup(time_unit);
  if (invocation->event_types == NULL)
    invocation->event_types = g_strdupv((char **)event_types);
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
