/* Adding runs to a page, and aligning them. */
#include <math.h>

#include "ui/open-dialogs.h"
#include "ui/page-action.h"

/* Shares of the visible range. */
#define STEP 0.02
#define FINE_STEP 0.001

static void compare_with(LvTracePage *page, double unused) {
  lv_open_dialog_show_for_comparison(
      LV_TAB(gtk_widget_get_ancestor(GTK_WIDGET(page), LV_TYPE_TAB)));
}

static void align(LvTracePage *page, double unused) {
  lv_analysis_pane_set_maximized(lv_trace_page_get_analysis_pane(page), false);
  lv_run_stack_offer_alignment(lv_trace_page_get_runs(page));
}

static void align_starts(LvTracePage *page, double unused) {
  lv_coupling_align_starts(lv_trace_page_get_coupling(page));
}

static void shift(LvTracePage *page, double share) {
  const LvView *view = lv_trace_page_get_view(page);
  const LvTime ticks = (LvTime)ceil(fabs(share) * (double)(view->to - view->from));
  lv_coupling_shift(lv_trace_page_get_coupling(page), lv_trace_page_get_document(page),
                    share < 0 ? -ticks : ticks);
}

const LvPageAction lv_comparison_actions[] = {
    {"compare-with", compare_with, .keys = {"<Control>d"}},
    {"align", align, .keys = {"<Control><Shift>d"}, .is_possible = lv_trace_page_is_comparison},
    {"align-starts", align_starts, .keys = {"<Alt>Home"},
     .is_possible = lv_trace_page_is_comparison},
    {"shift-earlier", shift, -STEP, .keys = {"<Alt>Left"},
     .is_possible = lv_trace_page_is_comparison},
    {"shift-later", shift, STEP, .keys = {"<Alt>Right"},
     .is_possible = lv_trace_page_is_comparison},
    {"nudge-earlier", shift, -FINE_STEP, .keys = {"<Alt><Shift>Left"},
     .is_possible = lv_trace_page_is_comparison},
    {"nudge-later", shift, FINE_STEP, .keys = {"<Alt><Shift>Right"},
     .is_possible = lv_trace_page_is_comparison},
    {0},
};
