#include "builder-private.h"

#include "parallel.h"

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
  uint32_t head; /* while it is being merged */
  const LvSeries *list;
  uint64_t row;
  uint64_t end;
} Run;

/* A run's next row, unpacked. Most columns are constant, and are read once for a block. */
typedef struct {
  uint64_t varying;
  int64_t row[N_COLUMNS];
} Head;

typedef struct {
  LvScratchList heads;  /* of Head */
  LvScratchList unused; /* of their indices */
} Heads;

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

void lv_writer_defer_link_half(LvWriter *writer, const LvLinkHalf *half) {
  LvDeferredHalves *deferred = &writer->deferred;
  lv_writer_note_link_container(writer, half->end.container);
  if (half->is_send)
    lv_writer_note_link_label(writer, half->owner, half->value);
  if (G_UNLIKELY(!deferred->slab.store))
    deferred->slab = lv_slab_new(scratch_store(writer->builder));
  const uint64_t share = (lv_link_key_hash(&half->key) >> 32) * LV_N_HALF_SHARES >> 32;
  LvHalfList *list = &deferred->lists[share][half->is_send];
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

static void enter_block(const Run *run, Head *head) {
  lv_series_get_row(run->list, run->row, N_COLUMNS, head->row);
  head->varying = lv_series_varying_columns(run->list, run->row >> LV_BLOCK_SHIFT);
}

static void give_head(Heads *heads, Run *run) {
  if (heads->unused.n_items > 0) {
    run->head = ((uint32_t *)heads->unused.items)[--heads->unused.n_items];
  } else {
    run->head = (uint32_t)heads->heads.n_items;
    lv_scratch_list_extend(&heads->heads, sizeof(Head), 1);
  }
  enter_block(run, (Head *)heads->heads.items + run->head);
}

/* False at the run's end. */
static inline bool advance(Run *run, Head *head) {
  if (++run->row == run->end)
    return false;
  if (run->row % LV_BLOCK_ROWS == 0)
    enter_block(run, head);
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
      Run found = {.list = &lists[i],
                   .row = *start,
                   .end = run + 1 < list->run_starts.n_items ? start[1] : list->n_rows};
      look_ahead(&found);
      *lv_scratch_list_add(&runs, Run, 1) = found;
    }
  }
  if (runs.items)
    qsort(runs.items, runs.n_items, sizeof(Run), compare_runs);
  return runs;
}

static inline void sift_up(Run *heap, size_t hole, Run run) {
  for (; hole > 0 && comes_first(&run, &heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
    heap[hole] = heap[(hole - 1) / 2];
  heap[hole] = run;
}

/* Puts `run` in the place of the top one. It nearly always belongs near the bottom. */
static void replace_top(Run *heap, size_t n_active, Run run) {
  size_t hole = 0;
  for (size_t child = 1; child < n_active; hole = child, child = 2 * hole + 1) {
    child += child + 1 < n_active && comes_first(&heap[child + 1], &heap[child]);
    heap[hole] = heap[child];
  }
  sift_up(heap, hole, run);
}

/* The heap is the front of the sorted runs. A run joins it only when its time has come, so that
 * many short ones cost little. */
static void pair_share(size_t share, unsigned worker, void *data) {
  const Pairing *pairing = data;
  g_autofree LvSeries *lists = g_new(LvSeries, 2 * (size_t)pairing->builder->writers->len);
  g_auto(LvScratchList) sorted = list_runs(pairing->builder, share, lists);
  Run *runs = sorted.items;
  Heads heads = {0};
  for (size_t n_active = 0, n_joined = 0; n_active > 0 || n_joined < sorted.n_items;) {
    if (n_joined < sorted.n_items && (n_active == 0 || comes_first(&runs[n_joined], &runs[0]))) {
      give_head(&heads, &runs[n_joined]);
      sift_up(runs, n_active++, runs[n_joined++]);
      continue;
    }
    Run run = runs[0];
    Head *head = (Head *)heads.heads.items + run.head;
    const LvLinkHalf half = half_of(head->row, (run.list - lists) % 2 == 1);
    /* Before the half is used, which would stall on the stores that have just made it. */
    if (!advance(&run, head)) {
      *lv_scratch_list_add(&heads.unused, uint32_t, 1) = run.head;
      run = runs[--n_active];
    }
    replace_top(runs, n_active, run);
    lv_writer_link_half(pairing->writers[share], &half);
  }
  lv_scratch_list_clear(&heads.heads);
  lv_scratch_list_clear(&heads.unused);
}

void lv_builder_pair_deferred_halves(LvBuilder *builder) {
  if (!builder->scratch)
    return;
  /* Halves keep no place of their own, so their problems name the trace. */
  g_autofree char *name = g_path_get_basename(lv_builder_text(builder, builder->info.path));
  Pairing pairing = {.builder = builder};
  for (size_t share = 0; share < LV_N_HALF_SHARES; share++) {
    pairing.writers[share] = lv_builder_add_writer(builder);
    if (builder->info.path)
      pairing.writers[share]->place.file = lv_builder_string(builder, name, -1);
  }
  lv_parallel_for(LV_N_HALF_SHARES, pair_share, &pairing);
  g_clear_pointer(&builder->scratch, lv_store_free);
}
