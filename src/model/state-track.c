#include "state-track.h"

void lv_state_track_init(LvStateTrack *states, const LvTrace *trace, const LvTrack *track) {
  const LvStateSummary summary = track->summary
                                     ? *(const LvStateSummary *)(trace->store + track->summary)
                                     : (LvStateSummary){0};
  states->trace = trace;
  states->series = lv_track_series(trace, track);
  states->nodes = (const LvStateNode *)(trace->store + summary.nodes);
  states->shares = (const LvShare *)(trace->store + summary.shares);
  states->tallies = (const LvTally *)(trace->store + summary.tallies);
  lv_pyramid_init(&states->pyramid, states->series.n_blocks);
}

bool lv_state_track_row_at(const LvStateTrack *states, LvTime time, uint64_t *row) {
  const uint64_t after = lv_series_seek(&states->series, 0, time + 1);
  *row = after - 1;
  return after > 0;
}

bool lv_state_track_row_at_moment(const LvStateTrack *states, LvMoment moment, uint64_t *row) {
  const uint64_t first = lv_series_seek(&states->series, 0, moment.time);
  const uint64_t last = lv_series_seek(&states->series, first, moment.time + 1);
  const uint64_t after = MIN(first + moment.tie, last);
  *row = after - 1;
  return after > 0;
}

static bool node_stays_within(const LvStateTrack *states, int level, uint64_t block,
                              uint32_t depth) {
  return states->nodes[lv_pyramid_node(&states->pyramid, level, block)].floor >= depth;
}

/* The nearest block at or before `block` with a transition that goes below `depth`. */
static uint64_t skip_back(const LvStateTrack *states, uint64_t block, uint32_t depth) {
  while (node_stays_within(states, 0, block, depth)) {
    int level = 0;
    while (level + 1 < states->pyramid.n_levels &&
           node_stays_within(states, level + 1, block, depth))
      level++;
    block = (block & ~(lv_pyramid_span(level) - 1)) - 1;
  }
  return block;
}

static uint64_t skip_forward(const LvStateTrack *states, uint64_t block, uint32_t depth) {
  while (node_stays_within(states, 0, block, depth)) {
    int level = 0;
    while (level + 1 < states->pyramid.n_levels &&
           node_stays_within(states, level + 1, block, depth))
      level++;
    block = (block | (lv_pyramid_span(level) - 1)) + 1;
  }
  return block;
}

/* Both searches end, since a track's first and last transitions have a floor of 0. */
uint64_t lv_state_track_call_begin(const LvStateTrack *states, uint64_t row, uint32_t depth) {
  uint64_t block = row >> LV_BLOCK_SHIFT;
  for (unsigned end = (row & (LV_BLOCK_ROWS - 1)) + 1;; end = LV_BLOCK_ROWS) {
    const LvColumn codes = lv_series_column(&states->series, block, LV_STATE_CODE);
    while (end-- > 0)
      if (lv_code_floor(states->trace->paths, lv_column_get(&codes, end)) < depth)
        return (block << LV_BLOCK_SHIFT) + end;
    block = skip_back(states, block - 1, depth);
  }
}

uint64_t lv_state_track_call_end(const LvStateTrack *states, uint64_t row, uint32_t depth) {
  uint64_t block = row >> LV_BLOCK_SHIFT;
  for (unsigned next = (row & (LV_BLOCK_ROWS - 1)) + 1;; next = 0) {
    const LvColumn codes = lv_series_column(&states->series, block, LV_STATE_CODE);
    for (const unsigned end = lv_series_block_rows(&states->series, block); next < end; next++)
      if (lv_code_floor(states->trace->paths, lv_column_get(&codes, next)) < depth)
        return (block << LV_BLOCK_SHIFT) + next;
    block = skip_forward(states, block + 1, depth);
  }
}

LvCall lv_state_track_call(const LvStateTrack *states, uint64_t row, uint32_t depth) {
  const uint64_t begin = lv_state_track_call_begin(states, row, depth);
  const uint64_t end = lv_state_track_call_end(states, row, depth);
  return (LvCall){lv_state_track_path(states, begin), begin, end,
                  lv_series_get(&states->series, begin, LV_STATE_TIME),
                  lv_series_get(&states->series, end, LV_STATE_TIME)};
}

void lv_state_track_foreach_call(const LvStateTrack *states, LvCallFunc visit, void *data) {
  const LvSeries *series = &states->series;
  g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(LvCall));
  guint depth = 0;
  for (uint64_t block = 0, row = 0; block < series->n_blocks; block++) {
    const LvColumn times = lv_series_column(series, block, LV_STATE_TIME);
    const LvColumn codes = lv_series_column(series, block, LV_STATE_CODE);
    for (unsigned i = 0, n_rows = lv_series_block_rows(series, block); i < n_rows; i++, row++) {
      const LvTime time = lv_column_get(&times, i);
      const int64_t code = lv_column_get(&codes, i);
      for (const uint32_t floor = lv_code_floor(states->trace->paths, code); depth > floor;) {
        LvCall *call = &g_array_index(open, LvCall, --depth);
        call->end_row = row;
        call->end = time;
        visit(call, data);
      }
      if (!lv_code_enters(code))
        continue;
      if (depth == open->len)
        g_array_set_size(open, depth + 1);
      g_array_index(open, LvCall, depth++) =
          (LvCall){.path = lv_code_path(code), .begin_row = row, .begin = time};
    }
  }
}
