#include "analysis/messages.h"

#include <glib/gi18n.h>
#include <math.h>

#include "model/hash.h"
#include "model/links.h"
#include "model/parallel.h"

#define BLOCKS_PER_JOB 512
#define FIRST_N_SLOTS 256
#define MAX_SUMS_IN_CACHE 1024
#define SLOTS_PER_SUM 8 /* a collision costs a visit to another sum */
#define UNKNOWN_SIZE_CLASS 64

typedef struct {
  uint64_t key; /* sender << 32 | receiver, or the number of bits in the size */
  uint64_t count;
  __int128 bytes;
  LvTickSum time;
  uint64_t smallest; /* LV_NO_COUNT until a size is known */
  uint64_t largest;
  uint64_t n_unsized;
  uint64_t n_backward;
  /* What the bandwidth leaves out. */
  __int128 untimed_bytes;
  LvTickSum unsized_time;
} Sum;

/* Sums by key. GHashTable is too slow for a look-up with every message. */
typedef struct {
  Sum *sums; /* with room for `n_slots` / SLOTS_PER_SUM */
  size_t n_sums;
  uint32_t *slots; /* 1 + an index into `sums`, or 0 */
  size_t n_slots;  /* a power of two, or 0 */
} Ledger;

typedef struct {
  const LvRequest *request;
  LvMessagesGrouping grouping;
  LvLinks links;
  LvTime first_send;
  LvTime last_send;
  Ledger *ledgers; /* one for each worker */
} Census;

typedef struct {
  uint64_t key;
  int64_t size;
  LvTime flight;
} Message;

static inline size_t first_slot(const Ledger *ledger, uint64_t key) {
  return lv_hash_step(0, key) & (ledger->n_slots - 1);
}

static inline uint32_t *find_slot(const Ledger *ledger, uint64_t key) {
  size_t index = first_slot(ledger, key);
  while (ledger->slots[index] != 0 && ledger->sums[ledger->slots[index] - 1].key != key)
    index = (index + 1) & (ledger->n_slots - 1);
  return &ledger->slots[index];
}

/* Makes room for `n_more` keys. */
static void ledger_reserve(Ledger *ledger, size_t n_more) {
  if (SLOTS_PER_SUM * (ledger->n_sums + n_more) <= ledger->n_slots)
    return;
  ledger->n_slots =
      MAX(FIRST_N_SLOTS, (size_t)1 << g_bit_storage(SLOTS_PER_SUM * (ledger->n_sums + n_more)));
  ledger->sums = g_renew(Sum, ledger->sums, ledger->n_slots / SLOTS_PER_SUM);
  g_free(ledger->slots);
  ledger->slots = g_new0(uint32_t, ledger->n_slots);
  for (size_t i = 0; i < ledger->n_sums; i++)
    *find_slot(ledger, ledger->sums[i].key) = (uint32_t)i + 1;
}

static inline Sum *ledger_get(Ledger *ledger, uint64_t key) {
  uint32_t *slot = find_slot(ledger, key);
  if (G_UNLIKELY(*slot == 0)) {
    ledger->sums[ledger->n_sums] = (Sum){.key = key, .smallest = LV_NO_COUNT};
    *slot = (uint32_t)++ledger->n_sums;
  }
  return &ledger->sums[*slot - 1];
}

static void ledger_clear(Ledger *ledger) {
  g_free(ledger->sums);
  g_free(ledger->slots);
}

static void ledger_absorb(Ledger *ledger, const Ledger *other) {
  for (size_t i = 0; i < other->n_sums; i++) {
    const Sum *part = &other->sums[i];
    ledger_reserve(ledger, 1);
    Sum *sum = ledger_get(ledger, part->key);
    sum->count += part->count;
    sum->bytes += part->bytes;
    sum->time += part->time;
    sum->smallest = MIN(sum->smallest, part->smallest);
    sum->largest = MAX(sum->largest, part->largest);
    sum->n_unsized += part->n_unsized;
    sum->n_backward += part->n_backward;
    sum->untimed_bytes += part->untimed_bytes;
    sum->unsized_time += part->unsized_time;
  }
}

static inline void add_message(Sum *sum, int64_t size, LvTime flight) {
  sum->count++;
  sum->time += MAX(flight, 0);
  if (G_UNLIKELY(flight <= 0)) {
    sum->n_backward += flight < 0;
    sum->untimed_bytes += MAX(size, 0);
  }
  if (size < 0) {
    sum->n_unsized++;
    sum->unsized_time += MAX(flight, 0);
    return;
  }
  sum->bytes += size;
  sum->smallest = MIN(sum->smallest, (uint64_t)size);
  sum->largest = MAX(sum->largest, (uint64_t)size);
}

