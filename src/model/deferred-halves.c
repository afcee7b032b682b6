#include "builder-private.h"

#include "parallel.h"
#include "scratch-sort.h"

enum {
  BEGUN,
  BEGUN_TIE,
  CONTAINER,
  KEY,
  LENGTH = KEY + G_N_ELEMENTS(((LvLinkKey *)0)->words),
  SIZE,
  TAG,
  GROUP,
  VALUE,
  DONE_TIE,
  CLASS,
  OWNER,
  ATTRIBUTES,
  N_COLUMNS,
};

/* Rows of one list that are in order of time. */
typedef struct {
  LvMoment next; /* of `row` */
  LvId container;
  bool has_sends;
  const LvSeries *list;
  uint64_t row;
  uint64_t end;
} Run;

/* A run that is being merged, with its next row unpacked. Most columns are constant, and are read
 * once for a block. */
typedef struct {
  Run run;
  uint64_t varying;
  int64_t row[N_COLUMNS];
} Head;

#define IDLE INT64_MAX

typedef struct {
  LvTime time; /* of the head's next row, or IDLE */
  uint64_t head;
} Player;

/* A tournament. With n heads, node n + i is head i, and node k the earlier of 2k and 2k + 1. */
typedef struct {
  LvScratchList heads;  /* of Head */
  LvScratchList unused; /* of their indices */
  Player *nodes;
} Merge;

typedef struct {
  LvBuilder *builder;
  LvWriter *writers[LV_N_HALF_SHARES];
} Pairing;

static bool is_earlier(LvMoment a, LvMoment b) {
  return a.time != b.time ? a.time < b.time : a.tie < b.tie;
}

static LvStore *scratch_store(LvBuilder *builder) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&builder->lock);
  g_autoptr(GError) error = NULL;
  if (!builder->scratch && !(builder->scratch = lv_store_new(&error)))
    g_error("%s", error->message);
  return builder->scratch;
}

/* Near multiples of the golden ratio lie far apart. So where the first two words are the peers, the
 * two directions between neighbours never share a core, as they might with a random hash. */
static size_t share_of(const LvLinkKey *key) {
  const uint64_t sum = key->words[0] + 2 * key->words[1] + 3 * key->words[2];
  return (sum * 0x9e3779b97f4a7c15U >> 32) * LV_N_HALF_SHARES >> 32;
}

void lv_writer_defer_link_half(LvWriter *writer, const LvLinkHalf *half) {
  LvDeferredHalves *deferred = &writer->deferred;
  lv_writer_note_link_container(writer, half->end.container);
  if (half->is_send)
    lv_writer_note_link_label(writer, half->owner, half->value);
  if (G_UNLIKELY(!deferred->slab.store))
    deferred->slab = lv_slab_new(scratch_store(writer->builder));
  LvHalfList *list = &deferred->lists[share_of(&half->key)][half->is_send];
  const LvLinkEnd *end = &half->end;
  if (list->n_rows == 0 || is_earlier(end->begun, list->last) || end->container != list->container)
    *lv_scratch_list_add(&list->run_starts, uint64_t, 1) = list->n_rows;
  list->last = end->begun;
  list->container = end->container;
  list->n_rows++;

  int64_t *row = lv_series_writer_append(&list->series, &deferred->slab, N_COLUMNS);
  row[BEGUN] = end->begun.time;
  row[BEGUN_TIE] = end->begun.tie;
  row[KEY] = (int64_t)half->key.words[0];
  row[KEY + 1] = (int64_t)half->key.words[1];
  row[KEY + 2] = (int64_t)half->key.words[2];
  row[CONTAINER] = end->container;
  row[LENGTH] = end->done.time - end->begun.time;
  row[SIZE] = half->size;
  row[TAG] = half->tag;
  row[GROUP] = (int32_t)half->group;
  row[VALUE] = half->value;
  row[DONE_TIE] = end->done.tie;
  row[CLASS] = half->link_class;
  row[OWNER] = half->owner;
  row[ATTRIBUTES] = end->attributes;
}

