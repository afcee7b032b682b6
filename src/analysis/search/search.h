/* A query's matches over some tracks, in order of their beginning, then of track, then of row. It
 * keeps a count for each track, never a list. All calls work on all cores, from any thread. */
#pragma once

#include <gio/gio.h>

#include "analysis/search/query.h"

/* A call's beginning or an event. With track and row 0, the spot before all others at `time`. */
typedef struct {
  LvTime time;
  LvId track;
  uint64_t row;
} LvMatchSpot;

typedef struct LvSearch LvSearch;

/* Counts the matches in `tracks`, of states or events. NULL if it is cancelled. */
LvSearch *lv_search_new(LvQuery *query, const LvId *tracks, size_t n_tracks,
                        GCancellable *cancellable);
void lv_search_free(LvSearch *search);

uint64_t lv_search_count(const LvSearch *search);

/* The number of matches before `spot`. */
uint64_t lv_search_rank(const LvSearch *search, LvMatchSpot spot);

/* These need a count above 0. The first match from `spot` on, and the last before it; both wrap
 * around. */
LvMatchSpot lv_search_next(const LvSearch *search, LvMatchSpot spot);
LvMatchSpot lv_search_previous(const LvSearch *search, LvMatchSpot spot);

/* The first of the longest. */
LvMatchSpot lv_search_longest(const LvSearch *search);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvSearch, lv_search_free)
