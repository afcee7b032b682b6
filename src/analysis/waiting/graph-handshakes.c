/* Tells the sends that may have waited for their receives from those that were sent eagerly. */
#include "analysis/waiting/graph-draft.h"
#include "model/links.h"
#include "model/parallel.h"

#define EXCHANGES_PER_JOB 16384

enum {
  EAGER,
  HANDSHAKE,
  BY_SIZE, /* the receive was there in time, so only the size can tell */
};

typedef struct {
  const LvGraphDraft *draft;
  LvSeries links;
  uint8_t *verdicts;
  int64_t *largest_eager; /* by job */
  int64_t eager_limit;
} Judge;

typedef struct {
  uint64_t block;
  LvColumn sizes;
} SizeCursor;

static int64_t size_of(const Judge *judge, SizeCursor *cursor, uint32_t link) {
  if (link >> LV_BLOCK_SHIFT != cursor->block) {
    cursor->block = link >> LV_BLOCK_SHIFT;
    cursor->sizes = lv_series_column(&judge->links, cursor->block, LV_LINK_SIZE);
  }
  return lv_column_get(&cursor->sizes, link & (LV_BLOCK_ROWS - 1));
}

static void judge_by_times(size_t job, unsigned worker, void *data) {
  const Judge *judge = data;
  const LvGraph *graph = judge->draft->graph;
  SizeCursor cursor = {.block = UINT64_MAX};
  int64_t largest = LV_UNKNOWN;
  const size_t end = MIN((job + 1) * EXCHANGES_PER_JOB, graph->n_exchanges);
  for (size_t i = job * EXCHANGES_PER_JOB; i < end; i++) {
    const LvExchange *exchange = &graph->exchanges[i];
    if (exchange->completes_send == LV_NONE || exchange->posts_receive == LV_NONE)
      continue;
    const LvCallKind call = graph->stops[exchange->starts_send].call;
    const LvSpan send = graph->spans[exchange->completes_send];
    const LvTime posted = graph->spans[exchange->posts_receive].begin;
    const bool is_buffered = call == LV_CALL_BUFFERED_SEND || call == LV_CALL_BUFFERED_ISEND;
    const bool is_synchronous =
        call == LV_CALL_SYNCHRONOUS_SEND || call == LV_CALL_SYNCHRONOUS_ISEND;
    if (is_synchronous ? posted <= send.end : posted > send.begin && posted < send.end)
      judge->verdicts[i] = HANDSHAKE;
    else if (is_buffered || is_synchronous || call == LV_CALL_NONE)
      judge->verdicts[i] = EAGER;
    else if (posted < send.end)
      judge->verdicts[i] = BY_SIZE;
    else if (posted > send.end)
      largest = MAX(largest, size_of(judge, &cursor, exchange->link));
  }
  judge->largest_eager[job] = largest;
}

static void judge_by_sizes(size_t job, unsigned worker, void *data) {
  const Judge *judge = data;
  const LvGraph *graph = judge->draft->graph;
  SizeCursor cursor = {.block = UINT64_MAX};
  const size_t end = MIN((job + 1) * EXCHANGES_PER_JOB, graph->n_exchanges);
  for (size_t i = job * EXCHANGES_PER_JOB; i < end; i++) {
    if (judge->verdicts[i] != BY_SIZE)
      continue;
    const int64_t size = size_of(judge, &cursor, graph->exchanges[i].link);
    judge->verdicts[i] = size != LV_UNKNOWN && size <= judge->eager_limit ? EAGER : HANDSHAKE;
  }
}

/* A send that completed before its receive was posted shows that its size, and any smaller one, is
 * sent eagerly, if the clocks can be trusted. */
void lv_draft_find_handshakes(LvGraphDraft *draft) {
  const LvLinkSet *set = &draft->trace->info.links[LV_LINK_MESSAGE];
  const size_t n_jobs = ((size_t)draft->graph->n_exchanges + EXCHANGES_PER_JOB - 1) / EXCHANGES_PER_JOB;
  g_autofree int64_t *largest_eager = g_new(int64_t, n_jobs);
  Judge judge = {draft, lv_series_open(draft->trace->store, set->series),
                 lv_scratch_new(uint8_t, draft->graph->n_exchanges), largest_eager, LV_UNKNOWN};
  lv_parallel_for(n_jobs, judge_by_times, &judge);
  for (size_t job = 0; job < n_jobs && lv_draft_trusts_times(draft); job++)
    judge.eager_limit = MAX(judge.eager_limit, largest_eager[job]);
  lv_parallel_for(n_jobs, judge_by_sizes, &judge);
  draft->graph->is_handshake = (const bool *)judge.verdicts;
}
