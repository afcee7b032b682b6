/* One run in a window, or several that are compared, from the start of their loading: the progress,
 * then the page, and the offer to reload. A tab whose first load fails or is cancelled destroys
 * itself.
 *
 * Signal: changed()   its page, its title, or whether it is loading */
#pragma once

#include "ui/arrivals.h"
#include "ui/trace-page.h"

#define LV_TYPE_TAB (lv_tab_get_type())
G_DECLARE_FINAL_TYPE(LvTab, lv_tab, LV, TAB, GtkOverlay)

/* Put it in an LvWindow before the main loop runs again. */
LvTab *lv_tab_new(LvLoadJob *job);

/* For one that no page has shown. */
LvTab *lv_tab_new_for_document(LvDocument *document);

/* An LvRunLoad for each run that it has or awaits. */
GPtrArray *lv_tab_dup_runs(LvTab *self);

/* Compares its runs with these LvRunLoads, once all have ended; the old page stays until then.
 * Those that fail are told of and left out. */
void lv_tab_add_runs(LvTab *self, const GPtrArray *loads, LvPurpose purpose);

/* A run that has bookmarks to lose gets a tab of its own. */
void lv_tab_take_out(LvTab *self, LvDocument *document);

/* Whether any of its runs was read from a file. */
bool lv_tab_can_reload(LvTab *self);

/* NULL until the trace has loaded. Each reload makes a new one. */
LvTracePage *lv_tab_get_page(LvTab *self);

/* Plain text. */
const char *lv_tab_get_title(LvTab *self);

/* What stands for it in the tab bar. Not owned. */
GtkWidget *lv_tab_get_label(LvTab *self);

bool lv_tab_is_loading(LvTab *self);
void lv_tab_cancel_loading(LvTab *self);

/* Reads the files again and keeps the views; the old page stays until then. A `time_unit` is for
 * the active run alone, and holds for later reloads too, which pass NULL. */
void lv_tab_reload(LvTab *self, const char *time_unit);

/* Saved views. Saving and applying need a page. */

/* The file that it was opened from or last saved to, or NULL. */
const char *lv_tab_get_view_path(LvTab *self);

bool lv_tab_save_view(LvTab *self, const char *path, GError **error);

/* The view changes a moment later, and keeps its bookmarks beside the file's. A notice says what
 * did not match. */
bool lv_tab_apply_view(LvTab *self, const char *path, GError **error);

bool lv_tab_has_unsaved_bookmarks(LvTab *self);
