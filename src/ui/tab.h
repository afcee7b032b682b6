/* One trace in a window, from the start of its loading: the progress, then its page, and the offer
 * to reload. A tab whose first load fails or is cancelled destroys itself.
 *
 * Signal: changed()   its page, its title, or whether it is loading */
#pragma once

#include "ui/load-job.h"
#include "ui/trace-page.h"

#define LV_TYPE_TAB (lv_tab_get_type())
G_DECLARE_FINAL_TYPE(LvTab, lv_tab, LV, TAB, GtkOverlay)

/* Put it in an LvWindow before the main loop runs again. */
LvTab *lv_tab_new(LvLoadJob *job);

/* For a document from lv_document_new_prediction. It has no file to watch or reload. */
LvTab *lv_tab_new_prediction(LvDocument *document);
bool lv_tab_is_prediction(LvTab *self);

/* NULL until the trace has loaded. Each reload makes a new one. */
LvTracePage *lv_tab_get_page(LvTab *self);

/* Those that the page was read with, as lv_reader_options_new gives them. */
GStrv lv_tab_dup_reader_options(LvTab *self);

/* Plain text. */
const char *lv_tab_get_title(LvTab *self);

/* What stands for it in the tab bar. Not owned. */
GtkWidget *lv_tab_get_label(LvTab *self);

bool lv_tab_is_loading(LvTab *self);
void lv_tab_cancel_loading(LvTab *self);

/* Reads the file again and keeps the view; the old page stays until then. A `time_unit` holds for
 * later reloads too, which pass NULL. */
void lv_tab_reload(LvTab *self, const char *time_unit);

/* Saved views. Saving and applying need a page. */

/* The file that it was opened from or last saved to, or NULL. */
const char *lv_tab_get_view_path(LvTab *self);

bool lv_tab_can_save_view(LvTab *self, GError **error);
bool lv_tab_save_view(LvTab *self, const char *path, GError **error);

/* The view changes a moment later, and keeps its bookmarks beside the file's. A notice says what
 * did not match. */
bool lv_tab_apply_view(LvTab *self, const char *path, GError **error);

bool lv_tab_has_unsaved_bookmarks(LvTab *self);