static inline bool is_chosen(const Census *census, LvTime sent, LvId sender, LvId receiver) {
  const LvScope *scope = census->request->scope;
  return sent >= census->first_send && sent <= census->last_send &&
         (lv_scope_has_container(scope, sender) || lv_scope_has_container(scope, receiver));
}

static inline uint64_t size_class(int64_t size) {
  if (size <= 0)
    return size < 0 ? UNKNOWN_SIZE_CLASS : 0;
  return g_bit_storage((uint64_t)size);
}

/* Returns how many of the block's messages are in the scope. */
static unsigned choose_messages(const Census *census, uint64_t block, Message *chosen) {
  const LvSeries *series = &census->links.series;
  const LvScope *scope = census->request->scope;
  const LvLinkNode *node = &census->links.nodes[block];
  if (node->last_send < census->first_send || node->first_send > census->last_send)
    return 0;
  const bool is_all_chosen = scope->containers == NULL && node->first_send >= census->first_send &&
                             node->last_send <= census->last_send;
  const bool by_pair = census->grouping == LV_MESSAGES_BY_PAIR;
  const LvColumn times = lv_series_column(series, block, LV_LINK_SEND_TIME);
  const LvColumn flights = lv_series_column(series, block, LV_LINK_FLIGHT);
  const LvColumn senders = lv_series_column(series, block, LV_LINK_SENDER);
  const LvColumn receivers = lv_series_column(series, block, LV_LINK_RECEIVER);
  const LvColumn sizes = lv_series_column(series, block, LV_LINK_SIZE);
  lv_series_prefetch(series, block + 2);

  unsigned n_chosen = 0;
  for (unsigned row = 0, n_rows = lv_series_block_rows(series, block); row < n_rows; row++) {
    const LvId sender = (LvId)lv_column_get(&senders, row);
    const LvId receiver = (LvId)lv_column_get(&receivers, row);
    if (!is_all_chosen && !is_chosen(census, lv_column_get(&times, row), sender, receiver))
      continue;
    const int64_t size = lv_column_get(&sizes, row);
    chosen[n_chosen++] = (Message){by_pair ? (uint64_t)sender << 32 | receiver : size_class(size),
                                   size, lv_column_get(&flights, row)};
  }
  return n_chosen;
}

/* With thousands of pairs, most of a message's cost is waiting for its slot and then its sum. */
G_ALWAYS_INLINE static inline void prefetch_sums(const Ledger *ledger, const Message *messages,
                                                 unsigned n_messages) {
  uint32_t places[LV_BLOCK_ROWS];
  for (unsigned i = 0; i < n_messages; i++)
    places[i] = ledger->slots[first_slot(ledger, messages[i].key)];
  for (unsigned i = 0; i < n_messages; i++) {
    const Sum *sum = &ledger->sums[MAX(places[i], 1) - 1];
    __builtin_prefetch(&sum->key, 1);
    __builtin_prefetch(&sum->largest, 1);
  }
}

static void count_block(const Census *census, Ledger *ledger, uint64_t block) {
  Message messages[LV_BLOCK_ROWS];
  const unsigned n_messages = choose_messages(census, block, messages);
  ledger_reserve(ledger, n_messages);
  if (ledger->n_sums > MAX_SUMS_IN_CACHE)
    prefetch_sums(ledger, messages, n_messages);
  for (unsigned i = 0; i < n_messages; i++)
    add_message(ledger_get(ledger, messages[i].key), messages[i].size, messages[i].flight);
}

static void count_blocks(size_t job, unsigned worker, void *data) {
  const Census *census = data;
  if (g_cancellable_is_cancelled(census->request->cancellable))
    return;
  /* A copy, since the workers' ledgers share cache lines. */
  Ledger ledger = census->ledgers[worker];
  const uint64_t end = MIN((job + 1) * BLOCKS_PER_JOB, census->links.series.n_blocks);
  for (uint64_t block = job * BLOCKS_PER_JOB; block < end; block++)
    count_block(census, &ledger, block);
  census->ledgers[worker] = ledger;
}

static LvId sender_of(const Sum *sum) {
  return (LvId)(sum->key >> 32);
}

static LvId receiver_of(const Sum *sum) {
  return (LvId)sum->key;
}

/* Ties go by place in the tree, since ids may depend on how threads shared the loading. */
static int compare_rows(const void *first, const void *second, void *data) {
  const Census *census = data;
  const Sum *a = first;
  const Sum *b = second;
  if (a->bytes != b->bytes)
    return LV_COMPARE(b->bytes, a->bytes);
  if (a->count != b->count)
    return LV_COMPARE(b->count, a->count);
  if (census->grouping == LV_MESSAGES_BY_SIZE)
    return LV_COMPARE(a->key, b->key);
  const LvContainer *containers = census->request->trace->containers;
  if (sender_of(a) != sender_of(b))
    return LV_COMPARE(containers[sender_of(a)].position, containers[sender_of(b)].position);
  return LV_COMPARE(containers[receiver_of(a)].position, containers[receiver_of(b)].position);
}

