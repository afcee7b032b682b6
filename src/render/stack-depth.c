#include "render/stack-depth.h"

#include "model/state-totals.h"

/* With more flame charts, each is as deep as its type, which takes no look at the records. */
#define MAX_MEASURED_FLAMES 512

LvId *lv_list_shown_paths(const LvTrace *trace, const LvView *view) {
  LvId *shown = g_new0(LvId, trace->n_paths);
  for (LvId id = 1; id < trace->n_paths; id++) {
    const LvPath *path = &trace->paths[id];
    const LvId caller = shown[path->parent];
    const bool is_cut = view->depth != LV_ALL_DEPTHS && path->depth > view->depth;
    const bool is_enclosed =
        view->color_by == LV_COLOR_BY_CALLER && caller != LV_EMPTY_PATH &&
        trace->values[path->value].category != LV_CATEGORY_USEFUL &&
        trace->values[trace->paths[caller].value].category == LV_CATEGORY_USEFUL;
    shown[id] = is_cut || is_enclosed ? caller : id;
  }
  return shown;
}

const uint32_t *lv_palette_lane_shades(LvPalette *palette, const LvTrace *trace, uint32_t depth) {
  uint32_t **kept = &palette->lane_shades[depth - 1];
  if (g_once_init_enter(kept)) {
    const LvId n_entries = (palette->dims_by_call ? 2 : 1) * trace->n_paths;
    uint32_t *shades = g_new0(uint32_t, n_entries);
    for (LvId id = 1; id < n_entries; id++) {
      const LvId half = id < trace->n_paths ? 0 : trace->n_paths;
      const LvPath *path = &trace->paths[id - half];
      if (id == half)
        continue;
      const bool is_drawn = path->depth == depth || (path->depth > depth && depth == LV_MAX_LANES);
      shades[id] = is_drawn ? palette->shade_of_path[id] : shades[half + path->parent];
    }
    g_once_init_leave(kept, shades);
  }
  return *kept;
}

static uint32_t *list_type_depths(const LvTrace *trace) {
  uint32_t *depths = g_new0(uint32_t, trace->n_types + 1);
  for (LvId path = 1; path < trace->n_paths; path++) {
    uint32_t *depth = &depths[trace->values[trace->paths[path].value].type];
    *depth = MAX(*depth, trace->paths[path].depth);
  }
  return depths;
}

static uint32_t measure_depth(LvStateTotals *totals, const LvTrace *trace, const LvTrack *track) {
  size_t n_totals = 0;
  const LvPathTotal *entries =
      lv_state_totals_measure(totals, track, trace->info.start, trace->info.end, &n_totals);
  uint32_t depth = 1;
  for (size_t i = 0; i < n_totals; i++)
    depth = MAX(depth, trace->paths[entries[i].path].depth);
  return depth;
}

void lv_rows_unfold_flames(LvRows *rows, const LvTrace *trace, const LvView *view) {
  g_autofree uint32_t *type_depths = list_type_depths(trace);
  for (LvRow *row = rows->rows; row < rows->rows + rows->n_rows; row++) {
    row->has_stacks = row->kind == LV_ROW_STATES && !row->is_folded &&
                      type_depths[lv_rows_track(rows, trace, row, 0)->type] > 1;
    row->is_flame = row->has_stacks && lv_view_has_mark(view, row->container, LV_MARK_FLAME);
    rows->has_stacks |= row->has_stacks;
    rows->n_flames += row->is_flame;
  }
  if (rows->n_flames == 0)
    return;

  g_autoptr(LvStateTotals) totals = lv_state_totals_new(trace);
  const uint32_t limit =
      view->depth == LV_ALL_DEPTHS ? LV_MAX_LANES : MIN(view->depth, LV_MAX_LANES);
  for (LvRow *row = rows->rows; row < rows->rows + rows->n_rows; row++) {
    if (!row->is_flame)
      continue;
    const LvTrack *track = lv_rows_track(rows, trace, row, 0);
    const uint32_t depth = rows->n_flames <= MAX_MEASURED_FLAMES
                               ? measure_depth(totals, trace, track)
                               : type_depths[track->type];
    row->n_lanes = MIN(depth, limit);
  }
}

uint32_t lv_trace_find_deepest(const LvTrace *trace) {
  uint32_t deepest = 0;
  for (LvId path = 1; path < trace->n_paths; path++)
    deepest = MAX(deepest, trace->paths[path].depth);
  return deepest;
}
