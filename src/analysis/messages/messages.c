#include "analysis/messages/messages.h"

#include <glib/gi18n.h>

#include "analysis/messages/collective-sums.h"
#include "analysis/messages/message-matrix.h"
#include "analysis/messages/message-table.h"

static LvTable *tabulate_pairs(const LvRequest *request) {
  LvTrace *trace = request->trace;
  g_autoptr(GArray) sums = lv_message_sums_by_pair(request);
  /* Ties go by place in the tree, since ids may depend on how threads shared the loading. */
  for (guint i = 0; i < sums->len; i++) {
    uint64_t *key = &g_array_index(sums, LvMessageSum, i).key;
    *key = (uint64_t)trace->containers[*key >> 32].position << 32 |
           trace->containers[(LvId)*key].position;
  }
  g_array_sort(sums, lv_message_sum_compare);

  LvTable *table =
      lv_message_table_new(trace, (LvTableColumn){"sender", N_("Sender"), LV_CELL_CONTAINER},
                           (LvTableColumn){"receiver", N_("Receiver"), LV_CELL_CONTAINER});
  for (guint i = 0; i < sums->len; i++) {
    const LvMessageSum *sum = &g_array_index(sums, LvMessageSum, i);
    LvRowOrigin origin = LV_NO_ORIGIN;
    origin.container = trace->preorder[sum->key >> 32];
    origin.peer = trace->preorder[(uint32_t)sum->key];
    lv_message_table_add(table, (LvCell){.id = origin.container}, (LvCell){.id = origin.peer}, sum,
                         origin);
  }
  return table;
}

static LvTable *tabulate_sizes(const LvRequest *request) {
  g_autoptr(GArray) sums = lv_message_sums_by_size(request);
  g_array_sort(sums, lv_message_sum_compare);
  LvTable *table = lv_message_table_new(request->trace,
                                        (LvTableColumn){"min_size", N_("Smallest"), LV_CELL_BYTES},
                                        (LvTableColumn){"max_size", N_("Largest"), LV_CELL_BYTES});
  for (guint i = 0; i < sums->len; i++) {
    const LvMessageSum *sum = &g_array_index(sums, LvMessageSum, i);
    const uint64_t largest = sum->key != LV_UNKNOWN_SIZE_CLASS ? sum->largest : LV_NO_COUNT;
    lv_message_table_add(table, (LvCell){.count = sum->smallest}, (LvCell){.count = largest}, sum,
                         LV_NO_ORIGIN);
  }
  return table;
}

static LvTable *run(const LvRequest *request, GError **error) {
  const LvMessagesGrouping grouping = lv_option_choice(&lv_messages_by, request->options);
  if (grouping == LV_MESSAGES_BY_COLLECTIVE)
    return lv_collective_sums_tabulate(request, error);
  g_autoptr(LvTable) table = NULL;
  g_auto(LvMessageMatrix) matrix = {0};
  if (grouping == LV_MESSAGES_BY_SIZE)
    table = tabulate_sizes(request);
  else if (lv_option_text(&lv_messages_fold, request->options) != NULL ||
           lv_option_text(&lv_messages_block, request->options) != NULL)
    table = lv_message_matrix_compute(&matrix, request);
  else
    table = tabulate_pairs(request);
  if (g_cancellable_set_error_if_cancelled(request->cancellable, error))
    return NULL;
  return g_steal_pointer(&table);
}

const LvOption lv_messages_by = LV_OPTION_BY(
    [LV_MESSAGES_BY_PAIR] = {"pair", N_("Pair")}, [LV_MESSAGES_BY_SIZE] = {"size", N_("Size")},
    [LV_MESSAGES_BY_COLLECTIVE] = {"collective", N_("Collective")});

const LvAnalysis lv_messages_analysis = {
    .name = "messages",
    .summary = N_("List who sends how much to whom, and how fast"),
    .options =
        (const LvOption *const[]){&lv_messages_by, &lv_messages_fold, &lv_messages_block, NULL},
    .run = run,
};
