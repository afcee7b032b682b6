/* Finds a query's matches in one track of states or events. A summary stands in for its records
 * wherever all or none of them match. */
#pragma once

#include "analysis/search/query.h"
#include "model/state-track.h"

/* Scratch space for one thread. */
typedef struct LvMatcher LvMatcher;

typedef struct {
  uint64_t count;
  LvTime longest;
} LvMatchTotal;

/* `query` is borrowed. */
LvMatcher *lv_matcher_new(const LvQuery *query);
void lv_matcher_free(LvMatcher *matcher);

/* Of all matches in the track. */
LvMatchTotal lv_matcher_total(LvMatcher *matcher, const LvTrack *track);

/* The matches of `least` ticks or more that begin in the rows `first` to `end` - 1. */
uint64_t lv_matcher_count(LvMatcher *matcher, const LvTrack *track, uint64_t first, uint64_t end,
                          LvTime least);

/* Each list starts zeroed, and has a word for each block, with a bit for each row. */
typedef struct {
  uint64_t *begins; /* a match begins here */
  uint64_t *inside; /* a matching call down to `depth` is open afterwards; may be NULL */
  uint32_t depth;
  double ticks; /* gets the matches' durations added */
} LvMatchMarks;

/* Returns the number of matches. */
uint64_t lv_matcher_mark(LvMatcher *matcher, const LvTrack *track, LvMatchMarks *marks);

/* Hands over each matching call or burst, with its times clipped to the query's range, in the order
 * in which they end. */
void lv_matcher_visit(LvMatcher *matcher, const LvTrack *track, LvCallFunc visit, void *data);

/* Whether a matching call down to `depth` is open at `time`. */
bool lv_matcher_is_inside(LvMatcher *matcher, const LvTrack *track, LvTime time, uint32_t depth);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvMatcher, lv_matcher_free)
