#include "render/overlays.h"

#include <glib/gi18n-lib.h>

#include "analysis/waiting/clocks.h"
#include "render/layout-private.h"
#include "render/timeline-private.h"

struct LvOverlayShelf {
  GMutex lock;
  LvOverlays ready;   /* but for the chain */
  GHashTable *chains; /* by stop */
};

LvOverlayShelf *lv_overlay_shelf_new(void) {
  LvOverlayShelf *shelf = g_new0(LvOverlayShelf, 1);
  g_mutex_init(&shelf->lock);
  shelf->chains = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)lv_wait_chain_free);
  return shelf;
}

void lv_overlay_shelf_free(LvOverlayShelf *shelf) {
  g_hash_table_unref(shelf->chains);
  g_mutex_clear(&shelf->lock);
  g_free(shelf);
}

const LvWaitStates *lv_overlays_get_corrected_waits(LvTrace *trace, GCancellable *cancellable,
                                                    GError **error) {
  if (lv_trace_property(trace, "derivation"))
    return lv_wait_states_get(trace, cancellable, error);
  const LvClocks *clocks = lv_clocks_get(trace, cancellable, error);
  return clocks ? lv_wait_states_get(clocks->corrected ?: trace, cancellable, error) : NULL;
}

static bool marks_waits(const LvView *view) {
  return view->shows_waits || view->explained.container != LV_NONE;
}

static bool make(LvTrace *trace, const LvView *view, bool is_for_descriptions, LvOverlays *made,
                 GCancellable *cancellable, GError **error) {
  if (is_for_descriptions) {
    made->told = lv_overlays_get_corrected_waits(trace, cancellable, error);
    if (!made->told)
      return false;
  }
  if (!lv_view_has_overlays(view))
    return true;
  made->waits = lv_wait_states_get(trace, cancellable, error);
  if (made->waits && marks_waits(view))
    made->index = lv_wait_index_get(trace, cancellable, error);
  if (!made->waits || (marks_waits(view) && !made->index))
    return false;
  if (view->shows_critical_path)
    made->critical_path = lv_critical_path_get(trace, cancellable, error);
  return !view->shows_critical_path || made->critical_path;
}

bool lv_overlays_prepare(LvTimeline *timeline, const LvView *view, bool is_for_descriptions,
                         GCancellable *cancellable, GError **error) {
  LvOverlays made = {0};
  if (lv_overlays_peek(timeline, view, &made) && (made.told || !is_for_descriptions))
    return true;
  made = (LvOverlays){0};
  if (!make(lv_timeline_trace(timeline), view, is_for_descriptions, &made, cancellable, error))
    return false;
  const uint32_t stop = made.waits ? lv_wait_find(made.waits, view->explained) : LV_NONE;
  g_autoptr(LvWaitChain) chain = stop != LV_NONE ? lv_wait_chain_new(made.waits, stop) : NULL;

  LvOverlayShelf *shelf = lv_timeline_overlay_shelf(timeline);
  LvOverlays *ready = &shelf->ready;
  g_mutex_lock(&shelf->lock);
  ready->waits = made.waits ?: ready->waits;
  ready->index = made.index ?: ready->index;
  ready->critical_path = made.critical_path ?: ready->critical_path;
  ready->told = made.told ?: ready->told;
  if (chain && !g_hash_table_contains(shelf->chains, GUINT_TO_POINTER(stop)))
    g_hash_table_insert(shelf->chains, GUINT_TO_POINTER(stop), g_steal_pointer(&chain));
  g_mutex_unlock(&shelf->lock);
  return true;
}

bool lv_overlays_peek(LvTimeline *timeline, const LvView *view, LvOverlays *overlays) {
  LvOverlayShelf *shelf = lv_timeline_overlay_shelf(timeline);
  g_mutex_lock(&shelf->lock);
  const LvOverlays *ready = &shelf->ready;
  const LvWaitStates *waits = lv_view_has_overlays(view) ? ready->waits : NULL;
  const uint32_t stop = waits ? lv_wait_find(waits, view->explained) : LV_NONE;
  *overlays = (LvOverlays){
      .waits = waits,
      .index = marks_waits(view) ? ready->index : NULL,
      .critical_path = view->shows_critical_path ? ready->critical_path : NULL,
      .chain = g_hash_table_lookup(shelf->chains, GUINT_TO_POINTER(stop)),
      .told = waits ?: ready->told,
  };
  g_mutex_unlock(&shelf->lock);
  return (waits || !lv_view_has_overlays(view)) && (overlays->index || !marks_waits(view)) &&
         (overlays->critical_path || !view->shows_critical_path) &&
         (overlays->chain || stop == LV_NONE);
}

const LvOverlays *lv_layout_overlays(const LvLayout *layout) {
  return &layout->overlays;
}

bool lv_overlays_has_waits(const LvWaitStates *waits) {
  for (LvWaitKind kind = 0; kind < LV_N_WAIT_KINDS; kind++)
    if (lv_wait_kind_counts(kind) && waits->ticks[kind] > 0)
      return true;
  return false;
}

const char *lv_overlays_caveat(const LvWaitStates *waits) {
  bool has_unknown = waits->graph->n_stops == 0;
  for (LvWaitKind kind = 0; kind < LV_N_WAIT_KINDS; kind++)
    has_unknown |= lv_wait_kind_counts(kind) && waits->is_unknown[kind];
  if (lv_overlays_has_waits(waits))
    return has_unknown ? _("Some kinds of waiting are unknown.") : NULL;
  return has_unknown ? _("Waits are unknown for this trace.") : _("No call waits in this trace.");
}

uint32_t lv_wait_find(const LvWaitStates *waits, LvCallSpot spot) {
  const LvGraph *graph = waits->graph;
  if (spot.container == LV_NONE)
    return LV_NONE;
  uint32_t low = graph->first_stop[spot.container];
  const uint32_t end = graph->first_stop[spot.container + 1];
  for (uint32_t high = end; low < high;) {
    const uint32_t middle = low + (high - low) / 2;
    const uint32_t row = graph->stops[middle].begin_row;
    if (row == LV_NONE || row < spot.row)
      low = middle + 1;
    else
      high = middle;
  }
  for (; low < end && graph->stops[low].begin_row == spot.row; low++)
    if (waits->of_stop[low].kind != LV_WAIT_NONE && waits->of_stop[low].ticks > 0)
      return low;
  return LV_NONE;
}

LvCallSpot lv_call_spot_of_pick(const LvTrace *trace, LvPick pick) {
  if (pick.kind != LV_PICK_CALL || trace->containers[pick.container].main_track != pick.track)
    return LV_NO_CALL_SPOT;
  return (LvCallSpot){pick.container, (uint32_t)pick.row};
}

LvPick lv_pick_stop(const LvGraph *graph, uint32_t stop) {
  const LvTrace *trace = graph->trace;
  const LvStop *found = &graph->stops[stop];
  const LvId track = trace->containers[found->container].main_track;
  const LvPick call =
      found->begin_row != LV_NONE && track != LV_NONE
          ? lv_pick_call(trace, &trace->tracks[track], found->begin_row, LV_INNERMOST)
          : (LvPick){0};
  return call.kind == LV_PICK_CALL ? call : lv_pick_container(found->container);
}
