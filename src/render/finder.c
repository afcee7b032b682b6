#include "render/finder.h"

#include "render/layout-private.h"

static void list_events(const LvLayout *layout, LvId id, GArray *tracks) {
  const LvContainer *container = &layout->trace->containers[id];
  if (lv_view_has_mark(layout->view, id, LV_MARK_HIDDEN))
    return;
  for (LvId track = container->first_track; track < container->first_track + container->n_tracks;
       track++)
    if (lv_view_shows_events(layout->view, &layout->trace->tracks[track]))
      g_array_append_val(tracks, track);
}

void lv_finder_list_tracks(const LvLayout *layout, const LvRow *row, GArray *tracks) {
  const LvTrace *trace = layout->trace;
  for (uint32_t i = 0; i < row->n_tracks; i++)
    if (lv_rows_track(layout->rows, trace, row, i)->kind == LV_KIND_STATE)
      g_array_append_val(tracks, layout->rows->tracks[row->first_track + i]);
  if (trace->info.n_events == 0 ||
      (row > layout->rows->rows && row[-1].container == row->container))
    return;
  const LvContainer *container = &trace->containers[row->container];
  for (uint32_t i = 0; i <= (row->is_folded ? container->n_descendants : 0); i++)
    list_events(layout, trace->preorder[container->position + i], tracks);
}

/* Several rows may show one track. */
static GArray *list_distinct_tracks(const LvLayout *layout) {
  GArray *tracks = g_array_new(FALSE, FALSE, sizeof(LvId));
  for (uint32_t i = 0; i < layout->rows->n_rows; i++)
    lv_finder_list_tracks(layout, &layout->rows->rows[i], tracks);
  g_autofree bool *is_listed = g_new0(bool, layout->trace->n_tracks + 1);
  guint n_kept = 0;
  for (guint i = 0; i < tracks->len; i++) {
    const LvId track = g_array_index(tracks, LvId, i);
    if (!is_listed[track])
      g_array_index(tracks, LvId, n_kept++) = track;
    is_listed[track] = true;
  }
  return g_array_set_size(tracks, n_kept);
}

LvFinder *lv_finder_new(const LvLayout *layout, GCancellable *cancellable, GError **error) {
  g_autoptr(LvQuery) query =
      lv_query_new(lv_timeline_trace(layout->timeline), layout->view->query, error);
  if (!query)
    return NULL;
  g_autoptr(GArray) tracks = list_distinct_tracks(layout);
  LvSearch *search = lv_search_new(query, (const LvId *)tracks->data, tracks->len, cancellable);
  if (!search)
    return NULL;
  const LvFinder finder = {
      .count = lv_search_count(search), .trace = layout->trace, .search = search};
  return g_memdup2(&finder, sizeof finder);
}

void lv_finder_free(LvFinder *finder) {
  if (!finder)
    return;
  lv_search_free(finder->search);
  g_free(finder);
}

bool lv_finder_suits(const LvView *a, const LvView *b) {
  return lv_view_same_rows(a, b);
}

/* The call that begins there. A burst may instead begin where a call ends: then that one. */
static LvPick pick_transition(const LvTrace *trace, const LvTrack *track, uint64_t row) {
  const LvSeries series = lv_track_series(trace, track);
  while (row > 0 && !lv_code_enters(lv_series_get(&series, row, LV_STATE_CODE))) {
    const LvPick ended = lv_pick_call(trace, track, --row, LV_INNERMOST);
    if (ended.kind != LV_PICK_NOTHING)
      return ended;
  }
  return lv_pick_call(trace, track, row, LV_INNERMOST);
}

static void move_to(LvFinder *finder, LvMatchSpot spot, uint64_t index) {
  const LvTrack *track = &finder->trace->tracks[spot.track];
  finder->pick = track->kind == LV_KIND_STATE ? pick_transition(finder->trace, track, spot.row)
                                              : lv_pick_record(finder->trace, track, spot.row);
  finder->spot = spot;
  finder->index = index;
}

void lv_finder_step(LvFinder *finder, const LvView *view, LvPick pick, bool is_backward) {
  const bool is_at_match = pick.kind != LV_PICK_NOTHING && lv_pick_equal(pick, finder->pick);
  LvMatchSpot spot = {.time = is_backward ? view->to + 1 : view->from};
  if (is_at_match) {
    spot = finder->spot;
    spot.row += !is_backward;
  } else if (pick.kind == LV_PICK_CALL || pick.kind == LV_PICK_RECORD) {
    LvTime from = 0;
    LvTime to = 0;
    lv_pick_span(finder->trace, pick, &from, &to);
    if (from <= view->to && to >= view->from)
      spot = (LvMatchSpot){from, pick.track, pick.row + !is_backward};
  }
  spot =
      is_backward ? lv_search_previous(finder->search, spot) : lv_search_next(finder->search, spot);
  move_to(finder, spot,
          is_at_match ? (finder->index + (is_backward ? finder->count - 1 : 1)) % finder->count
                      : lv_search_rank(finder->search, spot));
}

void lv_finder_go_to_longest(LvFinder *finder) {
  const LvMatchSpot spot = lv_search_longest(finder->search);
  move_to(finder, spot, lv_search_rank(finder->search, spot));
}
