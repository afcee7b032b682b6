#include "analysis/waiting/transfers.h"

#include "model/headway.h"
#include "model/links.h"
#include "model/scratch.h"

#define BATCH 16384

/* Of the times from when a message's sides were ready until a call completed it. */
typedef struct {
  LvTime shortest[LV_N_SIZE_CLASSES];
  LvTime shortest_awaited[LV_N_SIZE_CLASSES]; /* where the call was already waiting for just it */
  uint64_t n_dropped;
} Tally;

typedef struct {
  LvTransfers *transfers;
  const LvHypothesis *hypothesis;
  const LvGraph *graph;
  LvLinks links;
  bool removes_any;
  Tally *tallies; /* by worker */
} Job;

/* Four to each doubling. */
static uint8_t classify_size(int64_t size) {
  if (size < 4)
    return (uint8_t)(MAX(size, LV_UNKNOWN) + 1);
  const int top = 63 - __builtin_clzll((uint64_t)size);
  return (uint8_t)(4 * top + (int)((size >> (top - 2)) & 3));
}

static bool reaches_stop(const Job *job, uint32_t stop) {
  const LvGraph *graph = job->graph;
  return lv_hypothesis_reaches(job->hypothesis, graph->stops[stop].container,
                               graph->spans[stop].begin, graph->spans[stop].end);
}

static bool is_dropped(const Job *job, const LvExchange *exchange, int64_t size) {
  const LvHypothesis *hypothesis = job->hypothesis;
  for (unsigned i = 0; i < hypothesis->n_rules; i++) {
    const LvMessageRule *rule = &hypothesis->rules[i];
    const int64_t number =
        rule->is_about_tag ? lv_series_get(&job->links.series, exchange->link, LV_LINK_TAG) : size;
    if (number >= rule->least && number <= rule->most)
      return reaches_stop(job, exchange->starts_send) ||
             reaches_stop(job, exchange->completes_receive);
  }
  return false;
}

static bool is_removed(const Job *job, const LvExchange *exchange) {
  return job->removes_any && (lv_transfers_removes_stop(job->transfers, job->hypothesis, job->graph,
                                                        exchange->starts_send) ||
                              lv_transfers_removes_stop(job->transfers, job->hypothesis, job->graph,
                                                        exchange->completes_receive));
}

/* Whatever its size, a send that took no time made no round trip. */
static bool is_handshake(const LvGraph *graph, const LvExchange *exchange) {
  if (!graph->is_handshake[exchange - graph->exchanges])
    return false;
  const LvCallKind call = graph->stops[exchange->starts_send].call;
  return call == LV_CALL_SYNCHRONOUS_SEND || call == LV_CALL_SYNCHRONOUS_ISEND ||
         graph->spans[exchange->starts_send].begin < graph->spans[exchange->completes_send].end;
}

static void judge_exchanges(size_t first, size_t end, unsigned worker, void *data) {
  const Job *job = data;
  const LvGraph *graph = job->graph;
  for (size_t i = first; i < end; i++) {
    const LvExchange *exchange = &graph->exchanges[i];
    const int64_t size = lv_series_get(&job->links.series, exchange->link, LV_LINK_SIZE);
    job->transfers->of_exchange[i] =
        (LvTransfer){classify_size(size), is_handshake(graph, exchange)};
    if (is_dropped(job, exchange, size) || is_removed(job, exchange)) {
      job->transfers->is_dropped[i] = true;
      job->tallies[worker].n_dropped++;
    }
  }
}

