/* Where a query's matches lie, in a form that paints as fast as the trace itself. A track's part is
 * made on first use, which costs by its records, and is then kept. Any thread may use it. */
#pragma once

#include "analysis/search/query.h"
#include "model/state-track.h"

typedef struct LvSpotlight LvSpotlight;

/* One track's matches. Each list has a word for each block, with a bit for each row. */
typedef struct {
  uint64_t *begins; /* a match begins here; NULL if the track has none */
  uint64_t *inside; /* a matching call is open afterwards; NULL if the path alone tells */
  double share;     /* of the run that the matches take */

  /*< private >*/
  LvStateNode *nodes;
  LvShare *shares;
} LvLitTrack;

#define LV_ANY_DEPTH 0U

LvSpotlight *lv_spotlight_new(LvQuery *query);
void lv_spotlight_free(LvSpotlight *spotlight);

const LvQuery *lv_spotlight_query(const LvSpotlight *spotlight);

/* Only calls down to `depth`, up to LV_MAX_LANES, count as open. */
const LvLitTrack *lv_spotlight_track(LvSpotlight *spotlight, const LvTrack *track, uint32_t depth);

/* Gives `states` shares in which the time `inside` goes to the path's id plus the trace's number of
 * paths. For a track with `inside`. */
void lv_lit_track_apply(const LvLitTrack *lit, LvStateTrack *states);
