/* Switches for what joins the rows. */
#include "ui/page-action.h"

static bool shows_messages(LvTracePage *page) {
  return lv_trace_page_get_view(page)->shows_messages;
}

static void toggle_messages(LvTracePage *page, double unused) {
  g_autoptr(LvView) view = lv_view_copy(lv_trace_page_get_view(page));
  view->shows_messages = !view->shows_messages;
  lv_trace_page_set_view(page, view);
}

static bool shows_collectives(LvTracePage *page) {
  return lv_trace_page_get_view(page)->shows_collectives;
}

static void toggle_collectives(LvTracePage *page, double unused) {
  g_autoptr(LvView) view = lv_view_copy(lv_trace_page_get_view(page));
  view->shows_collectives = !view->shows_collectives;
  lv_trace_page_set_view(page, view);
}

static bool shows_other_links(LvTracePage *page) {
  return lv_trace_page_get_view(page)->shows_other_links;
}

static void toggle_other_links(LvTracePage *page, double unused) {
  g_autoptr(LvView) view = lv_view_copy(lv_trace_page_get_view(page));
  view->shows_other_links = !view->shows_other_links;
  lv_trace_page_set_view(page, view);
}

static bool filters_messages(LvTracePage *page) {
  return lv_message_filter_is_set(lv_trace_page_get_view(page)->message_filter);
}

static void clear_message_filter(LvTracePage *page, double unused) {
  g_autoptr(LvView) view = lv_view_copy(lv_trace_page_get_view(page));
  view->message_filter = LV_ALL_MESSAGES;
  lv_trace_page_set_view(page, view);
}

const LvPageAction lv_message_actions[] = {
    {"messages", toggle_messages, .is_on = shows_messages},
    {"collectives", toggle_collectives, .is_on = shows_collectives, .is_possible = shows_messages},
    {"other-links", toggle_other_links, .is_on = shows_other_links, .is_possible = shows_messages},
    {"clear-message-filter", clear_message_filter, .is_possible = filters_messages},
    {0},
};
