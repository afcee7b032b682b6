/* Zooming and panning. */
#include <math.h>

#include "ui/page-action.h"

#define ZOOM_STEP 1.5
#define PAN_STEP 0.1

static void zoom_time(LvTracePage *page, double factor) {
  lv_canvas_zoom_time(lv_trace_page_get_canvas(page), factor);
}

static void show_all(LvTracePage *page, double unused) {
  g_autoptr(LvView) view = lv_view_copy(lv_trace_page_get_view(page));
  lv_view_show_all(view);
  view->row_height = LV_FIT_ROWS;
  view->scroll = 0;
  lv_trace_page_set_view(page, view);
}

static void pan(LvTracePage *page, double share) {
  g_autoptr(LvView) view = lv_view_copy(lv_trace_page_get_view(page));
  lv_view_pan(view, share);
  lv_trace_page_set_view(page, view);
}

const LvPageAction lv_time_actions[] = {
    {"zoom-in", zoom_time, ZOOM_STEP, .keys = {"plus", "w", "equal", "KP_Add", "<Control>plus"}},
    {"zoom-out", zoom_time, 1 / ZOOM_STEP, .keys = {"minus", "s", "KP_Subtract", "<Control>minus"}},
    {"show-all", show_all, .keys = {"<Control>0", "<Control>KP_0"}},
    {"pan-earlier", pan, .amount = -PAN_STEP, .keys = {"a"}},
    {"pan-later", pan, .amount = PAN_STEP, .keys = {"d"}},
    {"go-to-start", pan, .amount = -INFINITY},
    {"go-to-end", pan, .amount = INFINITY},
    {0},
};
