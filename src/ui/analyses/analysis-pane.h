/* Shares its room between the timeline and the open page of analysis, above a row of tabs with one
 * for each kind of chart. The view says which page is open; pages are built on first use. */
#pragma once

#include "ui/timeline/canvas.h"

#define LV_TYPE_ANALYSIS_PANE (lv_analysis_pane_get_type())
G_DECLARE_FINAL_TYPE(LvAnalysisPane, lv_analysis_pane, LV, ANALYSIS_PANE, GtkBox)

/* `timeline` holds `canvas`, which is the first run's, and has no parent yet. */
LvAnalysisPane *lv_analysis_pane_new(GtkWidget *timeline, LvCanvas *canvas);

/* The run that pages are about, unless they take all the compared runs. */
void lv_analysis_pane_set_active(LvAnalysisPane *self, LvCanvas *canvas);

/* Opens the page that was last open, or folds the pane to its tabs. */
bool lv_analysis_pane_is_open(LvAnalysisPane *self);
void lv_analysis_pane_set_open(LvAnalysisPane *self, bool is_open);

/* Opens the page that many tabs further, going round. */
void lv_analysis_pane_turn(LvAnalysisPane *self, int steps);

/* The open page then takes the timeline's room too. */
bool lv_analysis_pane_is_maximized(LvAnalysisPane *self);
void lv_analysis_pane_set_maximized(LvAnalysisPane *self, bool is_maximized);

/* All LvTraces of the window. Pages offer those but their own as further runs, unless runs
 * are compared. */
void lv_analysis_pane_set_traces(LvAnalysisPane *self, const GPtrArray *traces);

/* They are made afresh if they are opened again. */
void lv_analysis_pane_drop_hidden_pages(LvAnalysisPane *self);
