/* Shows how far a trace has loaded, with a button for "win.cancel-loading". */
#pragma once

#include <gtk/gtk.h>

#include "ui/load-job.h"

#define LV_TYPE_PROGRESS_CARD (lv_progress_card_get_type())
G_DECLARE_FINAL_TYPE(LvProgressCard, lv_progress_card, LV, PROGRESS_CARD, GtkBox)

/* The card appears only if the job takes a while. NULL hides it. */
void lv_progress_card_set_job(LvProgressCard *self, LvLoadJob *job);
