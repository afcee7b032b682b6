/* Finding calls and events. */
#include "ui/page-action.h"

static void find(LvTracePage *page, double unused) {
  lv_find_bar_open(lv_trace_page_get_find_bar(page));
}

static void step(LvTracePage *page, double which) {
  lv_find_bar_step(lv_trace_page_get_find_bar(page), (LvFindStep)which);
}

const LvPageAction lv_find_actions[] = {
    {"find", find, .keys = {"<Control>f", "slash"}},
    {"find-next", step, LV_FIND_NEXT, .keys = {"F3"}},
    {"find-previous", step, LV_FIND_PREVIOUS, .keys = {"<Shift>F3"}},
    {"find-longest", step, .amount = LV_FIND_LONGEST},
    {0},
};
