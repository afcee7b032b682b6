/* A graph while it is made, and the steps that make it, in their order. */
#pragma once

#include "analysis/waiting/graph.h"
#include "model/scratch.h"

/* A moment that must lie in a stop. */
typedef struct {
  LvMoment moment;
  LvId container;
} LvAnchor;

enum {
  LV_PART_IS_ROOT = 1,
  LV_PART_SENDS_NOTHING = 2,
  LV_PART_RECEIVES_NOTHING = 4,
  LV_PART_IS_INFERRED = 8,
};

/* What is noted about a stop. */
enum {
  LV_MARK_IS_RECORDED = 1, /* a record tells which meeting it belongs to */
  LV_MARK_SENDS = 2,       /* a link starts in it, be it one of a collective's own */
  LV_MARK_RECEIVES = 4,    /* one of a collective's own links ends in it */
};

/* One thread's share in a meeting. Those of equal sequence and instance belong together. */
typedef struct {
  uint32_t sequence; /* LV_NONE for a part that is left out */
  uint32_t instance;
  uint32_t rank;
  uint32_t first_stop;
  uint32_t last_stop; /* differs only in a nonblocking collective */
  uint8_t kind;       /* an LvMeetingKind */
  uint8_t flags;
} LvPart;

/* Each group has these sequences; those that are inferred follow the last group's. */
typedef enum {
  LV_SEQUENCE_COLLECTIVES,
  LV_SEQUENCE_FORKS,
  LV_SEQUENCE_JOINS,
  LV_SEQUENCE_BARRIERS,
  LV_N_SEQUENCES,
} LvSequence;

typedef struct {
  LvGraph *graph; /* owns the arrays, which are writable through the members below */
  const LvTrace *trace;
  GCancellable *cancellable;
  uint8_t *call_of_path; /* LvCallKind */
  bool *holds_records;   /* for each path of LV_CALL_OTHER_MPI */

  LvAnchor *anchors;
  uint64_t most_anchors;
  uint64_t n_anchors; /* grows atomically */
  LvAnchor *starts;   /* of the threads of teams that no record lists; by container, then time */
  uint64_t n_starts;

  /* Until the ties are made, a stop's `first_tie` is the tie of the moment at which it begins. */
  LvStop *stops;
  LvSpan *spans;
  uint8_t *marks;
  uint32_t *first_stop;
  LvExchange *exchanges;

  LvPart *parts;
  uint64_t n_parts;
  uint32_t n_sequences;
  uint64_t n_meeting_stops; /* those of collective calls and OpenMP barriers */
  bool is_skewed;           /* the collectives show that the clocks disagree */
} LvGraphDraft;

/* graph-stops.c */
void lv_draft_add_anchor(LvGraphDraft *draft, LvId container, LvMoment moment);
/* Replaces the stops by those of the calls and of all anchors so far. */
void lv_draft_find_stops(LvGraphDraft *draft);
/* Whether no later stop resumes this piece of a barrier. */
bool lv_draft_ends_barrier(const LvGraphDraft *draft, uint32_t stop);

/* graph-records.c */
void lv_draft_anchor_teams(LvGraphDraft *draft);
/* These two add an anchor for each moment that lies in no stop; they must then be repeated. */
void lv_draft_bind_records(LvGraphDraft *draft);
/* graph-exchanges.c */
void lv_draft_bind_messages(LvGraphDraft *draft);

/* graph-requests.c */
void lv_draft_infer_requests(LvGraphDraft *draft);
/* graph-handshakes.c */
void lv_draft_find_handshakes(LvGraphDraft *draft);
/* graph-world.c */
void lv_draft_infer_collectives(LvGraphDraft *draft);
/* graph-teams.c */
void lv_draft_anchor_implicit_tasks(LvGraphDraft *draft);
void lv_draft_infer_teams(LvGraphDraft *draft);
/* graph-meetings.c */
void lv_draft_make_meetings(LvGraphDraft *draft);
LvMeetingKind lv_meeting_kind_of_call(LvCallKind call);
/* graph-ties.c */
void lv_draft_make_ties(LvGraphDraft *draft);

/* Splits the stops into a range for each worker, at the borders of containers. */
typedef void (*LvStopRangeFunc)(LvGraphDraft *draft, LvId first, LvId end, void *data);
void lv_draft_for_container_ranges(LvGraphDraft *draft, LvStopRangeFunc func, void *data);

/* The moment after a transition at `time`, from the one after the transition before it. */
static inline LvMoment lv_moment_after(LvMoment before, LvTime time) {
  return (LvMoment){time, time == before.time ? before.tie + 1 : 1};
}

/* Returns the marks that it had. */
static inline uint8_t lv_draft_mark(LvGraphDraft *draft, uint32_t stop, uint8_t mark) {
  return __atomic_fetch_or(&draft->marks[stop], mark, __ATOMIC_RELAXED);
}

static inline bool lv_draft_trusts_times(const LvGraphDraft *draft) {
  return !draft->is_skewed && draft->trace->info.links[LV_LINK_MESSAGE].n_backward == 0;
}

static inline void lv_draft_add_gap(LvGraphDraft *draft, LvGap gap, uint64_t count) {
  __atomic_fetch_add(&draft->graph->gaps[gap], count, __ATOMIC_RELAXED);
}

static inline void lv_draft_doubt(LvGraphDraft *draft, LvGap gap, uint64_t count,
                                  LvMeetingKind kind) {
  lv_draft_add_gap(draft, gap, count);
  __atomic_fetch_or(&draft->graph->meetings_in_doubt, 1U << kind, __ATOMIC_RELAXED);
}

static inline bool lv_draft_begins_by(const LvGraphDraft *draft, uint32_t stop, LvMoment moment) {
  const LvTime begin = draft->spans[stop].begin;
  return begin < moment.time ||
         (begin == moment.time && draft->stops[stop].first_tie <= moment.tie);
}

/* The stop that a moment lies in or at the end of, or LV_NONE. `cursor` is any number, best the
 * one that the last search on this container left: the first stop after the moment. */
static inline uint32_t lv_draft_locate(const LvGraphDraft *draft, LvId container, LvMoment moment,
                                       uint32_t *cursor) {
  /* Narrows [low, high] down to the first stop that begins after the moment. */
  const uint32_t first = draft->first_stop[container];
  uint32_t low = first;
  uint32_t high = draft->first_stop[container + 1];
  uint32_t probe = MAX(*cursor, low);
  for (uint32_t step = 1; probe >= low && probe < high; step *= 2) {
    if (lv_draft_begins_by(draft, probe, moment)) {
      low = probe + 1;
      probe += step;
    } else {
      high = probe;
      probe -= step;
    }
  }
  while (low < high) {
    const uint32_t middle = low + (high - low) / 2;
    if (lv_draft_begins_by(draft, middle, moment))
      low = middle + 1;
    else
      high = middle;
  }
  *cursor = low;
  return low > first && draft->spans[low - 1].end >= moment.time ? low - 1 : LV_NONE;
}
