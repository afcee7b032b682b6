/* Steps forward through a state track's transitions, and finds each block's columns once. */
#pragma once

#include "state-track.h"

/* Read the members directly. */
typedef struct {
  LvSeries series;
  uint64_t row; /* the next transition */
  LvTime time;  /* of that; INT64_MAX past the last */
  LvId path;    /* in force until then */

  /*< private >*/
  LvColumn times;
  LvColumn codes;
} LvStateCursor;

G_ALWAYS_INLINE static inline void lv_state_cursor_look_ahead(LvStateCursor *cursor,
                                                              bool is_new_block) {
  if (G_UNLIKELY(cursor->row >= cursor->series.n_rows)) {
    cursor->time = INT64_MAX;
    return;
  }
  if (is_new_block) {
    cursor->times = lv_series_column(&cursor->series, cursor->row >> LV_BLOCK_SHIFT, LV_STATE_TIME);
    cursor->codes = lv_series_column(&cursor->series, cursor->row >> LV_BLOCK_SHIFT, LV_STATE_CODE);
  }
  cursor->time = lv_column_get(&cursor->times, cursor->row % LV_BLOCK_ROWS);
}

/* Not yet placed. A `track` of NULL has no transitions. */
static inline LvStateCursor lv_state_cursor_open(const LvTrace *trace, const LvTrack *track) {
  const LvColumn zeros = {.offsets = trace->store};
  return (LvStateCursor){.series = track ? lv_track_series(trace, track) : (LvSeries){0},
                         .times = zeros,
                         .codes = zeros};
}

/* Makes `row` the next, without a look at the one before: `path` is empty until it is taken. */
G_ALWAYS_INLINE static inline void lv_state_cursor_place(LvStateCursor *cursor, uint64_t row) {
  cursor->row = row;
  cursor->path = LV_EMPTY_PATH;
  lv_state_cursor_look_ahead(cursor, true);
}

/* One whose next transition is the first at or after `time`. */
static inline LvStateCursor lv_state_cursor_from(const LvTrace *trace, const LvTrack *track,
                                                 LvTime time) {
  LvStateCursor cursor = lv_state_cursor_open(trace, track);
  lv_state_cursor_place(&cursor, track ? lv_series_seek(&cursor.series, 0, time) : 0);
  if (cursor.row > 0)
    cursor.path = lv_code_path(lv_series_get(&cursor.series, cursor.row - 1, LV_STATE_CODE));
  return cursor;
}

/* Passes the next transition, which there must be, and returns its code. */
G_ALWAYS_INLINE static inline int64_t lv_state_cursor_take(LvStateCursor *cursor) {
  const int64_t code = lv_column_get(&cursor->codes, cursor->row++ % LV_BLOCK_ROWS);
  cursor->path = lv_code_path(code);
  lv_state_cursor_look_ahead(cursor, cursor->row % LV_BLOCK_ROWS == 0);
  return code;
}
