#include "path-totals.h"

void lv_path_totals_init(LvPathTotals *totals, const LvTrace *trace) {
  /* Only the pages that get used cost anything. No stack is deeper than there are paths. */
  *totals = (LvPathTotals){.paths = trace->paths,
                           .slots = g_new0(LvPathTotal *, trace->n_paths),
                           .entries = g_new(LvPathTotal, (size_t)trace->n_paths + 1),
                           .begins = g_new(LvTime, trace->n_paths)};
  totals->begins[0] = LV_BEGAN_BEFORE;
}

void lv_path_totals_clear(LvPathTotals *totals) {
  g_free(totals->slots);
  g_free(totals->entries);
  g_free(totals->begins);
}

void lv_path_totals_empty(LvPathTotals *totals) {
  for (; totals->n_entries > 0; totals->n_entries--)
    totals->slots[totals->entries[totals->n_entries].path] = NULL;
}

void lv_path_totals_end_call(LvPathTotals *totals, const LvStateTrack *states, LvId path,
                             uint64_t row, LvTime time) {
  const uint32_t depth = totals->paths[path].depth;
  LvTime begin = totals->begins[depth];
  if (begin == LV_BEGAN_BEFORE && time == totals->from)
    return;
  if (begin == LV_BEGAN_BEFORE)
    begin = totals->from;
  else if (begin == LV_BEGAN_UNSEEN)
    begin = lv_series_get(&states->series, lv_state_track_call_begin(states, row, depth),
                          LV_STATE_TIME);
  lv_path_total_add_calls(lv_path_totals_entry(totals, path), 1, time - begin, time - begin);
}

/* Ends the calls above `floor` at transition `row`. */
G_NO_INLINE static void unwind(LvPathTotals *totals, const LvStateTrack *states, LvId path,
                               uint32_t floor, uint64_t row, LvTime time) {
  for (; totals->paths[path].depth > floor; path = totals->paths[path].parent)
    lv_path_totals_end_call(totals, states, path, row - 1, time);
}

uint32_t lv_path_totals_scan(LvPathTotals *totals, const LvStateTrack *states, uint64_t first,
                             uint64_t end) {
  const LvSeries *series = &states->series;
  const LvColumn times = lv_series_column(series, first >> LV_BLOCK_SHIFT, LV_STATE_TIME);
  const LvColumn codes = lv_series_column(series, first >> LV_BLOCK_SHIFT, LV_STATE_CODE);
  /* Unpacked first, since the loop below has no registers to spare for the columns. */
  struct {
    LvTime time;
    int64_t code;
  } rows[LV_BLOCK_ROWS], *rows_end = rows + (end - first);
#pragma GCC unroll 4
  for (size_t i = 0; i < end - first; i++) {
    rows[i].time = lv_column_get(&times, i + first % LV_BLOCK_ROWS);
    rows[i].code = lv_column_get(&codes, i + first % LV_BLOCK_ROWS);
  }

  LvTime *const begins = totals->begins;
  LvTime *top_begin = begins + totals->paths[totals->path].depth;
  const LvTime *lowest = top_begin;
  LvPathTotal *top = lv_path_totals_entry(totals, totals->path);
  LvTime since = lv_column_get(&times, first % LV_BLOCK_ROWS);
  for (__auto_type row = rows; row < rows_end; row++) {
    const LvTime time = row->time;
    const LvStep step = lv_code_step(row->code);
    top->exclusive += time - since;
    since = time;
    if (step != LV_STEP_PUSH) {
      /* The empty stack's beginning is a mark too. */
      if (G_LIKELY(*top_begin > LV_BEGAN_UNSEEN &&
                   (step == LV_STEP_POP || top_begin == begins + 1))) {
        lv_path_total_add_calls(top, 1, time - *top_begin, time - *top_begin);
        top_begin--;
      } else {
        top_begin = begins + lv_code_floor(totals->paths, row->code);
        unwind(totals, states, top->path, (uint32_t)(top_begin - begins),
               first + (uint64_t)(row - rows), time);
      }
      lowest = MIN(lowest, top_begin);
    }
    if (lv_code_enters(step))
      *++top_begin = time;
    top = lv_path_totals_entry(totals, lv_code_path(row->code));
  }

  if (end < series->n_rows) {
    const LvTime next = end & (LV_BLOCK_ROWS - 1) ? lv_column_get(&times, end & (LV_BLOCK_ROWS - 1))
                                                  : series->blocks[end >> LV_BLOCK_SHIFT].start;
    top->exclusive += MIN(next, totals->to) - since;
  }
  totals->path = top->path;
  return (uint32_t)(lowest - begins);
}
