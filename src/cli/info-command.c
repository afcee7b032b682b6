#include <glib/gi18n.h>

#include "analysis/language.h"
#include "analysis/names.h"
#include "cli/commands.h"
#include "cli/console.h"

static const char *property_or(const LvTrace *trace, const char *name, const char *fallback) {
  const char *text = lv_trace_property(trace, name);
  return text != NULL ? text : fallback;
}

/* One row. JSON leaves out the last column, since it lists the problems themselves. */
static LvTable *tabulate_facts(LvTrace *trace, LvTableFormat format) {
  static const LvTableColumn columns[] = {
      {"format", N_("Format"), LV_CELL_NAME},
      {"time_unit", N_("Time unit"), LV_CELL_TEXT},
      {"start", N_("Start"), LV_CELL_TIME},
      {"duration", N_("Duration"), LV_CELL_DURATION},
      {"containers", N_("Containers"), LV_CELL_COUNT},
      {"states", N_("States"), LV_CELL_COUNT},
      {"events", N_("Events"), LV_CELL_COUNT},
      {"messages", N_("Messages"), LV_CELL_COUNT},
      {"transfers", N_("Transfers"), LV_CELL_COUNT},
      {"counter_updates", N_("Counter updates"), LV_CELL_COUNT},
      {"problems", N_("Problems"), LV_CELL_COUNT},
  };
  uint64_t n_problems = 0;
  for (uint32_t i = 0; i < trace->n_problems; i++)
    n_problems += trace->problems[i].count;

  const LvTraceInfo *info = &trace->info;
  const uint64_t n_transfers = info->links[LV_LINK_TRANSFER].series.n_rows;
  const LvCell cells[G_N_ELEMENTS(columns)] = {
      {.id = info->format},
      {.text = property_or(trace, "time-unit", "s")},
      {.ticks = info->start},
      {.ticks = info->end - info->start},
      {.count = trace->n_containers - 1},
      {.count = info->n_states},
      {.count = info->n_events},
      {.count = info->n_links - n_transfers},
      {.count = n_transfers},
      {.count = info->n_samples},
      {.count = n_problems},
  };
  LvTable *table = lv_table_new(trace, columns, G_N_ELEMENTS(columns) - (format == LV_TABLE_JSON));
  lv_table_add_row(table, cells, LV_NO_ORIGIN);
  return table;
}

static LvTable *tabulate_problems(LvTrace *trace) {
  static const LvTableColumn columns[] = {
      {"kind", N_("Kind"), LV_CELL_NAME},
      {"count", N_("Count"), LV_CELL_COUNT},
      {"first", N_("First"), LV_CELL_TEXT},
      {"message", N_("Message"), LV_CELL_NAME},
  };
  LvTable *table = lv_table_new(trace, columns, G_N_ELEMENTS(columns));
  for (uint32_t i = 0; i < trace->n_problems; i++) {
    const LvProblem *problem = &trace->problems[i];
    g_autofree char *place = lv_problem_dup_place(trace, problem);
    const LvCell cells[G_N_ELEMENTS(columns)] = {{.id = problem->kind},
                                                 {.count = problem->count},
                                                 {.text = place},
                                                 {.id = problem->message}};
    lv_table_add_row(table, cells, LV_NO_ORIGIN);
  }
  return table;
}

static void write_json(const LvTable *facts) {
  g_autoptr(GString) members = g_string_new(NULL);
  lv_table_append_json_members(facts, 0, members);
  printf("{%s, \"problems\": ", members->str);
  g_autoptr(LvTable) problems = tabulate_problems(facts->trace);
  lv_table_write(problems, LV_TABLE_JSON, stdout);
  puts("}");
}

static void write_text(const LvTable *facts) {
  size_t width = 0;
  for (unsigned column = 0; column < facts->n_columns; column++)
    width = MAX(width, lv_text_width(_(facts->columns[column].title)));
  for (unsigned column = 0; column < facts->n_columns; column++) {
    const char *title = _(facts->columns[column].title);
    g_autofree char *value = lv_table_dup_display(facts, 0, column);
    printf("%s%*s  %s\n", title, (int)(width - lv_text_width(title)), "", value);
  }
}

bool lv_info_command(LvInvocation *invocation, GError **error) {
  if (!lv_invocation_parse(invocation, LV_TAKES_FORMAT, NULL, error))
    return false;
  /* Readers word their problems as they load, and scripts must get the same words everywhere. */
  if (invocation->format == LV_TABLE_JSON)
    lv_language_use_english();
  if (!lv_invocation_open(invocation, error))
    return false;

  g_autoptr(LvTable) facts = tabulate_facts(invocation->trace, invocation->format);
  if (invocation->format == LV_TABLE_JSON)
    write_json(facts);
  else if (invocation->format == LV_TABLE_TEXT)
    write_text(facts);
  else
    lv_table_write(facts, invocation->format, stdout);
  return true;
}
