/* Binds the ends of each message to their stops. */
#include "analysis/waiting/graph-draft.h"
#include "model/headway.h"
#include "model/links.h"

#define BLOCKS_PER_JOB 256

typedef struct {
  LvGraphDraft *draft;
  LvSeries links;
  uint32_t **cursors; /* by worker and container */
  bool may_repeat;    /* the format may record one message twice */
  bool has_surplus;
} Binder;

static bool can_start_send(LvCallKind call) {
  return call != LV_CALL_RECEIVE && call != LV_CALL_IRECV && !lv_call_completes_requests(call);
}

/* Some tracers write a message's start just before its call, at the same time. */
static uint32_t locate_send(LvGraphDraft *draft, LvId sender, LvMoment moment, uint32_t *cursor) {
  const uint32_t stop = lv_draft_locate(draft, sender, moment, cursor);
  if (G_LIKELY(stop != LV_NONE && can_start_send(draft->stops[stop].call)))
    return stop;
  const uint32_t next = *cursor;
  if (next < draft->first_stop[sender + 1] && draft->spans[next].begin == moment.time &&
      can_start_send(draft->stops[next].call))
    return next;
  if (stop == LV_NONE)
    lv_draft_add_anchor(draft, sender, moment);
  return stop;
}

static uint32_t locate_receive(LvGraphDraft *draft, LvId receiver, LvMoment moment,
                               uint32_t *cursor) {
  const uint32_t stop = lv_draft_locate(draft, receiver, moment, cursor);
  if (G_UNLIKELY(stop == LV_NONE))
    lv_draft_add_anchor(draft, receiver, moment);
  return stop;
}

/* Formats that do not tell it give a moment within the starting call. */
static uint32_t find_completion(const LvGraphDraft *draft, uint32_t start, LvMoment done) {
  const LvStop *stop = &draft->stops[start];
  if (!lv_call_is_isend(stop->call) && stop->call != LV_CALL_START && !stop->is_point)
    return start;
  uint32_t cursor = start;
  const uint32_t found = lv_draft_locate(draft, stop->container, done, &cursor);
  if (found == LV_NONE || (stop->is_point && found == start))
    return found;
  return found > start && lv_call_completes_requests(draft->stops[found].call) ? found : LV_NONE;
}

static uint32_t find_posting(const LvGraphDraft *draft, uint32_t end, LvMoment begun) {
  const LvStop *stop = &draft->stops[end];
  if (!lv_call_completes_requests(stop->call))
    return end;
  uint32_t cursor = end;
  const uint32_t found = lv_draft_locate(draft, stop->container, begun, &cursor);
  if (found >= end)
    return LV_NONE;
  const LvCallKind call = draft->stops[found].call;
  return call == LV_CALL_IRECV || call == LV_CALL_START ? found : LV_NONE;
}

static bool sends_one(const LvStop *stop) {
  return lv_call_is_blocking_send(stop->call) || lv_call_is_isend(stop->call);
}

/* The messages that a collective is made of would count its waiting twice, but tell its root. */
static bool is_internal(LvGraphDraft *draft, uint32_t start, uint32_t end) {
  if (G_LIKELY(!lv_call_is_collective(draft->stops[start].call) &&
               !lv_call_is_collective(draft->stops[end].call)))
    return false;
  if (start != end) {
    lv_draft_mark(draft, start, LV_MARK_SENDS);
    lv_draft_mark(draft, end, LV_MARK_RECEIVES);
  }
  return true;
}

