#include <errno.h>
#include <glib/gi18n.h>

#include "analysis/filter/filter-choice.h"
#include "analysis/filter/filter-file.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/option-entries.h"
#include "readers/output-guard.h"

static void write_result(const LvInvocation *invocation, const LvFilterPlan *plan, FILE *out) {
  if (invocation->format_name != NULL) {
    g_autoptr(LvTable) table = lv_filter_table(plan);
    lv_table_write(table, invocation->format, out);
  } else {
    g_autofree char *text = lv_filter_file_dup_text(plan);
    fputs(text, out);
  }
}

/* An older file is replaced only by a complete one. */
static bool save_result(const LvInvocation *invocation, const LvFilterPlan *plan, const char *path,
                        GError **error) {
  g_autofree char *text = NULL;
  size_t length = 0;
  FILE *memory = open_memstream(&text, &length);
  if (memory != NULL)
    write_result(invocation, plan, memory);
  if (memory == NULL || fclose(memory) != 0) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED, g_strerror(ENOMEM));
    return false;
  }
  g_autoptr(GFile) file = g_file_new_for_path(path);
  return g_file_replace_contents(file, text, length, NULL, FALSE, G_FILE_CREATE_NONE, NULL, NULL,
                                 error);
}

bool lv_filter_command(LvInvocation *invocation, GError **error) {
  g_autofree char *output = NULL;
  const GOptionEntry own[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
       N_("Write to this file instead of standard output"), "FILE"},
      {0},
  };
  g_autoptr(LvOptionEntries) entries = lv_option_entries_new();
  lv_option_entries_add_plain(entries, own);
  lv_option_entries_add(entries, lv_filter_options);
  if (!lv_invocation_parse(invocation, LV_TAKES_FORMAT, lv_option_entries_get(entries), error))
    return false;
  g_auto(GStrv) options =
      lv_option_entries_dup_values(entries, lv_filter_options, invocation->command, error);
  if (options == NULL || !lv_invocation_open(invocation, error))
    return false;
  if (output != NULL && !lv_output_spares_trace(output, invocation->trace, error))
    return false;

  g_autoptr(LvFilterPlan) plan = lv_filter_plan_new(invocation->trace, NULL);
  lv_filter_choose(plan, (LvOptionValues)options);
  if (output == NULL)
    write_result(invocation, plan, stdout);
  else if (!save_result(invocation, plan, output, error))
    return false;
  g_autofree char *summary = lv_filter_plan_dup_summary(plan);
  lv_console_warn("%s", summary);
  lv_console_report_notes(plan->notes);
  return true;
}
