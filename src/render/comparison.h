/* Runs on one common time axis, at one scale and in the same colours.
 *
 * All that a comparison knows lies in each view's `compared` member, so a view is laid out, painted
 * and copied as ever. Such a view's range may reach beyond its run, as far as any of the runs does,
 * and its ruler shows the common axis. These functions change the views in place.
 *
 * For the axes to line up in a window, give each lv_layout_new_with_labels (layout.h) the largest
 * lv_layout_measure_labels of all. */
#pragma once

#include <gio/gio.h>

#include "analysis/units.h"
#include "render/timeline.h"

/* It owns nothing. */
typedef struct {
  LvTimeline *timeline; /* of the trace that is shown */
  LvView *view;
  const char *name; /* plain text; only figures need it */
} LvComparedRun;

/* Makes these the runs that are compared: call it whenever one comes or goes, or shows another
 * trace. Those that were compared before keep their origin, and the others get their start. All
 * take the first one's looks, and its range unless it shows all. One run alone is no longer
 * compared. The cost follows the names. */
void lv_comparison_join(const LvComparedRun *runs, size_t n_runs);

/* Makes it a view of its run alone. */
void lv_comparison_leave(LvView *view);

/* Gives all runs the range of `leader`, whose own may move to the ticks of the coarsest clock. Call
 * it after each zoom or pan. */
void lv_comparison_follow(const LvComparedRun *runs, size_t n_runs, size_t leader);

/* The same for a range that was set outright: it is rounded to the nearest, whatever came before.
 */
void lv_comparison_place(const LvComparedRun *runs, size_t n_runs, size_t leader);

/* Gives all runs the colours, hidden states, depth and query of `leader`. */
void lv_comparison_share_looks(const LvComparedRun *runs, size_t n_runs, size_t leader);

/* Aligning. A comparison that showed all still does, and any other keeps its range on the axis. */

void lv_comparison_align_starts(const LvComparedRun *runs, size_t n_runs);

/* The axis' zero is at `origins[i]` of each run. */
void lv_comparison_set_origins(const LvComparedRun *runs, size_t n_runs, const LvTime *origins);

/* Moves one run to the right by its own `ticks`. The range stays, also if it showed all, so that a
 * drag does not change the scale. */
void lv_comparison_shift(const LvComparedRun *runs, size_t n_runs, size_t run, LvTime ticks);

/* An origin: the earliest time at which a container begins its `nth` call, from 1, of the region,
 * under any of its spellings. Fails if none has so many. Any thread may call it; it may read every
 * call. */
bool lv_comparison_find_call(LvTrace *trace, const char *region, uint64_t nth, LvTime *time,
                             GCancellable *cancellable, GError **error);

/* A time on the common axis, as one of the run's own. A share is of all runs' extent. */
LvTime lv_comparison_resolve(const LvComparedRun *run, const LvTimeSpec *spec);
