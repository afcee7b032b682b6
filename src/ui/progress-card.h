/* Shows how far traces have loaded, with a button for "win.cancel-loading". */
#pragma once

#include <gtk/gtk.h>

#include "ui/run-load.h"

#define LV_TYPE_PROGRESS_CARD (lv_progress_card_get_type())
G_DECLARE_FINAL_TYPE(LvProgressCard, lv_progress_card, LV, PROGRESS_CARD, GtkBox)

/* The card appears only if these LvRunLoads take a while. NULL hides it. */
void lv_progress_card_set_loads(LvProgressCard *self, const GPtrArray *loads);
