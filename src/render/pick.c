#include "render/pick.h"

#include "model/links.h"
#include "model/records.h"
#include "model/state-track.h"

static void span_of_call(const LvTrace *trace, LvPick pick, LvTime *from, LvTime *to) {
  LvStateTrack states;
  lv_state_track_init(&states, trace, &trace->tracks[pick.track]);
  const LvId path = lv_state_track_path(&states, pick.row);
  const LvCall call = lv_state_track_call(&states, pick.row, trace->paths[path].depth);
  *from = call.begin;
  *to = call.end;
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
  LvLinks links;
  lv_links_init(&links, trace, pick.link_class);
  const LvLink link = lv_links_get(&links, pick.row);
  *from = MIN(link.send.begun.time, link.receive.done.time);
  *to = MAX(link.send.begun.time, link.receive.done.time);
}

void lv_pick_span(const LvTrace *trace, LvPick pick, LvTime *from, LvTime *to) {
  *from = trace->containers[pick.container].start;
  *to = trace->containers[pick.container].end;
  if (pick.kind == LV_PICK_CALL)
    span_of_call(trace, pick, from, to);
  else if (pick.kind == LV_PICK_RECORD)
    span_of_record(trace, pick, from, to);
  else if (pick.kind == LV_PICK_LINK)
    span_of_link(trace, pick, from, to);
}
