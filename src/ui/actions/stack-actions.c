/* How all rows show call stacks. */
#include "ui/page-action.h"

#include "render/stack-depth.h"
#include "ui/row-menu.h"

static bool has_stacks(LvTracePage *page) {
  return lv_layout_has_stacks(lv_canvas_get_layout(lv_trace_page_get_canvas(page)));
}

static bool shows_flames(LvTracePage *page) {
  return lv_view_has_mark(lv_trace_page_get_view(page), LV_ROOT, LV_MARK_FLAME);
}

static void toggle_flames(LvTracePage *page, double unused) {
  lv_canvas_set_flames(lv_trace_page_get_canvas(page), LV_ROOT, !shows_flames(page));
}

/* One step below the deepest call is no cut at all. */
static void change_depth(LvTracePage *page, double step) {
  const uint32_t deepest = lv_trace_find_deepest(lv_trace_page_get_trace(page));
  g_autoptr(LvView) view = lv_view_copy(lv_trace_page_get_view(page));
  const double depth = MAX((view->depth == LV_ALL_DEPTHS ? deepest : view->depth) + step, 1);
  view->depth = depth < deepest ? (uint32_t)depth : LV_ALL_DEPTHS;
  lv_trace_page_set_view(page, view);
}

static void color_by(LvTracePage *page, double choice) {
  g_autoptr(LvView) view = lv_view_copy(lv_trace_page_get_view(page));
  view->color_by = view->color_by == (LvColorBy)choice ? LV_COLOR_BY_STATE : (LvColorBy)choice;
  lv_trace_page_set_view(page, view);
}

static bool colors_by_category(LvTracePage *page) {
  return lv_trace_page_get_view(page)->color_by == LV_COLOR_BY_CATEGORY;
}

static bool colors_by_caller(LvTracePage *page) {
  return lv_trace_page_get_view(page)->color_by == LV_COLOR_BY_CALLER;
}

const LvPageAction lv_stack_actions[] = {
    {"flames", toggle_flames, .keys = {"<Shift>c"}, .is_on = shows_flames,
     .is_possible = has_stacks},
    {"cut-shallower", change_depth, .amount = -1, .is_possible = has_stacks},
    {"cut-deeper", change_depth, .amount = 1, .is_possible = has_stacks},
    {"color-by-category", color_by, .amount = LV_COLOR_BY_CATEGORY, .is_on = colors_by_category},
    {"color-by-caller", color_by, .amount = LV_COLOR_BY_CALLER, .is_on = colors_by_caller},
    {0},
};
