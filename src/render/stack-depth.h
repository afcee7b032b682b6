/* Which call of a stack a view shows, and how deep stacks go. */
#pragma once

#include "render/palette.h"
#include "render/rows.h"

/* For each path, the path of the call that it is drawn as: itself, or a caller where the view cuts
 * stacks at a depth or colours by the enclosing function. The caller frees it. */
LvId *lv_list_shown_paths(const LvTrace *trace, const LvView *view);

/* As `shade_of_path`, for a flame chart's lane at `depth`, from 1. The palette keeps it from the
 * first use, which costs by paths. Any thread may call it. */
const uint32_t *lv_palette_lane_shades(LvPalette *palette, const LvTrace *trace, uint32_t depth);

/* Makes flame charts of the rows that ask for it and have nested calls. */
void lv_rows_unfold_flames(LvRows *rows, const LvTrace *trace, const LvView *view);

/* The depth of the trace's deepest call. The cost follows its call paths. */
uint32_t lv_trace_find_deepest(const LvTrace *trace);
