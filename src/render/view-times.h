/* A view that passes between a trace and one derived from it, which has the same ids. */
#pragma once

#include "render/view.h"

/* Makes it a view of `trace`. One of the whole run stays so; any other keeps its range and
 * selection as far as they lie within the run. */
void lv_view_fit_times(LvView *view, const LvTrace *trace);