static void bind_block(Binder *binder, uint64_t block, uint32_t *cursors) {
  LvGraphDraft *draft = binder->draft;
  LvColumn columns[LV_LINK_SEND_ATTRIBUTES];
  for (unsigned i = 0; i < G_N_ELEMENTS(columns); i++)
    columns[i] = lv_series_column(&binder->links, block, i);
#define GET(column) lv_column_get(&columns[LV_LINK_##column], i)
  for (unsigned i = 0, n_rows = lv_series_block_rows(&binder->links, block); i < n_rows; i++) {
    const LvId sender = (LvId)GET(SENDER);
    const LvId receiver = (LvId)GET(RECEIVER);
    const LvMoment sent = {GET(SEND_TIME), (uint32_t)GET(SEND_BEGUN_TIE)};
    const LvMoment received = {sent.time + GET(FLIGHT), (uint32_t)GET(RECEIVE_DONE_TIE)};
    const LvMoment posted = {received.time - GET(RECEIVE_LENGTH),
                             received.tie + (uint32_t)GET(RECEIVE_BEGUN_TIE)};
    const uint32_t start = locate_send(draft, sender, sent, &cursors[sender]);
    /* A simulator records when the data arrived, which may be before the call that takes them. */
    const uint32_t end = locate_receive(
        draft, receiver, posted.time > received.time ? posted : received, &cursors[receiver]);
    const uint32_t link = (uint32_t)(block << LV_BLOCK_SHIFT) + i;
    if (start == LV_NONE || end == LV_NONE || is_internal(draft, start, end)) {
      draft->exchanges[link].link = LV_NONE;
      __atomic_store_n(&binder->has_surplus, true, __ATOMIC_RELAXED);
      continue;
    }
    const LvMoment done = {sent.time + GET(SEND_LENGTH), sent.tie + (uint32_t)GET(SEND_DONE_TIE)};
    if (binder->may_repeat && sends_one(&draft->stops[start]) &&
        lv_draft_mark(draft, start, LV_MARK_SENDS) & LV_MARK_SENDS)
      __atomic_store_n(&binder->has_surplus, true, __ATOMIC_RELAXED);
    draft->exchanges[link] = (LvExchange){start, find_completion(draft, start, done),
                                          find_posting(draft, end, posted), end, link};
  }
#undef GET
}

static void run_job(size_t first, size_t end, unsigned worker, void *data) {
  Binder *binder = data;
  if (!binder->cursors[worker])
    binder->cursors[worker] = g_new0(uint32_t, binder->draft->trace->n_containers);
  for (uint64_t block = first; block < end; block++)
    bind_block(binder, block, binder->cursors[worker]);
}

/* When it traces its internals, SMPI records each of the program's messages a second time. */
static uint32_t drop_surplus(const Binder *binder) {
  LvGraphDraft *draft = binder->draft;
  lv_autoscratch LvId *receiver_of = lv_scratch_new(LvId, draft->graph->n_stops); /* plus 1 */
  uint32_t n_kept = 0;
  for (uint64_t link = 0; link < binder->links.n_rows; link++) {
    const LvExchange exchange = draft->exchanges[link];
    if (exchange.link == LV_NONE)
      continue;
    if (binder->may_repeat && sends_one(&draft->stops[exchange.starts_send])) {
      const LvId receiver = draft->stops[exchange.completes_receive].container + 1;
      if (receiver_of[exchange.starts_send] == receiver)
        continue;
      receiver_of[exchange.starts_send] = receiver;
    }
    draft->exchanges[n_kept++] = exchange;
  }
  return n_kept;
}

void lv_draft_bind_messages(LvGraphDraft *draft) {
  const LvTrace *trace = draft->trace;
  const char *format = lv_trace_string(trace, trace->info.format);
  g_autofree uint32_t **cursors = g_new0(uint32_t *, lv_parallel_n_workers());
  Binder binder = {draft, lv_series_open(trace->store, trace->info.links[LV_LINK_MESSAGE].series),
                   cursors, g_str_equal(format, "paje") || g_str_equal(format, "pjdump"), false};
  lv_phase_for_ranges(draft->cancellable, 0.08, binder.links.n_blocks, BLOCKS_PER_JOB, run_job,
                      &binder);
  for (unsigned worker = 0; worker < lv_parallel_n_workers(); worker++)
    g_free(cursors[worker]);
  if (g_cancellable_is_cancelled(draft->cancellable))
    return;
  draft->graph->n_exchanges =
      binder.has_surplus ? drop_surplus(&binder) : (uint32_t)binder.links.n_rows;
}
