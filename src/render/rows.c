#include "render/rows.h"

#include "render/row-arranging.h"
#include "render/stack-depth.h"

static void sort_branches(LvRows *rows, const GArray *branches) {
  const LvBranch *unsorted = (const LvBranch *)branches->data;
  for (guint i = 0; i < branches->len; i++)
    rows->n_levels = MAX(rows->n_levels, unsorted[i].level + 1);
  /* Counted two places up, so that placing them leaves each level's start behind. */
  rows->level_starts = g_new0(uint32_t, rows->n_levels + 2);
  for (guint i = 0; i < branches->len; i++)
    rows->level_starts[unsorted[i].level + 2]++;
  for (uint32_t level = 2; level < rows->n_levels + 2; level++)
    rows->level_starts[level] += rows->level_starts[level - 1];
  rows->branches = g_new(LvBranch, branches->len + 1);
  for (guint i = 0; i < branches->len; i++)
    rows->branches[rows->level_starts[unsorted[i].level + 1]++] = unsorted[i];
}

/* Counts what lies above each row. Gaps keep a flame chart's lanes apart from other rows. */
static void stack_rows(LvRows *rows) {
  uint32_t n_added = 0;
  for (LvRow *row = rows->rows; row < rows->rows + rows->n_rows; row++) {
    row->n_gaps += n_added;
    if (row > rows->rows && row->n_gaps == row[-1].n_gaps && (row->is_flame || row[-1].is_flame)) {
      row->n_gaps++;
      n_added++;
    }
    row[1].n_plain_above = row->n_plain_above + (row->n_lanes == 0);
    row[1].n_lanes_above = row->n_lanes_above + row->n_lanes;
    rows->rows[rows->n_rows].n_gaps = row->n_gaps;
  }
}

LvRows *lv_rows_new(const LvTrace *trace, const LvSurvey *survey, const LvView *view) {
  LvRows *rows = g_atomic_rc_box_new0(LvRows);
  g_autoptr(GArray) branches = lv_rows_arrange(rows, trace, survey, view);
  sort_branches(rows, branches);
  lv_rows_unfold_flames(rows, trace, view);
  stack_rows(rows);
  return rows;
}

LvRows *lv_rows_ref(LvRows *rows) {
  return g_atomic_rc_box_acquire(rows);
}

static void clear_rows(void *data) {
  LvRows *rows = data;
  g_free(rows->rows);
  g_free(rows->tracks);
  g_free(rows->branches);
  g_free(rows->level_starts);
  g_free(rows->anchors);
}

void lv_rows_unref(LvRows *rows) {
  g_atomic_rc_box_release_full(rows, clear_rows);
}

const LvBranch *lv_rows_find_branch(const LvRows *rows, uint32_t level, uint32_t row) {
  uint32_t low = rows->level_starts[level];
  uint32_t high = rows->level_starts[level + 1];
  while (low < high) {
    const uint32_t middle = low + (high - low) / 2;
    if (rows->branches[middle].first_row + rows->branches[middle].n_rows <= row)
      low = middle + 1;
    else
      high = middle;
  }
  return &rows->branches[low];
}

uint32_t lv_rows_find_track(const LvRows *rows, const LvTrace *trace, LvId track) {
  const LvId container = trace->tracks[track].container;
  if (rows->anchors[container] < 0)
    return LV_NONE;
  const uint32_t first = (uint32_t)rows->anchors[container];
  for (uint32_t row = first; row < rows->n_rows && rows->rows[row].container == container; row++)
    if (rows->rows[row].n_tracks > 0 && rows->tracks[rows->rows[row].first_track] == track)
      return row;
  return first;
}
