/* Commands on one row or group: that of the context menu, the pick or the pointer. */
#include "ui/page-action.h"

#include "ui/row-menu.h"
#include "ui/row-sorter.h"

static LvRowSpot spot_of(LvTracePage *page) {
  return lv_row_menu_find_spot(lv_trace_page_get_canvas(page));
}

static bool has_row(LvTracePage *page) {
  return spot_of(page).container != LV_NONE;
}

static bool is_folded(LvTracePage *page) {
  return lv_view_has_mark(lv_trace_page_get_view(page), spot_of(page).group, LV_MARK_FOLDED);
}

static void toggle_fold(LvTracePage *page, double unused) {
  const LvId group = spot_of(page).group;
  if (group == LV_NONE)
    return;
  g_autoptr(LvView) view = lv_view_copy(lv_trace_page_get_view(page));
  lv_view_set_mark(view, group, LV_MARK_FOLDED, !is_folded(page));
  lv_trace_page_set_view(page, view);
}

static void mark_below(LvTracePage *page, LvId container, LvMark mark, bool is_set) {
  g_autoptr(LvView) view = lv_view_copy(lv_trace_page_get_view(page));
  lv_view_set_mark_below(view, lv_trace_page_get_trace(page), container, mark, is_set);
  lv_trace_page_set_view(page, view);
}

static bool is_pinned(LvTracePage *page) {
  return spot_of(page).pin != LV_NONE;
}

static void toggle_pin(LvTracePage *page, double unused) {
  const LvRowSpot spot = spot_of(page);
  if (spot.container != LV_NONE)
    mark_below(page, spot.pin != LV_NONE ? spot.pin : spot.container, LV_MARK_PINNED,
               spot.pin == LV_NONE);
}

static void hide(LvTracePage *page, double unused) {
  if (has_row(page))
    mark_below(page, spot_of(page).container, LV_MARK_HIDDEN, true);
}

static bool is_flame(LvTracePage *page) {
  return lv_view_has_mark(lv_trace_page_get_view(page), spot_of(page).container, LV_MARK_FLAME);
}

static void toggle_flame(LvTracePage *page, double unused) {
  const LvRowSpot spot = spot_of(page);
  if (spot.has_stacks)
    lv_canvas_set_flames(lv_trace_page_get_canvas(page), spot.container, !is_flame(page));
}

static bool has_state(LvTracePage *page) {
  return spot_of(page).state != LV_NONE;
}

static void sort_by_state(LvTracePage *page, double unused) {
  if (has_state(page))
    lv_row_sorter_sort(lv_trace_page_get_document(page), LV_SORT_STATE, spot_of(page).state);
}

/* Keys work wherever the pointer goes, so only the open menu disables what does not apply. */
static bool is_for_keys(LvTracePage *page) {
  return !lv_row_menu_is_open(lv_trace_page_get_canvas(page));
}

static bool can_fold(LvTracePage *page) {
  return is_for_keys(page) || spot_of(page).group != LV_NONE;
}

static bool can_mark(LvTracePage *page) {
  return is_for_keys(page) || has_row(page);
}

static bool can_flame(LvTracePage *page) {
  return is_for_keys(page) || spot_of(page).has_stacks;
}

const LvPageAction lv_row_menu_actions[] = {
    {"fold-row", toggle_fold, .keys = {"x"}, .is_on = is_folded, .is_possible = can_fold},
    {"pin-row", toggle_pin, .keys = {"p"}, .is_on = is_pinned, .is_possible = can_mark},
    {"hide-row", hide, .keys = {"h"}, .is_possible = can_mark},
    {"flame-row", toggle_flame, .keys = {"c"}, .is_on = is_flame, .is_possible = can_flame},
    {"sort-by-state", sort_by_state, .is_possible = has_state},
    {0},
};
