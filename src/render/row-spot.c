#include "render/row-spot.h"

#include "model/state-track.h"
#include "render/layout-private.h"

static LvId find_state(const LvLayout *layout, uint32_t index, double x, double y) {
  const LvTrace *trace = layout->trace;
  const LvRow *row = &layout->rows->rows[index];
  if (row->kind != LV_ROW_STATES || row->n_tracks != 1 || x < layout->plot.x)
    return LV_NONE;
  LvStateTrack states;
  lv_state_track_init(&states, trace, lv_rows_track(layout->rows, trace, row, 0));
  uint64_t transition = 0;
  if (!lv_state_track_row_at(&states, lv_layout_time_at(layout, x), &transition))
    return LV_NONE;
  LvId path = lv_state_track_path(&states, transition);
  const uint32_t depth = lv_layout_depth_at(layout, index, y, path);
  while (trace->paths[path].depth > depth)
    path = trace->paths[path].parent;
  return path != LV_EMPTY_PATH ? trace->values[trace->paths[path].value].name : LV_NONE;
}

static LvId find_group(const LvRows *rows, uint32_t row, uint32_t last_level) {
  LvId group = LV_NONE;
  for (uint32_t level = 0; level < rows->n_levels && level <= last_level; level++) {
    const LvBranch *branch = lv_rows_find_branch(rows, level, row);
    if (branch == &rows->branches[rows->level_starts[level + 1]] || branch->first_row > row)
      break;
    group = branch->fold != LV_NONE ? branch->fold : group;
  }
  return group;
}

LvRowSpot lv_row_spot_at(const LvLayout *layout, double x, double y) {
  LvRowSpot spot = {LV_NONE, LV_NONE, LV_NONE, LV_NONE, false};
  const uint32_t index = lv_layout_row_at(layout, y);
  if (index == LV_NONE)
    return spot;
  const LvRows *rows = layout->rows;
  const LvBranch *branch = lv_tree_branch_at(layout, x, y);
  spot.container = branch ? branch->container : rows->rows[index].container;
  spot.group = find_group(rows, index, branch ? branch->level : UINT32_MAX);
  spot.state = find_state(layout, index, x, y);
  for (LvId id = spot.container; id != LV_NONE; id = layout->trace->containers[id].parent)
    spot.pin = lv_view_has_mark(layout->view, id, LV_MARK_PINNED) ? id : spot.pin;
  const uint32_t first = branch ? branch->first_row : index;
  for (uint32_t row = first; row < first + (branch ? branch->n_rows : 1) && !spot.has_stacks; row++)
    spot.has_stacks = rows->rows[row].has_stacks;
  return spot;
}

bool lv_layout_has_stacks(const LvLayout *layout) {
  return layout->rows->has_stacks;
}
