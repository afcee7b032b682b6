#include "analysis/overview/overview.h"

#include <glib/gi18n.h>
#include <math.h>

static const LvTableColumn columns[] = {
    {"container", N_("Container"), LV_CELL_CONTAINER},
    {"from", N_("From"), LV_CELL_TIME},
    {"to", N_("To"), LV_CELL_TIME},
    {"state", N_("State"), LV_CELL_NAME},
    {"share", N_("Share"), LV_CELL_RATIO},
    {"rows", N_("Rows"), LV_CELL_COUNT},
    {"members", N_("Members"), LV_CELL_TEXT},
};

static void add_row(LvTable *table, const LvAggregation *aggregation, const LvAggregate *aggregate,
                    const LvRowList *list) {
  const LvSlices *slices = aggregation->slices;
  const LvStateTime longest = aggregate->states[0];
  LvRowOrigin origin = LV_NO_ORIGIN;
  origin.container = list->container != LV_ROOT ? list->container : LV_NONE;
  origin.from = slices->edges[aggregate->tile.first];
  origin.to = slices->edges[aggregate->tile.end];
  const LvCell cells[G_N_ELEMENTS(columns)] = {
      {.id = list->container},
      {.ticks = origin.from},
      {.ticks = origin.to},
      {.id = longest.state != 0 ? table->trace->values[lv_slices_value(slices, longest.state)].name
                                : LV_EMPTY_STRING},
      {.ratio = (double)longest.ticks / (double)aggregate->ticks},
      {.count = aggregation->tree.nodes[aggregate->tile.node].n_rows},
      {.text = list->members},
  };
  lv_table_add_row(table, cells, origin);
}

LvTable *lv_overview_tabulate(const LvAggregation *aggregation, const GArray *aggregates,
                              LvRowRoster *roster) {
  LvTable *table = lv_table_new(aggregation->trace, columns, G_N_ELEMENTS(columns));
  bool has_stateless = false;
  for (guint i = 0; i < aggregates->len; i++) {
    const LvAggregate *aggregate = &g_array_index(aggregates, LvAggregate, i);
    add_row(table, aggregation, aggregate, lv_row_roster_list(roster, aggregate->tile.node));
    has_stateless |= aggregate->states[0].state == 0;
  }
  if (table->n_rows == 0)
    lv_table_add_note(table, "%s", _("There are no states in this range."));
  if (has_stateless)
    lv_table_add_note(table, "%s",
                      _("An empty state stands for the time between recorded states."));
  return table;
}

static const LvOption all_members = {
    .name = "all-members",
    .summary = N_("Name all rows of each block, however many"),
    .kind = LV_OPTION_FLAG,
};

static LvTable *run(const LvRequest *request, GError **error) {
  const double detail = lv_option_number(&lv_overview_detail, request->options, NAN);
  g_autoptr(LvAggregation) aggregation = lv_aggregation_obtain(request, !isnan(detail), error);
  if (aggregation == NULL)
    return NULL;
  g_autoptr(GArray) aggregates = lv_aggregation_cut(aggregation, detail);
  g_autoptr(LvRowRoster) roster =
      lv_row_roster_new(aggregation, lv_option_text(&all_members, request->options) != NULL);
  return lv_overview_tabulate(aggregation, aggregates, roster);
}

const LvOption lv_overview_detail = {
    .name = "detail",
    .title = N_("Detail"),
    .summary = N_("From 0 for one block to 1 for every difference"),
    .placeholder = "P",
    .kind = LV_OPTION_SHARE,
};

const LvAnalysis lv_overview_analysis = {
    .name = "overview",
    .summary = N_("List blocks of rows and time that behave alike"),
    .options = (const LvOption *const[]){&lv_overview_detail, &all_members, NULL},
    .run = run,
};
