#include "analysis/messages/message-matrix.h"

#include <glib/gi18n.h>

#include "analysis/messages/message-table.h"
#include "analysis/usage.h"
#include "model/links.h"

#define MOST_FOLD 256

static const LvMatrixBlock WHOLE = {{0, 0}, {UINT32_MAX, UINT32_MAX}};

/* The containers that the sides are made of, in the tree's order. */
typedef struct {
  const LvTrace *trace;
  LvId *containers;
  uint32_t *numbers;
  uint32_t n;
  uint32_t most_groups;
} Ends;

static bool parse_span(const char *text, uint32_t *first, uint32_t *last) {
  g_auto(GStrv) words = g_strsplit(text, "-", 2);
  guint64 numbers[2] = {0};
  if (words[0] == NULL ||
      !g_ascii_string_to_unsigned(words[0], 10, 0, UINT32_MAX, &numbers[0], NULL) ||
      !g_ascii_string_to_unsigned(words[1] != NULL ? words[1] : words[0], 10, numbers[0],
                                  UINT32_MAX, &numbers[1], NULL))
    return false;
  *first = (uint32_t)numbers[0];
  *last = (uint32_t)numbers[1];
  return true;
}

static bool parse_block(const char *text, LvMatrixBlock *block) {
  *block = WHOLE;
  if (text == NULL || *text == '\0')
    return true;
  g_auto(GStrv) spans = g_strsplit(text, ",", 2);
  return spans[1] != NULL && parse_span(spans[0], &block->first[0], &block->last[0]) &&
         parse_span(spans[1], &block->first[1], &block->last[1]);
}

static bool check_block(const char *text, GError **error) {
  LvMatrixBlock block;
  if (parse_block(text, &block))
    return true;
  return lv_usage_error(
      error, _("Give the numbers of the senders and of the receivers, as in “0-63,64-127”."));
}

static char *dup_block_text(const LvMatrixBlock *block) {
  return g_strdup_printf("%u-%u,%u-%u", block->first[0], block->last[0], block->first[1],
                         block->last[1]);
}

/* The chosen containers and their partners. One group for all the chosen finds those without a sum
 * for each pair. */
static bool *find_involved(const LvRequest *request, const bool *is_end) {
  const uint32_t n = request->trace->n_containers;
  const bool *is_chosen = request->scope->containers;
  g_autofree uint32_t *keys = g_new0(uint32_t, n);
  g_autofree LvId *others = g_new0(LvId, n + 1);
  uint32_t n_keys = 1;
  for (LvId id = 0; id < n; id++) {
    if (is_end[id] && !is_chosen[id]) {
      others[n_keys] = id;
      keys[id] = n_keys++;
    }
  }
  bool *is_involved = g_memdup2(is_chosen, n * sizeof(bool));
  if (n_keys == 1)
    return is_involved;
  g_autoptr(GArray) sums = lv_message_sums_by_group(request, keys, keys, n_keys);
  for (guint i = 0; i < sums->len; i++) {
    const uint64_t key = g_array_index(sums, LvMessageSum, i).key;
    is_involved[others[key]] |= key > 0;
  }
  return is_involved;
}

static void list_ends(Ends *ends, const LvRequest *request) {
  const LvTrace *trace = request->trace;
  LvLinks links;
  lv_links_init(&links, trace, LV_LINK_MESSAGE);
  g_autofree bool *is_involved =
      request->scope->containers ? find_involved(request, links.is_end) : NULL;
  for (uint32_t position = 0, number = 0; position < trace->n_containers; position++) {
    const LvId id = trace->preorder[position];
    if (links.is_end[id] && (is_involved == NULL || is_involved[id])) {
      ends->containers[ends->n] = id;
      ends->numbers[ends->n++] = number;
    }
    number += links.is_end[id];
  }
}

/* Also gives each member's group in `group_of`, unless that is NULL. */
static GArray *fold_side(const Ends *ends, const LvMatrixBlock *block, LvMatrixSide side,
                         uint32_t *group_of) {
  uint32_t first = 0;
  while (first < ends->n && ends->numbers[first] < block->first[side])
    first++;
  uint32_t end = first;
  while (end < ends->n && ends->numbers[end] <= block->last[side])
    end++;
  GArray *groups = lv_container_groups_fold(ends->trace, ends->containers + first, end - first,
                                            ends->most_groups);
  for (guint i = 0; i < groups->len; i++) {
    LvContainerGroup *group = &g_array_index(groups, LvContainerGroup, i);
    for (uint32_t member = group->first; group_of != NULL && member <= group->last; member++)
      group_of[ends->containers[first + member]] = i;
    group->first = ends->numbers[first + group->first];
    group->last = ends->numbers[first + group->last];
  }
  return groups;
}

/* Goes into the cell that holds all of `wanted`, if there is one. */
static bool descend(const Ends *ends, const LvMatrixBlock *wanted, LvMatrixBlock *block) {
  int n_found = 0;
  for (LvMatrixSide side = LV_SENDERS; side <= LV_RECEIVERS; side++) {
    g_autoptr(GArray) groups = fold_side(ends, block, side, NULL);
    for (guint i = 0; i < groups->len; i++) {
      const LvContainerGroup *group = &g_array_index(groups, LvContainerGroup, i);
      if (group->first <= wanted->first[side] && group->last >= wanted->last[side]) {
        block->first[side] = group->first;
        block->last[side] = group->last;
        n_found++;
      }
    }
  }
  return n_found == 2;
}

