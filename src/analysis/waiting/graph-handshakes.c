/* Tells the sends that may have waited for their receives from those that were sent eagerly. */
#include "analysis/waiting/graph-draft.h"
#include "model/headway.h"
#include "model/links.h"

#define EXCHANGES_PER_JOB 16384

enum {
  EAGER,
  HANDSHAKE,
  BY_SIZE, /* the receive was there in time, so only the size can tell */
};

typedef struct {
  int64_t eager_limit; /* the largest size that was sent before its receive was posted */
  bool has_eager;
  bool has_blocked; /* a call that did nothing but complete one send spanned the posting */
} Evidence;

typedef struct {
  const LvGraphDraft *draft;
  LvSeries links;
  uint8_t *verdicts;
  Evidence *of_job;
  Evidence total;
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

static void note_eager(Evidence *evidence, int64_t size) {
  evidence->eager_limit = MAX(evidence->eager_limit, size);
  evidence->has_eager = true;
}

static bool is_eager(const Evidence *evidence, int64_t size) {
  return size == LV_UNKNOWN ? evidence->has_eager && !evidence->has_blocked
                            : size <= evidence->eager_limit;
}

static void judge_by_times(size_t job, unsigned worker, void *data) {
  const Judge *judge = data;
  const LvGraph *graph = judge->draft->graph;
  SizeCursor cursor = {.block = UINT64_MAX};
  Evidence evidence = {.eager_limit = LV_UNKNOWN};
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
    const bool spans_posting = posted > send.begin && lv_send_lasts_until(graph, send, posted);
    evidence.has_blocked |=
        spans_posting &&
        (call == LV_CALL_SEND || graph->stops[exchange->completes_send].call == LV_CALL_WAIT);
    if (spans_posting || (is_synchronous && posted <= send.end))
      judge->verdicts[i] = HANDSHAKE;
    else if (is_buffered || is_synchronous || call == LV_CALL_NONE)
      judge->verdicts[i] = EAGER;
    else if (posted < send.end)
      judge->verdicts[i] = BY_SIZE;
    else if (posted > send.end)
      note_eager(&evidence, size_of(judge, &cursor, exchange->link));
  }
  judge->of_job[job] = evidence;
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
    judge->verdicts[i] = is_eager(&judge->total, size) ? EAGER : HANDSHAKE;
  }
}

/* A send that completed before its receive was posted shows that its size, and any smaller one, is
 * sent eagerly, if the clocks can be trusted. */
void lv_draft_find_handshakes(LvGraphDraft *draft) {
  const LvLinkSet *set = &draft->trace->info.links[LV_LINK_MESSAGE];
  const size_t n_jobs =
      ((size_t)draft->graph->n_exchanges + EXCHANGES_PER_JOB - 1) / EXCHANGES_PER_JOB;
  g_autofree Evidence *of_job = g_new0(Evidence, n_jobs);
  Judge judge = {draft,
                 lv_series_open(draft->trace->store, set->series),
                 lv_scratch_new(uint8_t, draft->graph->n_exchanges),
                 of_job,
                 {.eager_limit = LV_UNKNOWN}};
  lv_phase_for(draft->cancellable, 0.02, n_jobs, judge_by_times, &judge);
  for (size_t job = 0; job < n_jobs && lv_draft_trusts_times(draft); job++) {
    if (of_job[job].has_eager)
      note_eager(&judge.total, of_job[job].eager_limit);
    judge.total.has_blocked |= of_job[job].has_blocked;
  }
  lv_phase_for(draft->cancellable, 0.01, n_jobs, judge_by_sizes, &judge);
  draft->graph->is_handshake = (const bool *)judge.verdicts;
}
