#include "analysis/overview/row-roster.h"

#include "analysis/container-names.h"

#define MAX_SPANS 4

struct LvRowRoster {
  const LvAggregation *aggregation;
  bool is_complete;
  bool *shared_names;
  uint32_t *first_row; /* by leaf */
  uint32_t *last_row;
  LvRowList *lists; /* by node */
};

LvRowRoster *lv_row_roster_new(const LvAggregation *aggregation, bool is_complete) {
  const LvRowTree *tree = &aggregation->tree;
  LvRowRoster *roster = g_new(LvRowRoster, 1);
  *roster = (LvRowRoster){aggregation,
                          is_complete,
                          lv_container_names_find_shared(aggregation->trace),
                          g_new(uint32_t, tree->n_leaves),
                          g_new(uint32_t, tree->n_leaves),
                          g_new0(LvRowList, tree->n_nodes)};
  const uint32_t n_rows = tree->n_leaves > 0 ? aggregation->slices->n_rows : 0;
  for (uint32_t row = 0; row < n_rows; row++) {
    roster->last_row[tree->leaf_of_row[row]] = row;
    roster->first_row[tree->leaf_of_row[n_rows - 1 - row]] = n_rows - 1 - row;
  }
  return roster;
}

void lv_row_roster_free(LvRowRoster *roster) {
  for (uint32_t node = 0; node < roster->aggregation->tree.n_nodes; node++)
    g_free(roster->lists[node].members);
  g_free(roster->lists);
  g_free(roster->shared_names);
  g_free(roster->first_row);
  g_free(roster->last_row);
  g_free(roster);
}

static LvId container_of(const LvRowRoster *roster, uint32_t row) {
  return roster->aggregation->slices->rows[row]->container;
}

static void append_name(const LvRowRoster *roster, GString *out, uint32_t row) {
  lv_container_append_name(out, roster->aggregation->trace, roster->shared_names,
                           container_of(roster, row));
}

static bool holds(const LvRowRoster *roster, const LvRowNode *node, uint32_t row) {
  return roster->aggregation->tree.leaf_of_row[row] - node->first_leaf < node->n_leaves;
}

static void list_members(const LvRowRoster *roster, const LvRowNode *node, uint32_t row,
                         LvRowList *list) {
  GString *text = g_string_new(NULL);
  uint32_t n_left = node->n_rows;
  for (; n_left > 0 && (roster->is_complete || list->n_spans < MAX_SPANS); list->n_spans++) {
    while (!holds(roster, node, row))
      row++;
    uint32_t length = 1;
    while (length < n_left && holds(roster, node, row + length))
      length++;
    append_name(roster, g_string_append(text, list->n_spans > 0 ? ", " : ""), row);
    if (length > 1)
      append_name(roster, g_string_append(text, length > 2 ? " – " : ", "), row + length - 1);
    row += length;
    n_left -= length;
  }
  if (n_left > 0)
    g_string_append_printf(text, ", +%u", n_left);
  list->members = g_string_free(text, FALSE);
}

const LvRowList *lv_row_roster_list(LvRowRoster *roster, uint32_t node) {
  LvRowList *list = &roster->lists[node];
  if (list->members != NULL)
    return list;
  const LvRowNode *own = &roster->aggregation->tree.nodes[node];
  uint32_t first = UINT32_MAX;
  uint32_t last = 0;
  for (uint32_t leaf = own->first_leaf; leaf < own->first_leaf + own->n_leaves; leaf++) {
    first = MIN(first, roster->first_row[leaf]);
    last = MAX(last, roster->last_row[leaf]);
  }
  const LvContainer *containers = roster->aggregation->trace->containers;
  list->container = container_of(roster, last);
  while (containers[list->container].position > containers[container_of(roster, first)].position)
    list->container = containers[list->container].parent;
  list_members(roster, own, first, list);
  return list;
}
