#include "render/pick.h"

#include "model/links.h"
#include "model/records.h"

LvPick lv_pick_call(const LvTrace *trace, const LvTrack *track, uint64_t row, uint32_t depth) {
  LvStateTrack states;
  lv_state_track_init(&states, trace, track);
  depth = MIN(depth, trace->paths[lv_state_track_path(&states, row)].depth);
  if (depth == 0)
    return (LvPick){0};
  return (LvPick){.kind = LV_PICK_CALL,
                  .container = track->container,
                  .track = (LvId)(track - trace->tracks),
                  .row = lv_state_track_call_begin(&states, row, depth)};
}

LvPick lv_pick_record(const LvTrace *trace, const LvTrack *track, uint64_t row) {
  return (LvPick){.kind = LV_PICK_RECORD,
                  .container = track->container,
                  .track = (LvId)(track - trace->tracks),
                  .row = row};
}

LvPick lv_pick_link(const LvTrace *trace, LvLinkClass link_class, uint64_t row) {
  LvPick pick = {.kind = LV_PICK_LINK, .link_class = link_class, .row = row};
  pick.container = lv_pick_get_link(trace, pick).receive.container;
  return pick;
}

LvCall lv_pick_get_call(const LvTrace *trace, LvPick pick) {
  LvStateTrack states;
  lv_state_track_init(&states, trace, &trace->tracks[pick.track]);
  return lv_state_track_call(&states, pick.row,
                             trace->paths[lv_state_track_path(&states, pick.row)].depth);
}

LvLink lv_pick_get_link(const LvTrace *trace, LvPick pick) {
  LvLinks links;
  lv_links_init(&links, trace, pick.link_class);
  return lv_links_get(&links, pick.row);
}

static void span_of_record(const LvTrace *trace, LvPick pick, LvTime *from, LvTime *to) {
  const LvTrack *track = &trace->tracks[pick.track];
  const LvSeries series = lv_track_series(trace, track);
  *from = *to = lv_series_get(&series, pick.row, 0);
  if (track->kind == LV_KIND_COUNTER && pick.row + 1 < series.n_rows)
    *to = lv_series_get(&series, pick.row + 1, 0);
  else if (track->kind == LV_KIND_COLLECTIVE)
    *to = lv_collective_get(&series, pick.row).done.time;
  else if (track->kind == LV_KIND_IO)
    *to = lv_io_operation_get(&series, pick.row).done.time;
}

static void span_of_link(const LvTrace *trace, LvPick pick, LvTime *from, LvTime *to) {
  const LvLink link = lv_pick_get_link(trace, pick);
  *from = MIN(link.send.begun.time, link.receive.done.time);
  *to = MAX(link.send.begun.time, link.receive.done.time);
}

void lv_pick_span(const LvTrace *trace, LvPick pick, LvTime *from, LvTime *to) {
  *from = trace->containers[pick.container].start;
  *to = trace->containers[pick.container].end;
  if (pick.kind == LV_PICK_CALL) {
    const LvCall call = lv_pick_get_call(trace, pick);
    *from = call.begin;
    *to = call.end;
  } else if (pick.kind == LV_PICK_RECORD) {
    span_of_record(trace, pick, from, to);
  } else if (pick.kind == LV_PICK_LINK) {
    span_of_link(trace, pick, from, to);
  }
}
