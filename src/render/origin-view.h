/* The way back from a table's row, or a chart's spot, to the timeline. */
#pragma once

#include "analysis/table.h"
#include "render/layout.h"

/* Makes the view show what `origin` is about, and hides no rows.
 *
 * - Its state, call path, durations and containers become the view's query, so that all else
 *   fades. Durations without a state or path are those of useful bursts.
 * - Its range of time is zoomed to. With durations, it is instead the range that they were clipped
 *   to, and the selection's containers are the ones that count.
 * - Its containers are unfolded, and its type of states gets rows.
 * - A chain of waits goes, since it would dim all of that.
 *
 * Returns whether it set a query, whose longest match lv_finder_go_to_longest then finds. */
bool lv_view_show_origin(LvView *view, const LvTrace *trace, LvRowOrigin origin);

/* For a layout of that view: the scroll that has the origin's container in sight, and its peer too
 * where both fit. It is the layout's own if they are in sight. */
double lv_origin_scroll_into_sight(const LvLayout *layout, LvRowOrigin origin);
