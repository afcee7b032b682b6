/* What a page shows, and its export. */
#include "ui/page-action.h"

#include "ui/export/export-dialog.h"

static bool colors_by_category(LvTracePage *page) {
  return lv_trace_page_get_view(page)->colors == LV_COLORS_CATEGORY;
}

static void toggle_colors(LvTracePage *page, double unused) {
  g_autoptr(LvView) view = lv_view_copy(lv_trace_page_get_view(page));
  view->colors = colors_by_category(page) ? LV_COLORS_DECLARED : LV_COLORS_CATEGORY;
  lv_trace_page_set_view(page, view);
}

static bool shows_side_pane(LvTracePage *page) {
  return gtk_widget_get_visible(lv_trace_page_get_side_pane(page));
}

static void toggle_side_pane(LvTracePage *page, double unused) {
  gtk_widget_set_visible(lv_trace_page_get_side_pane(page), !shows_side_pane(page));
}

static bool has_problems(LvTracePage *page) {
  return lv_document_get_recorded_trace(lv_trace_page_get_document(page))->n_problems > 0;
}

static bool shows_problems(LvTracePage *page) {
  return gtk_widget_get_visible(lv_trace_page_get_problems_bar(page));
}

static void toggle_problems(LvTracePage *page, double unused) {
  gtk_widget_set_visible(lv_trace_page_get_problems_bar(page), !shows_problems(page));
}

static void export_picture(LvTracePage *page, double unused) {
  lv_export_dialog_show(lv_window_of(page));
}

static void copy_picture(LvTracePage *page, double unused) {
  lv_export_to_clipboard(lv_window_of(page));
}

const LvPageAction lv_display_actions[] = {
    {"category-colors", toggle_colors, .is_on = colors_by_category},
    {"side-pane", toggle_side_pane, .keys = {"F9"}, .is_on = shows_side_pane},
    {"problems", toggle_problems, .is_on = shows_problems, .is_possible = has_problems},
    {"export", export_picture, .keys = {"<Control>e"}},
    {"copy-picture", copy_picture, .keys = {"<Control><Shift>c"}},
    {0},
};
