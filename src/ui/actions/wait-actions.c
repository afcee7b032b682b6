/* The overlays' switches, and "Why is this waiting?". */
#include "render/overlays.h"
#include "ui/page-action.h"
#include "ui/row-menu.h"
#include "ui/timeline/overlay-keeper.h"

static bool shows_waits(LvTracePage *page) {
  return lv_trace_page_get_view(page)->shows_waits;
}

static bool shows_critical_path(LvTracePage *page) {
  return lv_trace_page_get_view(page)->shows_critical_path;
}

static void toggle(LvTracePage *page, double is_critical_path) {
  g_autoptr(LvView) view = lv_view_copy(lv_trace_page_get_view(page));
  bool *is_shown = is_critical_path != 0 ? &view->shows_critical_path : &view->shows_waits;
  *is_shown = !*is_shown;
  view->has_corrected_clocks |= *is_shown;
  lv_trace_page_set_view(page, view);
}

static void explain(LvTracePage *page, double unused) {
  LvCanvas *canvas = lv_trace_page_get_canvas(page);
  lv_trace_page_show_side_page(page, "details");
  lv_canvas_explain_call(canvas, lv_row_menu_find_pick(canvas));
}

/* The key works wherever the pointer goes, so only the open menu disables it. */
static bool can_explain(LvTracePage *page) {
  LvCanvas *canvas = lv_trace_page_get_canvas(page);
  if (!lv_row_menu_is_open(canvas))
    return true;
  const LvWaitStates *waits = lv_layout_overlays(lv_canvas_get_layout(canvas))->told;
  const LvCallSpot spot =
      lv_call_spot_of_pick(lv_trace_page_get_trace(page), lv_row_menu_find_pick(canvas));
  return waits ? lv_wait_find(waits, spot) != LV_NONE : spot.container != LV_NONE;
}

const LvPageAction lv_wait_actions[] = {
    {"mark-waits", toggle, 0, .keys = {"i"}, .is_on = shows_waits},
    {"critical-path", toggle, 1, .keys = {"k"}, .is_on = shows_critical_path},
    {"explain-wait", explain, .keys = {"y"}, .is_possible = can_explain},
    {0},
};
