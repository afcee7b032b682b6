#include "render/fold-levels.h"

static bool is_group(const LvTrace *trace, const LvContainer *container) {
  return container->first_child != LV_NONE &&
         (container->main_track != LV_NONE ||
          trace->containers[container->first_child].next_sibling != LV_NONE);
}

GArray *lv_fold_levels_list(const LvTrace *trace) {
  g_autofree LvId *examples = g_new0(LvId, trace->n_containers);
  for (LvId id = trace->n_containers - 1; id > LV_ROOT; id--)
    if (is_group(trace, &trace->containers[id]))
      examples[trace->containers[id].depth] = id;
  GArray *levels = g_array_new(FALSE, FALSE, sizeof(LvFoldLevel));
  for (uint32_t depth = 1; depth < trace->n_containers; depth++) {
    const LvFoldLevel level = {depth, examples[depth]};
    if (level.example != LV_ROOT)
      g_array_append_val(levels, level);
  }
  return levels;
}

void lv_view_fold_to(LvView *view, const LvTrace *trace, uint32_t depth) {
  g_autofree bool *is_folded = g_new0(bool, trace->n_containers);
  for (LvId id = LV_ROOT + 1; id < trace->n_containers; id++)
    is_folded[id] = trace->containers[id].depth == depth && trace->containers[id].n_descendants > 0;
  lv_view_set_marks(view, LV_MARK_FOLDED, is_folded);
}

uint32_t lv_view_find_fold_depth(const LvView *view, const LvTrace *trace) {
  uint32_t depth = UINT32_MAX;
  for (LvId id = LV_ROOT + 1; id < trace->n_containers; id++)
    if (trace->containers[id].n_descendants > 0 && lv_view_has_mark(view, id, LV_MARK_FOLDED))
      depth = MIN(depth, trace->containers[id].depth);
  return depth < UINT32_MAX ? depth : LV_UNFOLDED;
}

void lv_view_fold_level(LvView *view, const LvTrace *trace) {
  g_autoptr(GArray) levels = lv_fold_levels_list(trace);
  const uint32_t folded = lv_view_find_fold_depth(view, trace);
  uint32_t next = folded;
  for (guint i = 0; i < levels->len; i++) {
    const uint32_t depth = g_array_index(levels, LvFoldLevel, i).depth;
    next = folded == LV_UNFOLDED || depth < folded ? depth : next;
  }
  lv_view_fold_to(view, trace, next);
}

void lv_view_unfold_level(LvView *view, const LvTrace *trace) {
  g_autoptr(GArray) levels = lv_fold_levels_list(trace);
  const uint32_t folded = lv_view_find_fold_depth(view, trace);
  uint32_t next = LV_UNFOLDED;
  for (guint i = levels->len; folded != LV_UNFOLDED && i-- > 0;) {
    const uint32_t depth = g_array_index(levels, LvFoldLevel, i).depth;
    next = depth > folded ? depth : next;
  }
  lv_view_fold_to(view, trace, next);
}