static void time_stop(const Job *job, uint32_t stop, Tally *tally) {
  const LvGraph *graph = job->graph;
  const LvSpan span = graph->spans[stop];
  LvTime latest = span.begin;
  int awaited_class = -1;
  for (uint32_t i = graph->stops[stop].first_tie; i < graph->stops[stop + 1].first_tie; i++) {
    const LvTie tie = graph->ties[i];
    const LvTransferEnds ends = lv_transfers_find_ends(job->transfers, graph, stop, tie);
    if (ends.remote == LV_NONE)
      continue;
    const uint8_t size_class = job->transfers->of_exchange[tie.index].size_class;
    const LvTime ready = lv_transfer_ends_ready(ends, graph->spans);
    if (tie.role == LV_TIE_COMPLETES_RECEIVE)
      tally->shortest[size_class] = MIN(tally->shortest[size_class], span.end - ready);
    if (ready > latest) {
      latest = ready;
      awaited_class = size_class;
    }
  }
  if (awaited_class >= 0)
    tally->shortest_awaited[awaited_class] =
        MIN(tally->shortest_awaited[awaited_class], span.end - latest);
}

static void time_stops(size_t first, size_t end, unsigned worker, void *data) {
  const Job *job = data;
  for (size_t stop = first; stop < end; stop++)
    time_stop(job, (uint32_t)stop, &job->tallies[worker]);
}

/* Any message gives an upper bound, but only one that was waited for gives the time itself. If that
 * is far above the bound, it was an exception, such as the first on a new connection. */
static void add_up(const Job *job) {
  const unsigned n_workers = lv_parallel_n_workers();
  for (unsigned size_class = 0; size_class < LV_N_SIZE_CLASSES; size_class++) {
    LvTime bound = INT64_MAX;
    LvTime seen = INT64_MAX;
    for (const Tally *tally = job->tallies; tally < job->tallies + n_workers; tally++) {
      bound = MIN(bound, tally->shortest[size_class]);
      seen = MIN(seen, tally->shortest_awaited[size_class]);
    }
    if (seen < INT64_MAX && seen / 2 <= bound)
      job->transfers->flights[size_class] = MAX(MIN(seen, bound), 0);
  }
  for (unsigned worker = 0; worker < n_workers; worker++)
    job->transfers->n_dropped += job->tallies[worker].n_dropped;
}

static bool mark_removed_paths(const LvHypothesis *hypothesis, bool *is_removed) {
  bool has_any = false;
  for (unsigned i = 0; i < hypothesis->n_changes; i++) {
    const LvChange *change = &hypothesis->changes[i];
    if (change->kind != LV_CHANGE_REMOVE || !change->is_a_state)
      continue;
    has_any = true;
    for (LvId path = 0; path < hypothesis->trace->n_paths; path++)
      is_removed[path] |= change->covers[path] != LV_COVER_NEVER;
  }
  return has_any;
}

LvTransfers *lv_transfers_new(const LvHypothesis *hypothesis, const LvGraph *graph,
                              GCancellable *cancellable) {
  LvTransfers *transfers = g_new0(LvTransfers, 1);
  transfers->of_exchange = lv_scratch_new(LvTransfer, graph->n_exchanges);
  transfers->is_dropped = lv_scratch_new(bool, graph->n_exchanges);
  transfers->is_removed = g_new0(bool, graph->trace->n_paths);
  g_autofree Tally *tallies = g_new0(Tally, lv_parallel_n_workers());
  for (Tally *tally = tallies; tally < tallies + lv_parallel_n_workers(); tally++) {
    for (unsigned size_class = 0; size_class < LV_N_SIZE_CLASSES; size_class++)
      tally->shortest[size_class] = tally->shortest_awaited[size_class] = INT64_MAX;
  }
  Job job = {.transfers = transfers,
             .hypothesis = hypothesis,
             .graph = graph,
             .removes_any = mark_removed_paths(hypothesis, transfers->is_removed),
             .tallies = tallies};
  lv_links_init(&job.links, graph->trace, LV_LINK_MESSAGE);
  lv_phase_for_ranges(cancellable, 0.1, graph->n_exchanges, BATCH, judge_exchanges, &job);
  lv_phase_for_ranges(cancellable, 0.1, graph->n_stops, BATCH, time_stops, &job);
  add_up(&job);
  return transfers;
}

void lv_transfers_free(LvTransfers *transfers) {
  lv_scratch_free(transfers->of_exchange);
  lv_scratch_free(transfers->is_dropped);
  g_free(transfers->is_removed);
  g_free(transfers);
}
