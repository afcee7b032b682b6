/* Opens the run that a what-if page predicts in a new tab, alone or below the measured one. It is
 * made on a worker, with a progress bar. */
#pragma once

#include <gtk/gtk.h>

#include "ui/analyses/chart-follower.h"

#define LV_TYPE_PREDICTION_BUTTONS (lv_prediction_buttons_get_type())
G_DECLARE_FINAL_TYPE(LvPredictionButtons, lv_prediction_buttons, LV, PREDICTION_BUTTONS, GtkBox)

/* A box with both buttons. */
GtkWidget *lv_prediction_button_new(LvDocument *document, LvChartFollower *follower);
