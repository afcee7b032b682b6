#include <glib/gi18n.h>

#include "analysis/language.h"
#include "analysis/waiting/clock-choice.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/option-entries.h"
#include "cli/progress.h"
#include "model/work.h"

typedef struct {
  const LvAnalysis *analysis;
  LvRequest request;
} Order;

static void *analyse(void *data, GCancellable *cancellable, GError **error) {
  Order *order = data;
  order->request.cancellable = cancellable;
  return lv_analysis_run(order->analysis, &order->request, error);
}

static LvTable *run_in_sight(const LvAnalysis *analysis, LvRequest request, GError **error) {
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  LvProgressWatch *watch = lv_progress_watch_new(_("Computing"), cancellable);
  LvTable *table = lv_work_run(analyse, &(Order){analysis, request}, (GDestroyNotify)lv_table_free,
                               cancellable, error);
  lv_progress_watch_free(watch);
  return table;
}

bool lv_analysis_command(LvInvocation *invocation, GError **error) {
  const LvAnalysis *analysis = lv_analysis_find(invocation->command);
  g_autoptr(LvOptionEntries) entries = lv_option_entries_new();
  lv_option_entries_add(entries, analysis->options);
  const LvOption *others = analysis->others_option;
  if (others != NULL)
    lv_option_entries_add_plain(
        entries,
        (const GOptionEntry[]){{others->name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY,
                                &invocation->other_paths, others->summary, others->placeholder},
                               G_OPTION_ENTRY_NULL});
  const LvTakes takes =
      LV_TAKES_SCOPE | LV_TAKES_FORMAT | (analysis->takes_others ? LV_TAKES_OTHERS : 0);
  if (!lv_invocation_parse(invocation, takes, lv_option_entries_get(entries), error))
    return false;
  g_auto(GStrv) options =
      lv_option_entries_dup_values(entries, analysis->options, analysis->name, error);
  invocation->corrects_clocks = analysis->corrects_clocks;
  if (analysis->writes_sentences &&
      (invocation->format == LV_TABLE_CSV || invocation->format == LV_TABLE_JSON))
    lv_language_use_english();
  if (options == NULL || !lv_invocation_open(invocation, error))
    return false;

  const LvRequest request = lv_invocation_request(invocation, (LvOptionValues)options);
  g_autoptr(LvTable) table = run_in_sight(analysis, request, error);
  if (table == NULL)
    return false;
  lv_console_report_notes(table->notes);
  lv_table_write(table, invocation->format, stdout);
  return true;
}
