/* Moving the pick. */
#include "ui/page-action.h"

#include "ui/inspector.h"

static LvInspector *inspector_of(LvTracePage *page) {
  return lv_inspector_of(lv_trace_page_get_canvas(page));
}

static void step_state(LvTracePage *page, double direction) {
  lv_inspector_step(inspector_of(page), LV_STRIDE_STATE, (int)direction);
}

static void step_row(LvTracePage *page, double direction) {
  lv_inspector_step(inspector_of(page), LV_STRIDE_ROW, (int)direction);
}

static void follow_message(LvTracePage *page, double direction) {
  lv_inspector_step(inspector_of(page), LV_STRIDE_MESSAGE, (int)direction);
}

const LvPageAction lv_pick_actions[] = {
    {"previous-state", step_state, -1, .keys = {"comma"}},
    {"next-state", step_state, 1, .keys = {"period"}},
    {"pick-above", step_row, -1, .keys = {"<Alt>Up"}},
    {"pick-below", step_row, 1, .keys = {"<Alt>Down"}},
    {"go-to-sender", follow_message, -1, .keys = {"bracketleft"}},
    {"go-to-receiver", follow_message, 1, .keys = {"bracketright"}},
    {0},
};
