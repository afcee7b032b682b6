#include "render/stepping.h"

#include "model/counter-track.h"
#include "render/call-links.h"
#include "render/row-details.h"

static bool has_record(const LvTrack *track, const LvSeries *series, uint64_t row) {
  if (track->kind == LV_KIND_STATE)
    return lv_code_enters(lv_series_get(series, row, LV_STATE_CODE));
  return track->kind != LV_KIND_COUNTER ||
         (lv_series_get(series, row, LV_COUNTER_PRESENT) >> track->member & 1) != 0;
}

/* From `row` on, which may lie just outside the track. */
static LvPick find_record(const LvTrace *trace, const LvTrack *track, uint64_t row, int direction) {
  const LvSeries series = lv_track_series(trace, track);
  while (row < series.n_rows && !has_record(track, &series, row))
    row += direction;
  if (row >= series.n_rows)
    return (LvPick){0};
  return track->kind == LV_KIND_STATE ? lv_pick_call(trace, track, row, LV_INNERMOST)
                                      : lv_pick_record(trace, track, row);
}

LvPick lv_pick_near(const LvTrace *trace, const LvTrack *track, LvTime time, uint32_t depth) {
  const LvSeries series = lv_track_series(trace, track);
  const uint64_t after = lv_series_seek(&series, 0, time + 1);
  LvPick pick = {0};
  if (track->kind == LV_KIND_STATE && after > 0)
    pick = lv_pick_call(trace, track, after - 1, depth);
  else if (after > 0)
    pick = find_record(trace, track, after - 1, -1);
  if (pick.kind == LV_PICK_NOTHING)
    pick = find_record(trace, track, after, 1);
  if (pick.kind == LV_PICK_NOTHING)
    pick = find_record(trace, track, after - 1, -1);
  return pick.kind == LV_PICK_NOTHING ? lv_pick_container(track->container) : pick;
}

/* NULL for a row that stands for several, or none. */
static const LvTrack *only_track(const LvLayout *layout, uint32_t row) {
  const LvRow *shown = &layout->rows->rows[row];
  return shown->n_tracks == 1 ? lv_rows_track(layout->rows, layout->trace, shown, 0) : NULL;
}

LvPick lv_pick_in_row(const LvLayout *layout, uint32_t row, LvTime time, double y) {
  const LvTrace *trace = layout->trace;
  const LvTrack *track = only_track(layout, row);
  const LvPick container = lv_pick_container(layout->rows->rows[row].container);
  if (!track)
    return container;
  if (track->kind != LV_KIND_STATE)
    return lv_pick_near(trace, track, time, LV_INNERMOST);
  LvStateTrack states;
  lv_state_track_init(&states, trace, track);
  uint64_t transition = 0;
  if (!lv_state_track_row_at(&states, time, &transition))
    return container;
  const uint32_t depth =
      lv_layout_depth_at(layout, row, y, lv_state_track_path(&states, transition));
  return depth > 0 ? lv_pick_call(trace, track, transition, depth) : container;
}

LvPick lv_pick_at(const LvLayout *layout, double x, double y) {
  const uint32_t row = lv_layout_row_at(layout, y);
  if (row == LV_NONE || x >= layout->plot.x + layout->plot.width)
    return (LvPick){0};
  return x < layout->plot.x ? lv_pick_container(layout->rows->rows[row].container)
                            : lv_pick_in_row(layout, row, lv_layout_time_at(layout, x), y);
}

static uint32_t find_row(const LvLayout *layout, LvPick pick) {
  if (pick.kind == LV_PICK_CALL || pick.kind == LV_PICK_RECORD)
    return lv_rows_find_track(layout->rows, layout->trace, pick.track);
  const double anchor = layout->rows->anchors[pick.container];
  return anchor < 0 ? LV_NONE : (uint32_t)anchor;
}

static uint32_t depth_of(const LvTrace *trace, LvPick call) {
  return trace->paths[lv_pick_get_call(trace, call).path].depth;
}

bool lv_pick_find_lane(const LvLayout *layout, LvPick pick, LvRect *lane) {
  const uint32_t row = find_row(layout, pick);
  if (row == LV_NONE)
    return false;
  *lane = pick.kind == LV_PICK_CALL
              ? lv_layout_lane_rect(layout, row, depth_of(layout->trace, pick))
              : lv_layout_row_rect(layout, row);
  /* The fixed rows cover what has scrolled under them. */
  const double covered =
      layout->plot.y + lv_layout_row_ceiling(layout, row) / layout->scale - lane->y;
  if (covered > 0) {
    lane->y += covered;
    lane->height -= covered;
  }
  return lane->height > 0;
}

LvTime lv_pick_time_in_view(const LvLayout *layout, LvPick pick) {
  LvTime from = 0;
  LvTime to = 0;
  lv_pick_span(layout->trace, pick, &from, &to);
  if (from < layout->view->to && to > layout->view->from) {
    from = MAX(from, layout->view->from);
    to = MIN(to, layout->view->to);
  }
  return from + (to - from) / 2;
}

