/* Folding, maximising and turning the analysis pane. */
#include "ui/page-action.h"

static bool is_open(LvTracePage *page) {
  return lv_analysis_pane_is_open(lv_trace_page_get_analysis_pane(page));
}

static void toggle_open(LvTracePage *page, double unused) {
  lv_analysis_pane_set_open(lv_trace_page_get_analysis_pane(page), !is_open(page));
}

static bool is_maximized(LvTracePage *page) {
  return lv_analysis_pane_is_maximized(lv_trace_page_get_analysis_pane(page));
}

static void toggle_maximized(LvTracePage *page, double unused) {
  lv_analysis_pane_set_maximized(lv_trace_page_get_analysis_pane(page), !is_maximized(page));
}

static void turn(LvTracePage *page, double steps) {
  lv_analysis_pane_turn(lv_trace_page_get_analysis_pane(page), (int)steps);
}

const LvPageAction lv_analysis_actions[] = {
    {"analysis-pane", toggle_open, .keys = {"<Control>F9"}, .is_on = is_open},
    {"maximize-analysis", toggle_maximized, .keys = {"<Shift>F9"}, .is_on = is_maximized},
    {"next-analysis", turn, 1, .keys = {"<Alt>Page_Down"}},
    {"previous-analysis", turn, -1, .keys = {"<Alt>Page_Up"}},
    {0},
};
