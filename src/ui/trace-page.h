/* All that a window shows of one run, or of several that it compares: their problems, timelines,
 * panes and status line. What is about one run is about the active one.
 *
 * Signal: run-activated() */
#pragma once

#include "ui/analyses/analysis-pane.h"
#include "ui/run-stack.h"

#define LV_TYPE_TRACE_PAGE (lv_trace_page_get_type())
G_DECLARE_FINAL_TYPE(LvTracePage, lv_trace_page, LV, TRACE_PAGE, GtkBox)

/* Of LvDocuments that no other page has shown. */
LvTracePage *lv_trace_page_new(GPtrArray *documents);

LvCoupling *lv_trace_page_get_coupling(LvTracePage *self);
LvRunStack *lv_trace_page_get_runs(LvTracePage *self);
bool lv_trace_page_is_comparison(LvTracePage *self);

LvDocument *lv_trace_page_get_document(LvTracePage *self);
LvCanvas *lv_trace_page_get_canvas(LvTracePage *self);
LvFindBar *lv_trace_page_get_find_bar(LvTracePage *self);
LvAnalysisPane *lv_trace_page_get_analysis_pane(LvTracePage *self);

/* The parts that fold away, by their "visible" property. */
GtkWidget *lv_trace_page_get_side_pane(LvTracePage *self);
GtkWidget *lv_trace_page_get_problems_bar(LvTracePage *self);

/* Unfolds the side pane at the page of that name. */
void lv_trace_page_show_side_page(LvTracePage *self, const char *name);

/* Folds the side pane, and turns it to a page, as the other one is. */
void lv_trace_page_copy_side_pane(LvTracePage *self, LvTracePage *other);