static LvLinkHalf half_of(const int64_t *row, bool is_send) {
  return (LvLinkHalf){
      .key = {{(uint64_t)row[KEY], (uint64_t)row[KEY + 1], (uint64_t)row[KEY + 2]}},
      .end = {(LvId)row[CONTAINER],
              {row[BEGUN], (uint32_t)row[BEGUN_TIE]},
              {row[BEGUN] + row[LENGTH], (uint32_t)row[DONE_TIE]},
              (LvId)row[ATTRIBUTES]},
      .is_send = is_send,
      .link_class = (LvLinkClass)row[CLASS],
      .value = (LvId)row[VALUE],
      .owner = (LvId)row[OWNER],
      .group = (LvId)row[GROUP],
      .size = row[SIZE],
      .tag = row[TAG],
  };
}

void lv_deferred_halves_clear(LvDeferredHalves *halves) {
  for (size_t share = 0; share < LV_N_HALF_SHARES; share++) {
    for (int is_send = 0; is_send < 2; is_send++) {
      lv_series_writer_clear(&halves->lists[share][is_send].series);
      lv_scratch_list_clear(&halves->lists[share][is_send].run_starts);
    }
  }
}

static inline void note_next(Run *run, const int64_t *row) {
  run->next = (LvMoment){row[BEGUN], (uint32_t)row[BEGUN_TIE]};
  run->container = (LvId)row[CONTAINER];
}

static void look_ahead(Run *run) {
  int64_t row[CONTAINER + 1];
  lv_series_get_row(run->list, run->row, G_N_ELEMENTS(row), row);
  note_next(run, row);
}

static void enter_block(Head *head) {
  lv_series_get_row(head->run.list, head->run.row, N_COLUMNS, head->row);
  head->varying = lv_series_varying_columns(head->run.list, head->run.row >> LV_BLOCK_SHIFT);
}

/* False at the run's end. */
static inline bool advance(Head *head) {
  Run *run = &head->run;
  if (++run->row == run->end)
    return false;
  if (run->row % LV_BLOCK_ROWS == 0)
    enter_block(head);
  else
    lv_series_update_row(run->list, run->row, head->varying, head->row);
  if (run->row % LV_BLOCK_ROWS == LV_BLOCK_ROWS - 1)
    lv_series_prefetch(run->list, (run->row >> LV_BLOCK_SHIFT) + 1);
  note_next(run, head->row);
  return true;
}

static inline bool comes_first(const Run *a, const Run *b) {
  if (a->next.time != b->next.time || a->next.tie != b->next.tie)
    return is_earlier(a->next, b->next);
  if (a->container != b->container)
    return a->container < b->container;
  return a->list != b->list ? a->list < b->list : a->row < b->row;
}

static int compare_runs(const void *a, const void *b) {
  return comes_first(b, a) - comes_first(a, b);
}

/* Finishes the share's lists. List 2n + 1 has the sends of writer n, and list 2n its receives. */
static LvScratchList list_runs(const LvBuilder *builder, size_t share, LvSeries *lists) {
  LvScratchList runs = {0};
  LvSlab slab = lv_slab_new(builder->scratch);
  for (uint32_t i = 0; i < 2 * builder->writers->len; i++) {
    LvHalfList *list = &((LvWriter *)builder->writers->pdata[i / 2])->deferred.lists[share][i % 2];
    lists[i] = lv_series_open(slab.base, lv_series_writer_finish(&list->series, &slab));
    for (uint64_t run = 0; run < list->run_starts.n_items; run++) {
      const uint64_t *start = (uint64_t *)list->run_starts.items + run;
      Run found = {.has_sends = i % 2 == 1,
                   .list = &lists[i],
                   .row = *start,
                   .end = run + 1 < list->run_starts.n_items ? start[1] : list->n_rows};
      look_ahead(&found);
      *lv_scratch_list_add(&runs, Run, 1) = found;
    }
  }
  lv_scratch_sort(runs.items, runs.n_items, sizeof(Run), compare_runs);
  return runs;
}

