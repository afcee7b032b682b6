/* What the wait analyses add to a timeline. They take long, so a layout has just what was ready
 * when it was made. A window has the rest prepared on a worker, and then makes a new layout. */
#pragma once

#include "analysis/waiting/wait-chain.h"
#include "render/layout.h"
#include "render/pick.h"
#include "render/wait-index.h"

/* Each is NULL unless it is ready and, but for `told`, the view asks for it. All are valid as long
 * as the timeline. */
typedef struct {
  const LvWaitStates *waits; /* of the timeline's own times, for any of the next three */
  const LvWaitIndex *index;
  const LvCriticalPath *critical_path;
  const LvWaitChain *chain;
  const LvWaitStates *told; /* for descriptions: `waits`, or else those of corrected clocks */
} LvOverlays;

/* What a timeline keeps of them. */
typedef struct LvOverlayShelf LvOverlayShelf;

LvOverlayShelf *lv_overlay_shelf_new(void);
void lv_overlay_shelf_free(LvOverlayShelf *shelf);

/* Makes what the view asks for. With `is_for_descriptions`, also the waits that those tell. */
bool lv_overlays_prepare(LvTimeline *timeline, const LvView *view, bool is_for_descriptions,
                         GCancellable *cancellable, GError **error);

/* Never waits. Returns whether all that the view asks for is there. */
bool lv_overlays_peek(LvTimeline *timeline, const LvView *view, LvOverlays *overlays);

const LvOverlays *lv_layout_overlays(const LvLayout *layout);

/* The waits by corrected clocks, whose graph has the ids of `trace`. */
const LvWaitStates *lv_overlays_get_corrected_waits(LvTrace *trace, GCancellable *cancellable,
                                                    GError **error);

/* Why the marks are absent or incomplete, as a sentence; or NULL. */
const char *lv_overlays_caveat(const LvWaitStates *waits);

/* Whether the trace tells of any wait that counts. */
bool lv_overlays_has_waits(const LvWaitStates *waits);

/* The stop that begins at a spot, if that has a wait; or LV_NONE. */
uint32_t lv_wait_find(const LvWaitStates *waits, LvCallSpot spot);

/* No spot unless it is a call on its container's main track. */
LvCallSpot lv_call_spot_of_pick(const LvTrace *trace, LvPick pick);

/* The call that it is or lies in; else its container. */
LvPick lv_pick_stop(const LvGraph *graph, uint32_t stop);
