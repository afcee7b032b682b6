/* Which call of a stack a view shows, and how deep stacks go. */
#pragma once

#include "render/rows.h"

/* A flame chart has no more lanes. Its last shows the innermost call of any deeper stack. */
#define LV_MAX_LANES 32

/* For each path, the path of the call that it is drawn as: itself, or a caller where the view cuts
 * stacks at a depth or colours by the enclosing function. The caller frees it. */
LvId *lv_list_shown_paths(const LvTrace *trace, const LvView *view);

/* Makes flame charts of the rows that ask for it and have nested calls. */
void lv_rows_unfold_flames(LvRows *rows, const LvTrace *trace, const LvView *view);