/* Unlike a click, it does not settle for the container where a track has a gap. A flame chart is
 * entered from the side that `direction` comes from. */
static LvPick enter_row(const LvLayout *layout, uint32_t index, LvTime time, int direction) {
  const LvRow *row = &layout->rows->rows[index];
  const LvTrack *track = only_track(layout, index);
  if (row->kind == LV_ROW_EVENTS) {
    g_autoptr(GArray) tracks = g_array_new(FALSE, FALSE, sizeof(LvId));
    lv_row_list_event_tracks(layout, row, tracks);
    track = tracks->len > 0 ? &layout->trace->tracks[g_array_index(tracks, LvId, 0)] : NULL;
  }
  if (!track)
    return lv_pick_container(row->container);
  if (row->is_flame)
    return lv_pick_near(layout->trace, track, time, direction > 0 ? 1 : LV_INNERMOST);
  const LvPick drawn = lv_pick_in_row(layout, index, time, lv_layout_row_rect(layout, index).y);
  return drawn.kind == LV_PICK_CONTAINER ? lv_pick_near(layout->trace, track, time, LV_INNERMOST)
                                         : drawn;
}

LvPick lv_pick_middle(const LvLayout *layout) {
  if (layout->rows->n_rows == 0)
    return (LvPick){0};
  const uint32_t middle =
      MIN(layout->first_row + (layout->end_row - layout->first_row) / 2, layout->rows->n_rows - 1);
  return enter_row(layout, middle, layout->view->from + (layout->view->to - layout->view->from) / 2,
                   -1);
}

static LvPick step_call(const LvLayout *layout, LvPick pick, int direction) {
  const LvTrace *trace = layout->trace;
  const LvTrack *track = &trace->tracks[pick.track];
  const uint32_t row = find_row(layout, pick);
  const bool draws_all = row == LV_NONE || layout->rows->rows[row].is_flame;
  const uint32_t cut = layout->view->depth;
  for (uint64_t from = pick.row + direction;;) {
    const LvPick next = find_record(trace, track, from, direction);
    if (next.kind == LV_PICK_NOTHING)
      return pick;
    const LvId path = lv_pick_get_call(trace, next).path;
    if (draws_all || layout->palette->shown_path[path] == path)
      return next;
    from = next.row + direction;
    if (cut != LV_ALL_DEPTHS && trace->paths[path].depth > cut) {
      const LvCall drawn = lv_pick_get_call(trace, lv_pick_call(trace, track, next.row, cut));
      from = direction > 0 ? drawn.end_row : drawn.begin_row;
    }
  }
}

LvPick lv_pick_step(const LvLayout *layout, LvPick pick, int direction) {
  const LvTrace *trace = layout->trace;
  if (pick.kind == LV_PICK_CALL)
    return step_call(layout, pick, direction);
  if (pick.kind == LV_PICK_RECORD) {
    const LvPick next =
        find_record(trace, &trace->tracks[pick.track], pick.row + direction, direction);
    return next.kind == LV_PICK_NOTHING ? pick : next;
  }
  if (pick.kind == LV_PICK_LINK) {
    const LvLink link = lv_pick_get_link(trace, pick);
    return pick.container == link.receive.container ? lv_pick_receiver(trace, &link)
                                                    : lv_pick_sender(trace, &link);
  }
  const uint32_t row = find_row(layout, pick);
  return row == LV_NONE ? pick : enter_row(layout, row, lv_pick_time_in_view(layout, pick), -1);
}

/* The caller, or the callee at `time`. Nothing if there is none. */
static LvPick change_lane(const LvTrace *trace, LvPick call, LvTime time, int direction) {
  const LvTrack *track = &trace->tracks[call.track];
  const uint32_t depth = depth_of(trace, call);
  if (direction < 0)
    return lv_pick_call(trace, track, call.row, depth - 1);
  const LvCall own = lv_pick_get_call(trace, call);
  if (own.end_row == own.begin_row + 1)
    return (LvPick){0};
  const LvPick callee = lv_pick_near(trace, track, time, depth + 1);
  return callee.row > own.begin_row && callee.row < own.end_row
             ? callee
             : find_record(trace, track, call.row + 1, 1);
}

LvPick lv_pick_move(const LvLayout *layout, LvPick pick, int direction) {
  const uint32_t row = find_row(layout, pick);
  if (row == LV_NONE)
    return lv_pick_middle(layout);
  const LvTime time = lv_pick_time_in_view(layout, pick);
  if (pick.kind == LV_PICK_CALL && layout->rows->rows[row].is_flame) {
    const LvPick next = change_lane(layout->trace, pick, time, direction);
    if (next.kind != LV_PICK_NOTHING)
      return next;
  }
  /* A row may have nothing of its own to pick, but leads back to the one that it hangs under. */
  for (uint32_t next = row + direction; next < layout->rows->n_rows; next += direction) {
    const LvPick found = enter_row(layout, next, time, direction);
    if (find_row(layout, found) != row)
      return found;
  }
  return pick;
}
