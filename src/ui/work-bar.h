/* A progress bar with a Cancel button, which shows only once work has lasted a while. After Cancel
 * it offers to start again, if anyone listens for that.
 *
 * Signals: cancelled(), started(), both for the user's clicks */
#pragma once

#include <gtk/gtk.h>

#include "model/headway.h"

#define LV_TYPE_WORK_BAR (lv_work_bar_get_type())
G_DECLARE_FINAL_TYPE(LvWorkBar, lv_work_bar, LV, WORK_BAR, GtkBox)

/* Follows work that begins now, unless it follows that already. */
void lv_work_bar_begin(LvWorkBar *self, LvHeadway *headway);

/* Shows only the Start button. */
void lv_work_bar_offer(LvWorkBar *self);

/* Hides it. */
void lv_work_bar_end(LvWorkBar *self);