/* Who wins cannot be guessed, so only a draw takes a branch. */
static inline void play(Merge *merge, Player player) {
  const Head *heads = merge->heads.items;
  Player *nodes = merge->nodes;
  for (size_t node = merge->heads.n_items + player.head; node > 1; node /= 2) {
    nodes[node] = player;
    const Player rival = nodes[node ^ 1];
    bool loses = rival.time < player.time;
    if (G_UNLIKELY(rival.time == player.time) && player.time != IDLE)
      loses = comes_first(&heads[rival.head].run, &heads[player.head].run);
    player.head ^= (player.head ^ rival.head) & -(uint64_t)loses;
    player.time = MIN(player.time, rival.time);
  }
  nodes[1] = player;
}

/* Only when all heads are in use. */
static void double_heads(Merge *merge) {
  const size_t n_old = merge->heads.n_items;
  lv_scratch_list_extend(&merge->heads, sizeof(Head), MAX(n_old, 1));
  const size_t n_heads = merge->heads.n_items;
  lv_scratch_free(merge->nodes);
  merge->nodes = lv_scratch_new(Player, 2 * n_heads);
  for (size_t node = 0; node < 2 * n_heads; node++)
    merge->nodes[node].time = IDLE;
  for (size_t head = 0; head < n_old; head++)
    play(merge, (Player){((Head *)merge->heads.items)[head].run.next.time, head});
  for (size_t head = n_heads; head-- > n_old;)
    *lv_scratch_list_add(&merge->unused, uint64_t, 1) = head;
}

static void join(Merge *merge, const Run *run) {
  if (merge->unused.n_items == 0)
    double_heads(merge);
  const uint64_t index = ((uint64_t *)merge->unused.items)[--merge->unused.n_items];
  Head *head = (Head *)merge->heads.items + index;
  head->run = *run;
  enter_block(head);
  play(merge, (Player){run->next.time, index});
}

/* A run joins the merge only when its time has come, so that many short ones cost little. */
static void pair_share(size_t share, unsigned worker, void *data) {
  const Pairing *pairing = data;
  g_autofree LvSeries *lists = g_new(LvSeries, 2 * (size_t)pairing->builder->writers->len);
  g_auto(LvScratchList) sorted = list_runs(pairing->builder, share, lists);
  const Run *runs = sorted.items;
  Merge merge = {0};
  double_heads(&merge);
  for (size_t n_joined = 0; merge.nodes[1].time != IDLE || n_joined < sorted.n_items;) {
    const Player winner = merge.nodes[1];
    Head *head = (Head *)merge.heads.items + winner.head;
    if (n_joined < sorted.n_items &&
        (winner.time == IDLE || comes_first(&runs[n_joined], &head->run))) {
      join(&merge, &runs[n_joined++]);
      continue;
    }
    const LvLinkHalf half = half_of(head->row, head->run.has_sends);
    /* Before the half is used, which would stall on the stores that have just made it. */
    const bool goes_on = advance(head);
    if (!goes_on)
      *lv_scratch_list_add(&merge.unused, uint64_t, 1) = winner.head;
    play(&merge, (Player){goes_on ? head->run.next.time : IDLE, winner.head});
    lv_writer_link_half(pairing->writers[share], &half);
  }
  lv_scratch_list_clear(&merge.heads);
  lv_scratch_list_clear(&merge.unused);
  lv_scratch_free(merge.nodes);
}

void lv_builder_pair_deferred_halves(LvBuilder *builder) {
  if (!builder->scratch)
    return;
  /* Halves keep no place of their own, so their problems name the trace. */
  g_autofree char *name = builder->file ? g_filename_display_basename(builder->file) : NULL;
  Pairing pairing = {.builder = builder};
  for (size_t share = 0; share < LV_N_HALF_SHARES; share++) {
    pairing.writers[share] = lv_builder_add_writer(builder);
    if (name)
      pairing.writers[share]->place.file = lv_builder_string(builder, name, -1);
  }
  lv_parallel_for(LV_N_HALF_SHARES, pair_share, &pairing);
  g_clear_pointer(&builder->scratch, lv_store_free);
}
