/* All that a window shows of one document: its problems, timeline, panes and status line. */
#pragma once

#include "ui/analysis-pane.h"
#include "ui/canvas.h"
#include "ui/find-bar.h"

#define LV_TYPE_TRACE_PAGE (lv_trace_page_get_type())
G_DECLARE_FINAL_TYPE(LvTracePage, lv_trace_page, LV, TRACE_PAGE, GtkBox)

LvTracePage *lv_trace_page_new(LvDocument *document);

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
