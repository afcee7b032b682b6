/* Selecting by keyboard, bookmarks, and going to a time. */
#include "render/saving/destination.h"
#include "render/selecting.h"
#include "ui/go-to-popover.h"
#include "ui/page-action.h"

static LvPick pick_of(LvTracePage *page) {
  return lv_document_get_pick(lv_trace_page_get_document(page));
}

static bool has_pick(LvTracePage *page) {
  return pick_of(page).kind != LV_PICK_NOTHING;
}

static bool has_selection(LvTracePage *page) {
  return !lv_selection_is_empty(&lv_trace_page_get_view(page)->selection);
}

static bool has_either(LvTracePage *page) {
  return has_selection(page) || has_pick(page);
}

/* The selection's, or else the pick's. */
static void get_span(LvTracePage *page, LvTime *from, LvTime *to) {
  *from = lv_trace_page_get_view(page)->selection.from;
  *to = lv_trace_page_get_view(page)->selection.to;
  if (!has_selection(page))
    lv_pick_span(lv_trace_page_get_trace(page), pick_of(page), from, to);
}

static void select_visible(LvTracePage *page, double unused) {
  g_autoptr(LvView) view = lv_view_copy(lv_trace_page_get_view(page));
  lv_selection_clear(&view->selection);
  lv_selection_set_range(&view->selection, lv_trace_page_get_trace(page), view->from, view->to);
  lv_trace_page_set_view(page, view);
}

static void select_pick(LvTracePage *page, double extends) {
  g_autoptr(LvView) view = lv_view_copy(lv_trace_page_get_view(page));
  LvTime from = 0;
  LvTime to = 0;
  lv_pick_span(lv_trace_page_get_trace(page), pick_of(page), &from, &to);
  if (extends == 0)
    lv_selection_clear(&view->selection);
  lv_selection_extend(&view->selection, lv_trace_page_get_trace(page), from, to,
                      pick_of(page).container);
  lv_trace_page_set_view(page, view);
}

static void fit(LvTracePage *page, double unused) {
  LvCanvas *canvas = lv_trace_page_get_canvas(page);
  if (!has_selection(page))
    lv_canvas_go_to(canvas, pick_of(page));
  const LvLayout *layout = lv_canvas_get_layout(canvas);
  g_autoptr(LvView) view = lv_view_copy(lv_layout_view(layout));
  LvTime from = 0;
  LvTime to = 0;
  get_span(page, &from, &to);
  lv_destination_show(view, from, to);
  view->scroll = lv_selecting_scroll_into_sight(layout);
  lv_trace_page_set_view(page, view);
}

static bool has_anything(LvTracePage *page) {
  return has_either(page) || lv_trace_page_get_view(page)->explained.container != LV_NONE;
}

static void clear(LvTracePage *page, double unused) {
  g_autoptr(LvView) view = lv_view_copy(lv_trace_page_get_view(page));
  lv_selection_clear(&view->selection);
  view->explained = LV_NO_CALL_SPOT;
  lv_trace_page_set_view(page, view);
  lv_document_set_pick(lv_trace_page_get_document(page), (LvPick){0});
}

static void add_bookmark(LvTracePage *page, double unused) {
  g_autoptr(LvView) view = lv_view_copy(lv_trace_page_get_view(page));
  LvTime from = lv_canvas_get_pointer_time(lv_trace_page_get_canvas(page));
  LvTime to = from;
  if (has_either(page))
    get_span(page, &from, &to);
  if (lv_bookmarks_find(view->bookmarks, from, to) == LV_NONE)
    lv_bookmarks_put(&view->bookmarks, from, to, NULL);
  lv_trace_page_set_view(page, view);
  if (gtk_widget_get_visible(lv_trace_page_get_side_pane(page)))
    lv_trace_page_show_side_page(page, "marks");
}

static void go_to_time(LvTracePage *page, double unused) {
  lv_go_to_popover_show(lv_trace_page_get_canvas(page));
}

const LvPageAction lv_selection_actions[] = {
    {"select-visible", select_visible, .keys = {"<Control>a"}},
    {"select-pick", select_pick, .amount = 0, .keys = {"v"}, .is_possible = has_pick},
    {"extend-selection", select_pick, .amount = 1, .keys = {"<Shift>v"}, .is_possible = has_pick},
    {"fit-selection", fit, .keys = {"f"}, .is_possible = has_either},
    {"clear-selection", clear, .keys = {"Escape"}, .is_possible = has_anything},
    {"add-bookmark", add_bookmark, .keys = {"m"}},
    {"go-to-time", go_to_time, .keys = {"<Control>g"}},
    {0},
};
