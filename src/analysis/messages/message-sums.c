#include "analysis/messages/message-sums.h"

#include "model/hash.h"
#include "model/links.h"
#include "model/parallel.h"

#define BLOCKS_PER_JOB 512
#define FIRST_N_SLOTS 256
#define MAX_SUMS_IN_CACHE 1024
#define SLOTS_PER_SUM 8 /* a collision costs a visit to another sum */
#define BLOCKS_AHEAD 4

/* Sums by key. GHashTable is too slow for a look-up with every message. */
typedef struct {
  LvMessageSum *sums; /* with room for `n_slots` / SLOTS_PER_SUM */
  size_t n_sums;
  uint32_t *slots; /* 1 + an index into `sums`, or 0 */
  size_t n_slots;  /* a power of two, or 0 */
} Ledger;

typedef enum {
  BY_PAIR,
  BY_SIZE,
  BY_GROUP,
} Grouping;

typedef struct {
  const LvRequest *request;
  Grouping grouping;
  const uint32_t *sender_keys;
  const uint32_t *receiver_keys;
  uint32_t n_keys; /* but for pairs, a ledger has no slots and a sum at each key */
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
  ledger->sums = g_renew(LvMessageSum, ledger->sums, ledger->n_slots / SLOTS_PER_SUM);
  g_free(ledger->slots);
  ledger->slots = g_new0(uint32_t, ledger->n_slots);
  for (size_t i = 0; i < ledger->n_sums; i++)
    *find_slot(ledger, ledger->sums[i].key) = (uint32_t)i + 1;
}

static inline LvMessageSum *ledger_get(Ledger *ledger, uint64_t key) {
  uint32_t *slot = find_slot(ledger, key);
  if (G_UNLIKELY(*slot == 0)) {
    ledger->sums[ledger->n_sums] = (LvMessageSum){.key = key, .smallest = LV_NO_COUNT};
    *slot = (uint32_t)++ledger->n_sums;
  }
  return &ledger->sums[*slot - 1];
}

static void ledger_fill(Ledger *ledger, size_t n_keys) {
  ledger->sums = g_new0(LvMessageSum, n_keys);
  ledger->n_sums = n_keys;
  for (size_t key = 0; key < n_keys; key++)
    ledger->sums[key] = (LvMessageSum){.key = key, .smallest = LV_NO_COUNT};
}

static void ledger_clear(Ledger *ledger) {
  g_free(ledger->sums);
  g_free(ledger->slots);
}