static char *dup_way_out(const Ends *ends, const LvMatrixBlock *wanted) {
  LvMatrixBlock outer = WHOLE;
  for (LvMatrixBlock inner = WHOLE;
       descend(ends, wanted, &inner) && memcmp(&inner, wanted, sizeof inner) != 0;)
    outer = inner;
  return memcmp(&outer, &WHOLE, sizeof outer) == 0 ? g_strdup("") : dup_block_text(&outer);
}

static GStrv dup_paths(const LvTrace *trace, const GArray *groups) {
  GStrv paths = g_new0(char *, groups->len + 1);
  for (guint i = 0; i < groups->len; i++)
    paths[i] = lv_container_group_dup_path(trace, &g_array_index(groups, LvContainerGroup, i));
  return paths;
}

static LvId sole_branch(const LvContainerGroup *group) {
  return group->first_branch == group->last_branch ? group->first_branch : LV_NONE;
}

static LvTable *tabulate(LvMessageMatrix *matrix, LvTrace *trace, const GArray *sums) {
  LvTable *table =
      lv_message_table_new(trace, (LvTableColumn){"sender", N_("Sender"), LV_CELL_TEXT},
                           (LvTableColumn){"receiver", N_("Receiver"), LV_CELL_TEXT});
  g_auto(GStrv) senders = dup_paths(trace, matrix->groups[LV_SENDERS]);
  g_auto(GStrv) receivers = dup_paths(trace, matrix->groups[LV_RECEIVERS]);
  for (guint i = 0; i < sums->len; i++) {
    const LvMessageSum *sum = &g_array_index(sums, LvMessageSum, i);
    const uint32_t sender = (uint32_t)sum->key / matrix->groups[LV_RECEIVERS]->len;
    const uint32_t receiver = (uint32_t)sum->key % matrix->groups[LV_RECEIVERS]->len;
    LvRowOrigin origin = LV_NO_ORIGIN;
    origin.container = sole_branch(lv_message_matrix_group(matrix, LV_SENDERS, sender));
    origin.peer = sole_branch(lv_message_matrix_group(matrix, LV_RECEIVERS, receiver));
    matrix->rows[sum->key] = i;
    lv_message_table_add(table, (LvCell){.text = senders[sender]},
                         (LvCell){.text = receivers[receiver]}, sum, origin);
  }
  return table;
}

static uint32_t *new_filled(size_t n, uint32_t value) {
  uint32_t *values = g_new(uint32_t, n);
  for (size_t i = 0; i < n; i++)
    values[i] = value;
  return values;
}

LvTable *lv_message_matrix_compute(LvMessageMatrix *matrix, const LvRequest *request) {
  const uint32_t n_containers = request->trace->n_containers;
  g_autofree LvId *containers = g_new(LvId, n_containers);
  g_autofree uint32_t *numbers = g_new(uint32_t, n_containers);
  Ends ends = {
      request->trace, containers, numbers, 0,
      (uint32_t)lv_option_number(&lv_messages_fold, request->options, LV_MATRIX_DEFAULT_FOLD)};
  list_ends(&ends, request);
  LvMatrixBlock block;
  parse_block(lv_option_text(&lv_messages_block, request->options), &block);
  matrix->is_block = memcmp(&block, &WHOLE, sizeof block) != 0;
  matrix->way_out = matrix->is_block ? dup_way_out(&ends, &block) : g_strdup("");

  g_autofree uint32_t *sender_keys = new_filled(n_containers, LV_NO_GROUP);
  g_autofree uint32_t *receiver_keys = new_filled(n_containers, LV_NO_GROUP);
  matrix->groups[LV_SENDERS] = fold_side(&ends, &block, LV_SENDERS, sender_keys);
  matrix->groups[LV_RECEIVERS] = fold_side(&ends, &block, LV_RECEIVERS, receiver_keys);
  const uint32_t n_cells = matrix->groups[LV_SENDERS]->len * matrix->groups[LV_RECEIVERS]->len;
  for (LvId id = 0; id < n_containers; id++)
    sender_keys[id] *= sender_keys[id] != LV_NO_GROUP ? matrix->groups[LV_RECEIVERS]->len : 1;
  matrix->rows = new_filled(n_cells, LV_NONE);

  g_autoptr(GArray) sums = lv_message_sums_by_group(request, sender_keys, receiver_keys, n_cells);
  g_array_sort(sums, lv_message_sum_compare);
  return tabulate(matrix, request->trace, sums);
}

void lv_message_matrix_clear(LvMessageMatrix *matrix) {
  g_clear_pointer(&matrix->groups[LV_SENDERS], g_array_unref);
  g_clear_pointer(&matrix->groups[LV_RECEIVERS], g_array_unref);
  g_clear_pointer(&matrix->rows, g_free);
  g_clear_pointer(&matrix->way_out, g_free);
}

char *lv_message_matrix_dup_way_in(const LvMessageMatrix *matrix, uint32_t sender,
                                   uint32_t receiver) {
  const LvContainerGroup *from = lv_message_matrix_group(matrix, LV_SENDERS, sender);
  const LvContainerGroup *to = lv_message_matrix_group(matrix, LV_RECEIVERS, receiver);
  if (from->first == from->last && to->first == to->last)
    return NULL;
  return dup_block_text(&(LvMatrixBlock){{from->first, to->first}, {from->last, to->last}});
}

const LvOption lv_messages_fold = {
    .name = "fold",
    .summary = N_("Fold the senders and the receivers into at most N groups each"),
    .placeholder = "N",
    .kind = LV_OPTION_COUNT,
    .least = 2,
    .most = MOST_FOLD,
};

const LvOption lv_messages_block = {
    .name = "block",
    .summary = N_("Only these senders and receivers, counted from 0"),
    .placeholder = "A-B,C-D",
    .kind = LV_OPTION_TEXT,
    .check = check_block,
};
