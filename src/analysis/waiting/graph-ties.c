/* Lists for each stop what it takes part in. Each worker reads all exchanges and meetings, and
 * writes only for its own stops, so there is no contention and the order is always the same. */
#include "analysis/waiting/graph-draft.h"

#include "model/headway.h"

#define EXCHANGES_PER_CHECK 65536

typedef struct {
  LvTie *ties;
  uint32_t *counts;   /* for each stop; later, where its next tie goes */
  uint32_t *of_range; /* by the range's first container: its ties; later, where they begin */
  uint64_t n_receives;
} Tier;

typedef struct {
  uint32_t first;
  uint32_t count;
  uint32_t *places;
  LvTie *ties; /* NULL while counting */
  uint32_t n_ties;
} Range;

G_ALWAYS_INLINE static inline void add(Range *range, uint32_t stop, LvTie tie, bool writes) {
  if (stop - range->first >= range->count)
    return;
  const uint32_t place = range->places[stop]++;
  if (writes)
    range->ties[place] = tie;
  range->n_ties++;
}

G_ALWAYS_INLINE static inline uint32_t visit(const LvGraphDraft *draft, Range range, bool writes) {
  const LvGraph *graph = draft->graph;
  for (uint32_t i = 0, n = graph->n_exchanges; i < n; i++) {
    /* One range reports for all. */
    if (i % EXCHANGES_PER_CHECK == 0 &&
        !lv_phase_advance(draft->cancellable, range.first == 0 ? EXCHANGES_PER_CHECK : 0))
      return 0;
    const LvExchange exchange = graph->exchanges[i];
    add(&range, exchange.starts_send, (LvTie){i, LV_TIE_STARTS_SEND, 0}, writes);
    add(&range, exchange.completes_send, (LvTie){i, LV_TIE_COMPLETES_SEND, 0}, writes);
    add(&range, exchange.posts_receive, (LvTie){i, LV_TIE_POSTS_RECEIVE, 0}, writes);
    add(&range, exchange.completes_receive, (LvTie){i, LV_TIE_COMPLETES_RECEIVE, 0}, writes);
  }
  for (uint32_t i = 0; i < graph->n_meetings; i++) {
    const LvMeeting meeting = graph->meetings[i];
    for (uint32_t place = 0; place < meeting.n_members; place++)
      add(&range, graph->members[meeting.first_member + place].stop,
          (LvTie){i, LV_TIE_MEETS, place}, writes);
  }
  return range.n_ties;
}

static Range range_of(const LvGraphDraft *draft, const Tier *tier, LvId first, LvId end) {
  return (Range){draft->first_stop[first], draft->first_stop[end] - draft->first_stop[first],
                 tier->counts, tier->ties, 0};
}

static void count_ties(LvGraphDraft *draft, LvId first, LvId end, void *data) {
  const Tier *tier = data;
  tier->of_range[first + 1] = visit(draft, range_of(draft, tier, first, end), false);
}

static void write_ties(LvGraphDraft *draft, LvId first, LvId end, void *data) {
  Tier *tier = data;
  uint32_t place = tier->of_range[first];
  uint64_t n_receives = 0;
  for (uint32_t stop = draft->first_stop[first]; stop < draft->first_stop[end]; stop++) {
    const uint32_t count = tier->counts[stop];
    const LvCallKind call = draft->stops[stop].call;
    draft->stops[stop].first_tie = tier->counts[stop] = place;
    place += count;
    n_receives += lv_call_is_blocking_receive(call) || call == LV_CALL_IRECV;
  }
  visit(draft, range_of(draft, tier, first, end), true);
  __atomic_fetch_add(&tier->n_receives, n_receives, __ATOMIC_RELAXED);
}

static bool has_unmatched(const LvTrace *trace) {
  for (uint32_t i = 0; i < trace->n_problems; i++) {
    const char *kind = lv_trace_string(trace, trace->problems[i].kind);
    if (g_str_has_prefix(kind, "unmatched_link") || g_str_equal(kind, "incomplete_receives"))
      return true;
  }
  return false;
}

/* A receive from MPI_PROC_NULL has no message either, so a few empty ones prove nothing. */
static void count_empty_receives(LvGraphDraft *draft, uint64_t n_receives) {
  const uint64_t n_empty = n_receives - MIN(n_receives, draft->graph->n_exchanges);
  if (has_unmatched(draft->trace) || n_empty > 3 * (uint64_t)draft->graph->n_exchanges)
    lv_draft_add_gap(draft, LV_GAP_RECEIVES, n_empty);
}

void lv_draft_make_ties(LvGraphDraft *draft) {
  const uint32_t n_containers = draft->trace->n_containers;
  lv_autoscratch uint32_t *counts = lv_scratch_new(uint32_t, draft->graph->n_stops);
  g_autofree uint32_t *of_range = g_new0(uint32_t, n_containers + 1);
  Tier tier = {.counts = counts, .of_range = of_range};
  lv_phase_begin(draft->cancellable, 0.08, 2 * (uint64_t)draft->graph->n_exchanges);
  lv_draft_for_container_ranges(draft, count_ties, &tier);
  if (g_cancellable_is_cancelled(draft->cancellable))
    return;
  for (LvId id = 0; id < n_containers; id++)
    of_range[id + 1] += of_range[id];
  draft->graph->ties = tier.ties = lv_scratch_new(LvTie, of_range[n_containers]);
  draft->stops[draft->graph->n_stops].first_tie = of_range[n_containers];
  lv_draft_for_container_ranges(draft, write_ties, &tier);
  count_empty_receives(draft, tier.n_receives);
}