static void ledger_absorb(Ledger *ledger, const Ledger *other) {
  for (size_t i = 0; i < other->n_sums; i++) {
    const LvMessageSum *part = &other->sums[i];
    if (other->slots != NULL)
      ledger_reserve(ledger, 1);
    LvMessageSum *sum = other->slots != NULL ? ledger_get(ledger, part->key) : &ledger->sums[i];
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

static inline void add_message(LvMessageSum *sum, int64_t size, LvTime flight) {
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
}

static inline bool is_chosen(const Census *census, LvTime sent, LvId sender, LvId receiver) {
  const LvScope *scope = census->request->scope;
  return sent >= census->first_send && sent <= census->last_send &&
         (lv_scope_has_container(scope, sender) || lv_scope_has_container(scope, receiver));
}

static inline uint64_t size_class(int64_t size) {
  if (size <= 0)
    return size < 0 ? LV_UNKNOWN_SIZE_CLASS : 0;
  return g_bit_storage((uint64_t)size);
}

/* With thousands of pairs, most of a message's cost is waiting for its slot and then its sum. */
G_ALWAYS_INLINE static inline void prefetch_sums(const Ledger *ledger, const Message *messages,
                                                 unsigned n_messages) {
  uint32_t places[LV_BLOCK_ROWS];
  for (unsigned i = 0; i < n_messages; i++)
    places[i] = ledger->slots[first_slot(ledger, messages[i].key)];
  for (unsigned i = 0; i < n_messages; i++) {
    const LvMessageSum *sum = &ledger->sums[MAX(places[i], 1) - 1];
    __builtin_prefetch(&sum->key, 1);
    __builtin_prefetch(&sum->time, 1);
  }
}

/* The header of a block, and the columns up to the size at their usual widths. */
static inline void prefetch_block(const LvSeries *series, uint64_t block) {
  for (size_t line = 0; line < 14 && block < series->n_blocks; line++)
    __builtin_prefetch(series->store + series->blocks[block].bytes + line * LV_CACHE_LINE);
}

/* Inlined, so that each grouping has a loop of its own with and without the test of the scope. */
G_ALWAYS_INLINE static inline void count_rows(const Census *census, Ledger *ledger, uint64_t block,
                                              Grouping grouping, bool is_all_chosen) {
  const LvSeries *series = &census->links.series;
  const LvColumn times = lv_series_column(series, block, LV_LINK_SEND_TIME);
  const LvColumn flights = lv_series_column(series, block, LV_LINK_FLIGHT);
  const LvColumn senders = lv_series_column(series, block, LV_LINK_SENDER);
  const LvColumn receivers = lv_series_column(series, block, LV_LINK_RECEIVER);
  const LvColumn sizes = lv_series_column(series, block, LV_LINK_SIZE);
  Message messages[LV_BLOCK_ROWS];
  unsigned n_messages = 0;
  for (unsigned row = 0, n_rows = lv_series_block_rows(series, block); row < n_rows; row++) {
    const LvId sender = (LvId)lv_column_get(&senders, row);
    const LvId receiver = (LvId)lv_column_get(&receivers, row);
    if (!is_all_chosen && !is_chosen(census, lv_column_get(&times, row), sender, receiver))
      continue;
    const int64_t size = lv_column_get(&sizes, row);
    const LvTime flight = lv_column_get(&flights, row);
    if (grouping == BY_PAIR) {
      messages[n_messages++] = (Message){(uint64_t)sender << 32 | receiver, size, flight};
      continue;
    }
    const uint64_t key = grouping == BY_SIZE
                             ? size_class(size)
                             : census->sender_keys[sender] + census->receiver_keys[receiver];
    if (key >= LV_NO_GROUP)
      continue;
    LvMessageSum *sum = &ledger->sums[key];
    add_message(sum, size, flight);
    if (grouping == BY_SIZE && size >= 0) {
      sum->smallest = MIN(sum->smallest, (uint64_t)size);
      sum->largest = MAX(sum->largest, (uint64_t)size);
    }
  }
  if (n_messages == 0)
    return;
  ledger_reserve(ledger, n_messages);
  if (ledger->n_sums > MAX_SUMS_IN_CACHE)
    prefetch_sums(ledger, messages, n_messages);
  for (unsigned i = 0; i < n_messages; i++)
    add_message(ledger_get(ledger, messages[i].key), messages[i].size, messages[i].flight);
}

static void count_block(const Census *census, Ledger *ledger, uint64_t block) {
  const LvLinkNode *node = &census->links.nodes[block];
  if (node->last_send < census->first_send || node->first_send > census->last_send)
    return;
  if (ledger->n_sums < census->n_keys)
    ledger_fill(ledger, census->n_keys);
  prefetch_block(&census->links.series, block + BLOCKS_AHEAD);
  if (census->request->scope->containers != NULL || node->first_send < census->first_send ||
      node->last_send > census->last_send)
    count_rows(census, ledger, block, census->grouping, false);
  else if (census->grouping == BY_PAIR)
    count_rows(census, ledger, block, BY_PAIR, true);
  else if (census->grouping == BY_SIZE)
    count_rows(census, ledger, block, BY_SIZE, true);
  else
    count_rows(census, ledger, block, BY_GROUP, true);
}

static void count_blocks(size_t first, size_t end, unsigned worker, void *data) {
  const Census *census = data;
  if (g_cancellable_is_cancelled(census->request->cancellable))
    return;
  /* A copy, since the workers' ledgers share cache lines. */
  Ledger ledger = census->ledgers[worker];
  for (uint64_t block = first; block < end; block++)
    count_block(census, &ledger, block);
  census->ledgers[worker] = ledger;
}

static GArray *take_census(Census census) {
  const LvScope *scope = census.request->scope;
  const LvTrace *trace = census.request->trace;
  const unsigned n_workers = lv_parallel_n_workers();
  g_autofree Ledger *ledgers = g_new0(Ledger, n_workers);
  census.ledgers = ledgers;
  census.first_send = scope->from;
  census.last_send = scope->to - !lv_scope_meets(scope, trace, scope->to, scope->to);
  lv_links_init(&census.links, trace, LV_LINK_MESSAGE);
  ledger_fill(&ledgers[0], census.n_keys);
  lv_parallel_for_ranges(census.links.series.n_blocks, BLOCKS_PER_JOB, count_blocks, &census);
  for (unsigned i = 1; i < n_workers; i++) {
    ledger_absorb(&ledgers[0], &ledgers[i]);
    ledger_clear(&ledgers[i]);
  }
  GArray *sums = g_array_sized_new(FALSE, FALSE, sizeof(LvMessageSum), (guint)ledgers[0].n_sums);
  for (size_t i = 0; i < ledgers[0].n_sums; i++)
    if (ledgers[0].sums[i].count > 0)
      g_array_append_val(sums, ledgers[0].sums[i]);
  ledger_clear(&ledgers[0]);
  return sums;
}

GArray *lv_message_sums_by_pair(const LvRequest *request) {
  return take_census((Census){.request = request, .grouping = BY_PAIR});
}

GArray *lv_message_sums_by_size(const LvRequest *request) {
  return take_census(
      (Census){.request = request, .grouping = BY_SIZE, .n_keys = LV_UNKNOWN_SIZE_CLASS + 1});
}

GArray *lv_message_sums_by_group(const LvRequest *request, const uint32_t *sender_keys,
                                 const uint32_t *receiver_keys, uint32_t n_keys) {
  return take_census((Census){.request = request,
                              .grouping = BY_GROUP,
                              .sender_keys = sender_keys,
                              .receiver_keys = receiver_keys,
                              .n_keys = n_keys});
}
