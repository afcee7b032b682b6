/* Lets the user tick the regions that a Score-P filter leaves out, and saves that filter. */
#pragma once

#include "ui/window.h"

#define LV_TYPE_FILTER_DIALOG (lv_filter_dialog_get_type())
G_DECLARE_FINAL_TYPE(LvFilterDialog, lv_filter_dialog, LV, FILTER_DIALOG, GtkDialog)

/* Takes `names`, the strings (LvId) of the regions to tick at first. If none of them is a
 * candidate, the tiny and frequent regions are ticked. The window has a page. */
void lv_filter_dialog_show(LvWindow *window, LvTrace *trace, GArray *names);
