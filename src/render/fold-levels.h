/* Folding the container tree a whole level at a time. The cost of each follows the containers. */
#pragma once

#include "render/view.h"

#define LV_UNFOLDED 0

/* A depth of the tree at which some container is a group of several. */
typedef struct {
  uint32_t depth;
  LvId example; /* the first such container */
} LvFoldLevel;

/* LvFoldLevels, from the top. */
GArray *lv_fold_levels_list(const LvTrace *trace);

/* Folds the containers at `depth`, or none for LV_UNFOLDED, and unfolds all others. */
void lv_view_fold_to(LvView *view, const LvTrace *trace, uint32_t depth);

/* The depth of the highest folded container, or LV_UNFOLDED. */
uint32_t lv_view_find_fold_depth(const LvView *view, const LvTrace *trace);

/* Folds to the next level above the highest folded container, or below it. */
void lv_view_fold_level(LvView *view, const LvTrace *trace);
void lv_view_unfold_level(LvView *view, const LvTrace *trace);
