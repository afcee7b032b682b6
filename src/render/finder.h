/* A place among the matches of a view's query, over the rows that the view shows. One thread uses
 * it at a time; on a large trace that should be a worker. */
#pragma once

#include "analysis/search/search.h"
#include "render/layout.h"
#include "render/pick.h"
#include "render/rows.h"

/* Read the members directly. */
typedef struct {
  uint64_t count;
  LvPick pick;    /* the match that it is at; at first nothing */
  uint64_t index; /* of that match, from 0 */

  /*< private >*/
  const LvTrace *trace;
  LvSearch *search;
  LvMatchSpot spot;
} LvFinder;

/* NULL if the query cannot be read, or if it is cancelled. */
LvFinder *lv_finder_new(const LvLayout *layout, GCancellable *cancellable, GError **error);
void lv_finder_free(LvFinder *finder);

/* Whether one query has the same matches in both views. */
bool lv_finder_suits(const LvView *a, const LvView *b);

/* These need a count above 0. A step starts from `pick` if that is a match just found or lies in
 * the view's range, and else from the edge of the range. */
void lv_finder_step(LvFinder *finder, const LvView *view, LvPick pick, bool is_backward);
void lv_finder_go_to_longest(LvFinder *finder);

/* Appends the ids of the state and event tracks that a row shows, or holds folded. */
void lv_finder_list_tracks(const LvLayout *layout, const LvRow *row, GArray *tracks);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvFinder, lv_finder_free)
