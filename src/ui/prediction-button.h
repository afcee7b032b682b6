/* Opens the run that a what-if page predicts in a new tab, alone or below the measured one. It is
 * made on a worker. */
#pragma once

#include <gtk/gtk.h>

#include "ui/chart-follower.h"

#define LV_TYPE_PREDICTION_BUTTON (lv_prediction_button_get_type())
G_DECLARE_FINAL_TYPE(LvPredictionButton, lv_prediction_button, LV, PREDICTION_BUTTON, GtkButton)

/* A box with both buttons. */
GtkWidget *lv_prediction_button_new(LvDocument *document, LvChartFollower *follower);
