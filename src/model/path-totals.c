#include "path-totals.h"

void lv_path_totals_init(LvPathTotals *totals, const LvTrace *trace) {
  /* Only the pages that get used cost anything. No stack is deeper than there are paths. */
  *totals = (LvPathTotals){.paths = trace->paths,
                           .slots = g_new0(uint32_t, trace->n_paths),
                           .entries = g_new(LvPathTotal, (size_t)trace->n_paths + 1),
                           .begins = g_new(LvTime, trace->n_paths)};
}

void lv_path_totals_clear(LvPathTotals *totals) {
  g_free(totals->slots);
  g_free(totals->entries);
  g_free(totals->begins);
}

void lv_path_totals_empty(LvPathTotals *totals) {
  for (; totals->n_entries > 0; totals->n_entries--)
    totals->slots[totals->entries[totals->n_entries].path] = 0;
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

uint32_t lv_path_totals_scan(LvPathTotals *totals, const LvStateTrack *states, uint64_t first,
                             uint64_t end) {
  const LvSeries *series = &states->series;
  const LvPath *paths = totals->paths;
  LvTime *begins = totals->begins;
  const LvColumn times = lv_series_column(series, first >> LV_BLOCK_SHIFT, LV_STATE_TIME);
  const LvColumn codes = lv_series_column(series, first >> LV_BLOCK_SHIFT, LV_STATE_CODE);
  uint32_t least_floor = UINT32_MAX;
  uint32_t depth = paths[totals->path].depth;
  LvPathTotal *top = lv_path_totals_entry(totals, totals->path);
  LvTime since = lv_column_get(&times, first & (LV_BLOCK_ROWS - 1));

  for (uint64_t row = first; row < end; row++) {
    const LvTime time = lv_column_get(&times, row & (LV_BLOCK_ROWS - 1));
    const int64_t code = lv_column_get(&codes, row & (LV_BLOCK_ROWS - 1));
    const uint32_t floor = lv_code_floor(paths, code);
    top->exclusive += time - since;
    since = time;
    least_floor = MIN(least_floor, floor);
    if (depth == floor + 1 && G_LIKELY(begins[depth] > LV_BEGAN_UNSEEN)) {
      lv_path_total_add_calls(top, 1, time - begins[depth], time - begins[depth]);
    } else {
      for (LvId path = top->path; depth > floor; depth--, path = paths[path].parent)
        lv_path_totals_end_call(totals, states, path, row - 1, time);
    }
    depth = floor;
    if (lv_code_enters(code))
      begins[++depth] = time;
    top = lv_path_totals_entry(totals, lv_code_path(code));
  }

  if (end < series->n_rows) {
    const LvTime next = end & (LV_BLOCK_ROWS - 1) ? lv_column_get(&times, end & (LV_BLOCK_ROWS - 1))
                                                  : series->blocks[end >> LV_BLOCK_SHIFT].start;
    top->exclusive += MIN(next, totals->to) - since;
  }
  totals->path = top->path;
  return least_floor;
}
