/* What a file needs to define actions on a page. Each has one table, ending with an empty entry,
 * which page-actions.c lists. */
#pragma once

#include "ui/trace-page.h"

typedef struct {
  const char *name;
  void (*run)(LvTracePage *page, double amount);
  double amount;
  const char *keys[6];
  bool (*is_on)(LvTracePage *page);       /* for a toggle, which `run` flips */
  bool (*is_possible)(LvTracePage *page); /* optional */
} LvPageAction;

static inline const LvTrace *lv_trace_page_get_trace(LvTracePage *page) {
  return lv_document_get_trace(lv_trace_page_get_document(page));
}

static inline const LvView *lv_trace_page_get_view(LvTracePage *page) {
  return lv_document_get_view(lv_trace_page_get_document(page));
}

static inline void lv_trace_page_set_view(LvTracePage *page, const LvView *view) {
  lv_document_set_view(lv_trace_page_get_document(page), view);
}

extern const LvPageAction lv_time_actions[];

extern const LvPageAction lv_selection_actions[];

extern const LvPageAction lv_undo_actions[];

extern const LvPageAction lv_pick_actions[];

extern const LvPageAction lv_row_actions[];
extern const LvPageAction lv_row_menu_actions[];
extern const LvPageAction lv_stack_actions[];

extern const LvPageAction lv_counter_actions[];

extern const LvPageAction lv_message_actions[];

extern const LvPageAction lv_wait_actions[];

extern const LvPageAction lv_find_actions[];

extern const LvPageAction lv_display_actions[];

extern const LvPageAction lv_analysis_actions[];

extern const LvPageAction lv_comparison_actions[];
