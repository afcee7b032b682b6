#include "analysis/analysis.h"
#include "cli/commands.h"

static bool parse(LvInvocation *invocation, const LvAnalysis *analysis, LvQuery *query,
                  GError **error) {
  const LvAnalysisOption *options = analysis->options;
  char *words[LV_ANALYSIS_MAX_OPTIONS] = {NULL};
  char *placeholders[LV_ANALYSIS_MAX_OPTIONS] = {NULL};
  GOptionEntry entries[LV_ANALYSIS_MAX_OPTIONS + 1] = {G_OPTION_ENTRY_NULL};
  size_t n_options = 0;
  for (; n_options < LV_ANALYSIS_MAX_OPTIONS && options[n_options].name != NULL; n_options++) {
    const LvAnalysisOption *option = &options[n_options];
    placeholders[n_options] = g_strjoinv("|", (char **)option->choices);
    entries[n_options] = (GOptionEntry)LV_TEXT_OPTION(option->name, &words[n_options],
                                                      option->summary, placeholders[n_options]);
  }

  bool is_valid = lv_invocation_parse(invocation, LV_TAKES_SCOPE | LV_TAKES_FORMAT, entries, error);
  for (size_t i = 0; i < n_options; i++) {
    is_valid = is_valid && lv_option_choose(options[i].name, words[i], options[i].choices,
                                            &query->choices[i], error);
    g_free(words[i]);
    g_free(placeholders[i]);
  }
  return is_valid;
}

bool lv_analysis_command(LvInvocation *invocation, GError **error) {
  const LvAnalysis *analysis = lv_analysis_find(invocation->command);
  LvQuery query = {.scope = &invocation->scope};
  if (!parse(invocation, analysis, &query, error) || !lv_invocation_open(invocation, error))
    return false;

  query.trace = invocation->trace;
  g_autoptr(LvTable) table = analysis->run(&query, error);
  if (table == NULL)
    return false;
  lv_table_write(table, invocation->format, stdout);
  return true;
}
