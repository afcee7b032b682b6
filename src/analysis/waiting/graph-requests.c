/* Where a trace does not tell which call posted a receive or completed a send, the order of the
 * calls often does. Requests are taken first in, first out, but only where no other choice could
 * matter: all that are open complete at once, or all were made in one burst of calls. */
#include "analysis/waiting/graph-draft.h"

/* Before the walk, a stop's note counts the receives without a posting that it completes. After
 * it, that of a send is its completion, that of a wait its first posting, and that of a posting
 * the next. */
#define IS_KNOWN 0x80000000U /* it has a request whose other end is recorded */

/* Open requests, linked through their notes. */
typedef struct {
  uint32_t first;
  uint32_t last;
  uint32_t length;
  bool is_one_burst;
} Queue;

typedef struct {
  const LvStop *stops;
  uint32_t *notes;
  uint32_t end;
  Queue sends;
  Queue receives;
  uint32_t burst;      /* only requests were made from this stop on */
  uint32_t spare_wait; /* see has_spare_wait */
} Walk;

static void push(Walk *walk, Queue *queue, uint32_t stop) {
  if (queue->length == 0)
    *queue = (Queue){.first = stop, .is_one_burst = true};
  else
    walk->notes[queue->last] = stop;
  queue->is_one_burst &= queue->length == 0 || queue->last >= walk->burst;
  queue->last = stop;
  queue->length++;
}

static uint32_t pop(Walk *walk, Queue *queue) {
  const uint32_t stop = queue->first;
  queue->first = walk->notes[stop];
  queue->length--;
  return stop;
}

static uint32_t take_postings(Walk *walk, uint32_t count) {
  Queue *queue = &walk->receives;
  const bool is_clear = count == queue->length || (count < queue->length && queue->is_one_burst);
  const uint32_t first = queue->first;
  for (uint32_t i = MIN(count, queue->length); i > 0; i--)
    pop(walk, queue);
  return count > 0 && is_clear ? first : LV_NONE;
}

static void complete_sends(Walk *walk, uint32_t count, uint32_t completion) {
  for (uint32_t i = MIN(count, walk->sends.length); i > 0; i--)
    walk->notes[pop(walk, &walk->sends)] = completion;
}

/* Whether a wait that receives nothing follows before the next send: that one is for the sends. */
static bool has_spare_wait(Walk *walk, uint32_t stop) {
  uint32_t next = MAX(walk->spare_wait, stop + 1);
  while (next < walk->end && !lv_call_is_isend(walk->stops[next].call) &&
         !(lv_call_completes_requests(walk->stops[next].call) && walk->notes[next] == 0))
    next++;
  walk->spare_wait = next;
  return next < walk->end && !lv_call_is_isend(walk->stops[next].call);
}

static void pass_wait(Walk *walk, uint32_t stop) {
  const LvCallKind call = walk->stops[stop].call;
  const bool is_spare = walk->notes[stop] == 0;
  const Queue *sends = &walk->sends;
  walk->notes[stop] = take_postings(walk, walk->notes[stop] & ~IS_KNOWN);
  if (sends->length == 0)
    return;
  if (call == LV_CALL_WAIT_ALL && (is_spare || !has_spare_wait(walk, stop)))
    complete_sends(walk, sends->length, stop);
  else if (call == LV_CALL_WAIT && is_spare)
    complete_sends(walk, 1, sends->length == 1 || sends->is_one_burst ? stop : LV_NONE);
  else if (call == LV_CALL_WAIT_SOME || call == LV_CALL_TEST)
    complete_sends(walk, sends->length, LV_NONE);
}

static void walk_container(const LvGraphDraft *draft, LvId container, uint32_t *notes) {
  Walk walk = {.stops = draft->stops, .notes = notes, .end = draft->first_stop[container + 1]};
  for (uint32_t stop = draft->first_stop[container]; stop < walk.end; stop++) {
    const LvCallKind call = walk.stops[stop].call;
    /* A nonblocking collective takes a wait that receives nothing, as a send does. */
    if (call == LV_CALL_IRECV || lv_call_is_isend(call) || call == LV_CALL_NONBLOCKING_COLLECTIVE) {
      if (notes[stop] != IS_KNOWN)
        push(&walk, call == LV_CALL_IRECV ? &walk.receives : &walk.sends, stop);
      else
        notes[stop] = LV_NONE;
      continue;
    }
    walk.burst = stop + 1;
    if (lv_call_completes_requests(call))
      pass_wait(&walk, stop);
    else
      notes[stop] = LV_NONE;
  }
  complete_sends(&walk, walk.sends.length, LV_NONE);
}

static void take_notes(const LvGraphDraft *draft, uint32_t first, uint32_t count, uint32_t *notes) {
  for (uint32_t i = 0; i < draft->graph->n_exchanges; i++) {
    const LvExchange *exchange = &draft->exchanges[i];
    if (exchange->completes_receive - first < count) {
      if (exchange->posts_receive == LV_NONE) {
        notes[exchange->completes_receive]++;
      } else {
        notes[exchange->completes_receive] |= IS_KNOWN;
        notes[exchange->posts_receive] |= IS_KNOWN;
      }
    }
    if (exchange->starts_send - first < count && exchange->completes_send != LV_NONE) {
      notes[exchange->starts_send] |= IS_KNOWN;
      notes[exchange->completes_send] |= IS_KNOWN;
    }
  }
}

static void infer_range(LvGraphDraft *draft, LvId first_container, LvId end, void *data) {
  uint32_t *notes = data;
  const uint32_t first = draft->first_stop[first_container];
  const uint32_t count = draft->first_stop[end] - first;
  take_notes(draft, first, count, notes);
  for (LvId container = first_container; container < end; container++)
    walk_container(draft, container, notes);

  uint32_t n_inferred = 0;
  for (uint32_t i = 0; i < draft->graph->n_exchanges; i++) {
    LvExchange *exchange = &draft->exchanges[i];
    if (exchange->starts_send - first < count && exchange->completes_send == LV_NONE) {
      exchange->completes_send = notes[exchange->starts_send];
      n_inferred += exchange->completes_send != LV_NONE;
    }
    const uint32_t wait = exchange->completes_receive;
    if (wait - first < count && exchange->posts_receive == LV_NONE && notes[wait] != LV_NONE) {
      exchange->posts_receive = notes[wait];
      notes[wait] = notes[notes[wait]];
      n_inferred++;
    }
  }
  __atomic_fetch_add(&draft->graph->n_inferred_requests, n_inferred, __ATOMIC_RELAXED);
}

static uint32_t count_incomplete(const LvGraphDraft *draft) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < draft->graph->n_exchanges; i++)
    count += draft->exchanges[i].completes_send == LV_NONE ||
             draft->exchanges[i].posts_receive == LV_NONE;
  return count;
}

void lv_draft_infer_requests(LvGraphDraft *draft) {
  if (count_incomplete(draft) == 0)
    return;
  lv_autoscratch uint32_t *notes = lv_scratch_new(uint32_t, draft->graph->n_stops);
  lv_draft_for_container_ranges(draft, infer_range, notes);
  lv_draft_add_gap(draft, LV_GAP_POSTS, count_incomplete(draft));
}
