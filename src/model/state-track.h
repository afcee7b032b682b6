/* A state track is a series of transitions (time, call path). A transition's path holds until the
 * next one; the last one's is always empty. A transition ends any number of calls and begins at
 * most one. */
#pragma once

#include "pyramid.h"
#include "trace.h"

enum {
  LV_STATE_TIME,
  LV_STATE_CODE,       /* the path and the step that led to it */
  LV_STATE_ATTRIBUTES, /* of the call that begins here, or else of the one that ends */
  LV_STATE_N_COLUMNS,
};

/* The lowest bit says that a call begins. */
typedef enum {
  LV_STEP_POP,
  LV_STEP_PUSH,
  LV_STEP_RESET,
  LV_STEP_SET,
} LvStep;

static inline LvId lv_code_path(int64_t code) {
  return (LvId)(code >> 2);
}

static inline LvStep lv_code_step(int64_t code) {
  return (LvStep)(code & 3);
}

static inline bool lv_code_enters(int64_t code) {
  return (code & 1) != 0;
}

/* How many calls stay open across a transition. */
static inline uint32_t lv_code_floor(const LvPath *paths, int64_t code) {
  return paths[lv_code_path(code)].depth - (uint32_t)(code & 1);
}

/* The time that a path was the whole stack. The empty path has none, and `ticks` is never 0. */
typedef struct __attribute__((packed, aligned(4))) {
  LvId path;
  LvTime ticks;
} LvShare;

/* The calls of one path. */
typedef struct {
  LvId path;
  uint32_t calls;
  LvTime shortest;
  LvTime longest;
} LvTally;

/* A node keeps a list only where it is much shorter than what lies below. */
#define LV_NOT_KEPT UINT32_MAX

/* In a long track, a block may keep running shares in place of its own: those from the start of its
 * segment up to its end. One list then stands for a node of each level below the segment's. The
 * blocks that do so come first in their segment. */
#define LV_SEGMENT_LEVEL 5

static inline uint64_t lv_segment_start(uint64_t block) {
  return block & ~(lv_pyramid_span(LV_SEGMENT_LEVEL) - 1);
}

/* Covers the time from its first block's start to the start of the block after it. */
typedef struct {
  uint32_t first_share;
  uint32_t n_shares;  /* or LV_NOT_KEPT */
  uint32_t n_running; /* or LV_NOT_KEPT, as at least one of the two is */
  uint32_t first_tally;
  uint32_t n_tallies; /* or LV_NOT_KEPT; of the calls that end here, with their whole durations */
  uint32_t floor;     /* the least lv_code_floor of its transitions */
} LvStateNode;

/* What a track's `summary` refers to. */
typedef struct {
  LvRef nodes;
  LvRef shares;
  LvRef tallies;
} LvStateSummary;

/* A cheap view of a track; it owns nothing. */
typedef struct {
  const LvTrace *trace;
  LvSeries series;
  const LvStateNode *nodes;
  const LvShare *shares;
  const LvTally *tallies;
  LvPyramid pyramid;
} LvStateTrack;

typedef struct {
  LvId path;
  uint64_t begin_row;
  uint64_t end_row;
  LvTime begin;
  LvTime end;
} LvCall;

void lv_state_track_init(LvStateTrack *states, const LvTrace *trace, const LvTrack *track);

/* The path after transition `row`. */
static inline LvId lv_state_track_path(const LvStateTrack *states, uint64_t row) {
  return lv_code_path(lv_series_get(&states->series, row, LV_STATE_CODE));
}

/* Finds the transition in force at `time`: the last at or before it. False before the first. */
bool lv_state_track_row_at(const LvStateTrack *states, LvTime time, uint64_t *row);

/* The same for a moment, which may lie between two transitions of equal time. */
bool lv_state_track_row_at_moment(const LvStateTrack *states, LvMoment moment, uint64_t *row);

/* The call that is open after transition `row` at `depth`, which runs from 1 to the depth of that
 * row's path. Logarithmic cost. */
LvCall lv_state_track_call(const LvStateTrack *states, uint64_t row, uint32_t depth);

/* The transitions that begin and end that call. */
uint64_t lv_state_track_call_begin(const LvStateTrack *states, uint64_t row, uint32_t depth);
uint64_t lv_state_track_call_end(const LvStateTrack *states, uint64_t row, uint32_t depth);

typedef void (*LvCallFunc)(const LvCall *call, void *data);

/* Visits every call in the order in which they end. Linear cost. */
void lv_state_track_foreach_call(const LvStateTrack *states, LvCallFunc visit, void *data);
