/* A window: its traces in tabs, or the welcome page while it has none. */
#pragma once

#include "ui/notice.h"
#include "ui/tab.h"

#define LV_TYPE_WINDOW (lv_window_get_type())
G_DECLARE_FINAL_TYPE(LvWindow, lv_window, LV, WINDOW, GtkApplicationWindow)

LvWindow *lv_window_new(GtkApplication *application);

/* The one that holds `widget`, which must be in one. */
static inline LvWindow *lv_window_of(void *widget) {
  return LV_WINDOW(gtk_widget_get_toplevel(widget));
}

/* Loads each trace of `paths` in a new tab, and shows the first. */
void lv_window_open(LvWindow *self, const char *const *paths);

/* The same for LvLoadJobs that have started. Several are compared in one tab, or else get a tab
 * each and an offer to compare them. */
void lv_window_open_jobs(LvWindow *self, const GPtrArray *jobs, bool compares);

/* Returns its place, which is the last. */
int lv_window_add_tab(LvWindow *self, LvTab *tab);

/* Call it before a page goes out of sight. GTK may leave that page's popover open and in use. */
void lv_window_close_popovers(LvWindow *self);

GtkNotebook *lv_window_get_tabs(LvWindow *self);

/* Those that are shown, or NULL. */
LvTab *lv_window_get_tab(LvWindow *self);
LvTracePage *lv_window_get_page(LvWindow *self);

LvNotice *lv_window_get_notice(LvWindow *self);

/* In the notice of the window that holds `widget`, if any does. */
void lv_window_tell_error(GtkWidget *widget, const char *text);
