#include "render/call-links.h"

#include "model/links.h"

static bool is_mpi(const LvTrace *trace, LvId path) {
  if (path == LV_EMPTY_PATH)
    return false;
  const LvCategory category = trace->values[trace->paths[path].value].category;
  return category >= LV_CATEGORY_MPI_POINT_TO_POINT && category <= LV_CATEGORY_MPI_OTHER;
}

/* The transition in force. Some tracers write a send just before its call begins, and a receive
 * just after its call ends. */
static bool find_row(const LvStateTrack *states, LvMoment moment, LvEdge edge, uint64_t *row) {
  const bool is_found = lv_state_track_row_at_moment(states, moment, row);
  const LvId path = is_found ? lv_state_track_path(states, *row) : LV_EMPTY_PATH;
  const uint64_t border = edge == LV_EDGE_BEGINS ? *row + 1 : *row;
  const uint64_t neighbour = edge == LV_EDGE_BEGINS ? *row + 1 : *row - 1;
  if (is_mpi(states->trace, path) || neighbour >= states->series.n_rows ||
      lv_series_get(&states->series, border, LV_STATE_TIME) != moment.time ||
      (path != LV_EMPTY_PATH && !is_mpi(states->trace, lv_state_track_path(states, neighbour))))
    return is_found;
  *row = neighbour;
  return true;
}

LvPick lv_pick_at_moment(const LvTrace *trace, LvId container, LvMoment moment, LvEdge edge) {
  const LvId track = trace->containers[container].main_track;
  if (track == LV_NONE)
    return lv_pick_container(container);
  LvStateTrack states;
  lv_state_track_init(&states, trace, &trace->tracks[track]);
  uint64_t row = 0;
  if (!find_row(&states, moment, edge, &row) || lv_state_track_path(&states, row) == LV_EMPTY_PATH)
    return lv_pick_container(container);
  return lv_pick_call(trace, &trace->tracks[track], row, LV_INNERMOST);
}

bool lv_call_holds(const LvTrace *trace, const LvTrack *track, const LvCall *call, LvMoment moment,
                   LvEdge edge) {
  if (moment.time != call->begin && moment.time != call->end)
    return moment.time > call->begin && moment.time < call->end;
  /* Ties count only on the main track. */
  if (track - trace->tracks != trace->containers[track->container].main_track)
    return moment.time == (edge == LV_EDGE_BEGINS ? call->begin : call->end);
  LvStateTrack states;
  lv_state_track_init(&states, trace, track);
  uint64_t row = 0;
  return find_row(&states, moment, edge, &row) && row >= call->begin_row && row < call->end_row;
}

typedef struct {
  const LvTrace *trace;
  const LvTrack *track;
  LvCall call;
  LvLinks links;
  guint max_rows;
  LvTime first_send;
  LvTime last_arrival;
  LvTime last_arrival_sent;
  LvCallLinks found;
} Search;

static void add_end(const Search *search, LvCallEnds *ends, uint64_t row, int64_t size) {
  ends->count++;
  ends->bytes += (uint64_t)MAX(size, 0);
  if (ends->rows->len < search->max_rows)
    g_array_append_val(ends->rows, row);
}

static bool holds(const Search *search, uint64_t row, LvTime time, LvEdge edge) {
  if (time != search->call.begin && time != search->call.end)
    return time > search->call.begin && time < search->call.end;
  const LvLink link = lv_links_get(&search->links, row);
  return lv_call_holds(search->trace, search->track, &search->call,
                       edge == LV_EDGE_BEGINS ? link.send.begun : link.receive.done, edge);
}

static void consider(Search *search, uint64_t row, bool sends, bool receives) {
  int64_t link[LV_LINK_SIZE + 1];
  lv_series_get_row(&search->links.series, row, G_N_ELEMENTS(link), link);
  const LvTime sent = link[LV_LINK_SEND_TIME];
  const LvTime arrived = sent + link[LV_LINK_FLIGHT];
  if (sends && holds(search, row, sent, LV_EDGE_BEGINS)) {
    add_end(search, &search->found.sent, row, link[LV_LINK_SIZE]);
    if (sent < search->first_send) {
      search->first_send = sent;
      search->found.sent.key_row = row;
    }
  }
  if (receives && holds(search, row, arrived, LV_EDGE_COMPLETES)) {
    add_end(search, &search->found.received, row, link[LV_LINK_SIZE]);
    /* A wait for several often records them all as it ends: then the last sender ended it. */
    if (arrived > search->last_arrival ||
        (arrived == search->last_arrival && sent > search->last_arrival_sent)) {
      search->last_arrival = arrived;
      search->last_arrival_sent = sent;
      search->found.received.key_row = row;
    }
  }
}

static void search_block(Search *search, uint64_t block) {
  const LvSeries *series = &search->links.series;
  const LvColumn senders = lv_series_column(series, block, LV_LINK_SENDER);
  const LvColumn receivers = lv_series_column(series, block, LV_LINK_RECEIVER);
  const LvId container = search->track->container;
  for (unsigned row = 0, n_rows = lv_series_block_rows(series, block); row < n_rows; row++) {
    const bool sends = lv_column_get(&senders, row) == container;
    const bool receives = lv_column_get(&receivers, row) == container;
    if (sends || receives)
      consider(search, (block << LV_BLOCK_SHIFT) + row, sends, receives);
  }
}

LvCallLinks lv_call_links_find(const LvTrace *trace, LvPick call, LvLinkClass link_class,
                               guint max_rows, uint64_t max_blocks) {
  Search search = {.trace = trace,
                   .track = &trace->tracks[call.track],
                   .call = lv_pick_get_call(trace, call),
                   .max_rows = max_rows,
                   .first_send = INT64_MAX,
                   .last_arrival = INT64_MIN};
  search.found.sent.rows = g_array_new(FALSE, FALSE, sizeof(uint64_t));
  search.found.received.rows = g_array_new(FALSE, FALSE, sizeof(uint64_t));
  lv_links_init(&search.links, trace, link_class);
  uint64_t block = lv_links_next_block(&search.links, 0, search.call.begin, search.call.end);
  for (uint64_t n_read = 0; block < search.links.series.n_blocks && n_read < max_blocks; n_read++) {
    search_block(&search, block);
    block = lv_links_next_block(&search.links, block + 1, search.call.begin, search.call.end);
  }
  search.found.is_complete = block >= search.links.series.n_blocks;
  return search.found;
}

void lv_call_links_clear(LvCallLinks *links) {
  g_clear_pointer(&links->sent.rows, g_array_unref);
  g_clear_pointer(&links->received.rows, g_array_unref);
}