static double bandwidth_of(const LvTrace *trace, const Sum *sum) {
  const LvTickSum time = sum->time - sum->unsized_time;
  if (time == 0)
    return NAN;
  return (double)((long double)(sum->bytes - sum->untimed_bytes) * trace->info.ticks_per_second /
                  time);
}

static LvTable *tabulate(LvTrace *trace, const Ledger *rows, bool by_pair) {
  const LvTableColumn columns[] = {
      by_pair ? (LvTableColumn){"sender", N_("Sender"), LV_CELL_CONTAINER}
              : (LvTableColumn){"min_size", N_("Smallest"), LV_CELL_BYTES},
      by_pair ? (LvTableColumn){"receiver", N_("Receiver"), LV_CELL_CONTAINER}
              : (LvTableColumn){"max_size", N_("Largest"), LV_CELL_BYTES},
      {"count", N_("Messages"), LV_CELL_COUNT},
      {"bytes", N_("Bytes"), LV_CELL_BYTES},
      {"time", N_("Transfer time"), LV_CELL_MEAN},
      {"mean", N_("Mean"), LV_CELL_MEAN},
      {"bandwidth", N_("Bandwidth"), LV_CELL_BANDWIDTH},
      {"unsized", N_("Without size"), LV_CELL_COUNT},
  };
  LvTable *table = lv_table_new(trace, columns, G_N_ELEMENTS(columns));
  for (size_t i = 0; i < rows->n_sums; i++) {
    const Sum *row = &rows->sums[i];
    const bool has_sizes = row->n_unsized < row->count;
    const uint64_t n_timed = row->count - row->n_backward;
    const LvCell cells[G_N_ELEMENTS(columns)] = {
        by_pair ? (LvCell){.id = sender_of(row)} : (LvCell){.count = row->smallest},
        by_pair ? (LvCell){.id = receiver_of(row)}
                : (LvCell){.count = has_sizes ? row->largest : LV_NO_COUNT},
        {.count = row->count},
        {.count = has_sizes ? (uint64_t)MIN(row->bytes, LV_NO_COUNT) : LV_NO_COUNT},
        {.mean = n_timed > 0 ? (long double)row->time : NAN},
        {.mean = n_timed > 0 ? (long double)row->time / n_timed : NAN},
        {.rate = bandwidth_of(trace, row)},
        {.count = row->n_unsized},
    };
    lv_table_add_row(
        table, cells,
        (LvRowOrigin){by_pair ? sender_of(row) : LV_NONE, LV_NONE, LV_NONE, LV_NONE, 0, 0, 0, 0});
  }
  return table;
}

static LvTable *run(const LvRequest *request, GError **error) {
  const LvScope *scope = request->scope;
  const unsigned n_workers = lv_parallel_n_workers();
  g_autofree Ledger *ledgers = g_new0(Ledger, n_workers);
  Census census = {.request = request,
                   .grouping = lv_option_choice(&lv_messages_by, request->options),
                   .first_send = scope->from,
                   .last_send =
                       scope->to - !lv_scope_meets(scope, request->trace, scope->to, scope->to),
                   .ledgers = ledgers};
  lv_links_init(&census.links, request->trace, LV_LINK_MESSAGE);
  lv_parallel_for((census.links.series.n_blocks + BLOCKS_PER_JOB - 1) / BLOCKS_PER_JOB,
                  count_blocks, &census);
  Ledger *rows = &ledgers[0];
  for (unsigned i = 1; i < n_workers; i++) {
    ledger_absorb(rows, &ledgers[i]);
    ledger_clear(&ledgers[i]);
  }

  LvTable *table = NULL;
  if (!g_cancellable_set_error_if_cancelled(request->cancellable, error)) {
    g_qsort_with_data(rows->sums, (int)rows->n_sums, sizeof(Sum), compare_rows, &census);
    table = tabulate(request->trace, rows, census.grouping == LV_MESSAGES_BY_PAIR);
  }
  ledger_clear(rows);
  return table;
}

static const LvTerm groupings[] = {
    [LV_MESSAGES_BY_PAIR] = {"pair", N_("Pair")},
    [LV_MESSAGES_BY_SIZE] = {"size", N_("Size")},
    {NULL, NULL},
};

const LvOption lv_messages_by = {
    .name = "by",
    .title = N_("By"),
    .summary = N_("What each row stands for"),
    .choices = groupings,
};

const LvAnalysis lv_messages_analysis = {
    .name = "messages",
    .summary = N_("List who sends how much to whom, and how fast"),
    .options = (const LvOption *const[]){&lv_messages_by, NULL},
    .run = run,
};
