/* Choosing, sorting, sizing and scrolling the rows. */
#include "ui/page-action.h"

#include "render/fold-levels.h"
#include "ui/row-sorter.h"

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
  const LvTrace *trace = lv_trace_page_get_trace(page);
  g_autofree bool *is_parent = g_new0(bool, trace->n_containers);
  for (LvId container = LV_ROOT + 1; container < trace->n_containers; container++)
    is_parent[container] = trace->containers[container].n_descendants > 0;
  g_autoptr(LvView) view = lv_view_copy(lv_trace_page_get_view(page));
  lv_view_set_marks(view, LV_MARK_FOLDED, is_parent);
  lv_trace_page_set_view(page, view);
}

static void clear_mark(LvTracePage *page, double mark) {
  g_autoptr(LvView) view = lv_view_copy(lv_trace_page_get_view(page));
  lv_view_set_marks(view, (LvMark)mark, NULL);
  lv_trace_page_set_view(page, view);
}

static bool has_groups(LvTracePage *page) {
  const LvTrace *trace = lv_trace_page_get_trace(page);
  for (LvId container = trace->n_containers - 1; container > LV_ROOT; container--)
    if (trace->containers[container].depth > 1)
      return true;
  return false;
}

static bool has_folds(LvTracePage *page) {
  return lv_view_has_any_mark(lv_trace_page_get_view(page), LV_MARK_FOLDED);
}

static bool has_hidden(LvTracePage *page) {
  return lv_view_has_any_mark(lv_trace_page_get_view(page), LV_MARK_HIDDEN);
}

static bool has_pins(LvTracePage *page) {
  return lv_view_has_any_mark(lv_trace_page_get_view(page), LV_MARK_PINNED);
}

static void step_folds(LvTracePage *page, double direction) {
  const LvTrace *trace = lv_trace_page_get_trace(page);
  g_autoptr(LvView) view = lv_view_copy(lv_trace_page_get_view(page));
  if (direction > 0)
    lv_view_fold_level(view, trace);
  else
    lv_view_unfold_level(view, trace);
  lv_trace_page_set_view(page, view);
}

static bool shows_empty(LvTracePage *page) {
  return lv_trace_page_get_view(page)->rows.shows_empty;
}

static void toggle_empty(LvTracePage *page, double unused) {
  g_autoptr(LvView) view = lv_view_copy(lv_trace_page_get_view(page));
  view->rows.shows_empty = !view->rows.shows_empty;
  lv_trace_page_set_view(page, view);
}

static void sort(LvTracePage *page, double kind) {
  lv_row_sorter_sort(lv_trace_page_get_document(page), (LvSortKind)kind, LV_NONE);
}

static bool is_sorted(LvTracePage *page) {
  return lv_trace_page_get_view(page)->rows.order != NULL;
}

static void sort_as_traced(LvTracePage *page, double unused) {
  lv_row_sorter_reset(lv_trace_page_get_document(page));
}

static bool is_sorted_by_time(LvTracePage *page) {
  return is_sorted(page) && lv_trace_page_get_view(page)->rows.order->ticks;
}

static void sort_again(LvTracePage *page, double unused) {
  const LvSortKey *key = &lv_trace_page_get_view(page)->rows.order->key;
  lv_row_sorter_sort(lv_trace_page_get_document(page), key->kind, key->state);
}

const LvPageAction lv_row_actions[] = {
    {"taller-rows", zoom_rows, .amount = ROW_STEP, .keys = {"<Shift>w"}},
    {"shorter-rows", zoom_rows, .amount = 1 / ROW_STEP, .keys = {"<Shift>s"}},
    {"scroll-up", scroll, .amount = -SCROLL_STEP},
    {"scroll-down", scroll, .amount = SCROLL_STEP},
    {"page-up", scroll, .amount = -PAGE_STEP},
    {"page-down", scroll, .amount = PAGE_STEP},
    {"fold-all", .run = fold_all},
    {"unfold-all", clear_mark, .amount = LV_MARK_FOLDED},
    {"fold-level", step_folds, .amount = 1, .keys = {"l"}, .is_possible = has_groups},
    {"unfold-level", step_folds, .amount = -1, .keys = {"<Shift>l"}, .is_possible = has_folds},
    {"show-hidden", clear_mark, .amount = LV_MARK_HIDDEN, .keys = {"<Shift>h"},
     .is_possible = has_hidden},
    {"unpin-all", clear_mark, .amount = LV_MARK_PINNED, .keys = {"<Shift>p"},
     .is_possible = has_pins},
    {"empty-rows", toggle_empty, .is_on = shows_empty},
    {"sort-as-traced", sort_as_traced, .is_possible = is_sorted},
    {"sort-by-name", sort, .amount = LV_SORT_NAME},
    {"sort-by-work", sort, .amount = LV_SORT_USEFUL},
    {"sort-by-mpi", sort, .amount = LV_SORT_MPI},
    {"sort-again", sort_again, .is_possible = is_sorted_by_time},
    {0},
};
