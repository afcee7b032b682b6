/* A window: the welcome page or a trace's page, and the loading of the next one. */
#pragma once

#include "ui/load-job.h"
#include "ui/notice.h"
#include "ui/trace-page.h"

#define LV_TYPE_WINDOW (lv_window_get_type())
G_DECLARE_FINAL_TYPE(LvWindow, lv_window, LV, WINDOW, GtkApplicationWindow)

/* It waits for `job`, or shows the welcome page if that is NULL. */
LvWindow *lv_window_new(GtkApplication *application, LvLoadJob *job);

/* Loads the first trace of `paths` here, and each other in a new window. What is shown stays until
 * the new trace has loaded. */
void lv_window_open(LvWindow *self, const char *const *paths);
void lv_window_cancel_loading(LvWindow *self);

/* The one that is shown, or NULL. */
LvTracePage *lv_window_get_page(LvWindow *self);

LvNotice *lv_window_get_notice(LvWindow *self);
