/* Choosing, sizing and scrolling the rows. */
#include "ui/page-action.h"

#define ROW_STEP 1.25
#define SCROLL_STEP 0.1
#define PAGE_STEP 0.9

static void zoom_rows(LvTracePage *page, double factor) {
  lv_canvas_zoom_rows(lv_trace_page_get_canvas(page), factor);
}

static void scroll(LvTracePage *page, double share) {
  LvCanvas *canvas = lv_trace_page_get_canvas(page);
  lv_canvas_move(canvas, 0, share * lv_layout_plot(lv_canvas_get_layout(canvas)).height);
}

static void fold_all(LvTracePage *page, double unused) {
  const LvTrace *trace = lv_document_get_trace(lv_trace_page_get_document(page));
  g_autofree bool *is_parent = g_new0(bool, trace->n_containers);
  for (LvId container = LV_ROOT + 1; container < trace->n_containers; container++)
    is_parent[container] = trace->containers[container].n_descendants > 0;
  g_autoptr(LvView) view = lv_view_copy(lv_trace_page_get_view(page));
  lv_view_set_marks(view, LV_MARK_FOLDED, is_parent);
  lv_trace_page_set_view(page, view);
}

static void unfold_all(LvTracePage *page, double unused) {
  g_autoptr(LvView) view = lv_view_copy(lv_trace_page_get_view(page));
  lv_view_set_marks(view, LV_MARK_FOLDED, NULL);
  lv_trace_page_set_view(page, view);
}

const LvPageAction lv_row_actions[] = {
    {"taller-rows", zoom_rows, .amount = ROW_STEP, .keys = {"<Shift>w"}},
    {"shorter-rows", zoom_rows, .amount = 1 / ROW_STEP, .keys = {"<Shift>s"}},
    {"scroll-up", scroll, .amount = -SCROLL_STEP},
    {"scroll-down", scroll, .amount = SCROLL_STEP},
    {"page-up", scroll, .amount = -PAGE_STEP},
    {"page-down", scroll, .amount = PAGE_STEP},
    {"fold-all", .run = fold_all},
    {"unfold-all", .run = unfold_all},
    {0},
};
