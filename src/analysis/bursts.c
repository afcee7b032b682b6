#include "analysis/bursts.h"

/* Whether useful time leads up to transition `row`, looking no further back than `lowest`. */
static bool is_under_way(const LvStateTrack *states, const LvThread *thread, uint64_t lowest,
                         uint64_t row) {
  if (row == lowest)
    return false;
  const LvTime time = lv_series_get(&states->series, row, LV_STATE_TIME);
  const uint64_t earliest = lv_series_seek(&states->series, lowest, time);
  return earliest > lowest && thread->is_useful[lv_state_track_path(states, earliest - 1)];
}

void lv_bursts_foreach(const LvStateTrack *states, const LvThread *thread, LvTime from, LvTime to,
                       uint64_t first, uint64_t end, LvCallFunc visit, void *data) {
  const LvSeries *series = &states->series;
  const bool *is_useful = thread->is_useful;
  uint64_t lowest = 0;
  if (!lv_state_track_row_at(states, from, &lowest))
    lowest = 0;
  first = MAX(first, lowest);
  if (first >= MIN(end, series->n_rows) || from >= to)
    return;

  /* Each turn judges the stretch from the transition before `row`. */
  bool is_open = is_under_way(states, thread, lowest, first);
  LvCall burst = {.path = LV_NONE};
  LvId path = lv_state_track_path(states, first);
  LvTime time = CLAMP(lv_series_get(series, first, LV_STATE_TIME), from, to);
  uint64_t row = first + 1;
  while (row < series->n_rows && time < to && (row <= end || burst.path != LV_NONE)) {
    const uint64_t block = row >> LV_BLOCK_SHIFT;
    lv_series_prefetch(series, block + 2);
    const LvColumn times = lv_series_column(series, block, LV_STATE_TIME);
    const LvColumn codes = lv_series_column(series, block, LV_STATE_CODE);
    for (const uint64_t stop = MIN((block + 1) << LV_BLOCK_SHIFT, series->n_rows);
         row < stop && time < to; row++) {
      const LvTime next = lv_column_get(&times, row % LV_BLOCK_ROWS);
      if (is_useful[path] != is_open && next > time) {
        is_open = !is_open;
        if (burst.path != LV_NONE) {
          burst.end_row = row - 1;
          burst.end = time;
          visit(&burst, data);
        }
        burst = (LvCall){is_open && row <= end ? path : LV_NONE, row - 1, 0, time, 0};
      }
      path = lv_code_path(lv_column_get(&codes, row % LV_BLOCK_ROWS));
      time = next;
    }
  }
  if (burst.path == LV_NONE)
    return;
  burst.end_row = row - 1;
  burst.end = MIN(time, to);
  visit(&burst, data);
}
