/* Between a view and the scope that tables and charts are about. */
#pragma once

#include "analysis/scope.h"
#include "render/view.h"

/* The selection if there is one, else the visible range; without the containers that are hidden or
 * filtered out, and with only the state tracks that have rows. The caller clears it.
 * O(containers + tracks) */
LvScope lv_view_to_scope(const LvView *view, const LvTrace *trace);

/* What --from, --to, --type and --containers do to a view. */
void lv_view_narrow_to_scope(LvView *view, const LvTrace *trace, const LvScope *scope);
