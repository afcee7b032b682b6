/* The actions of an analysis page's Export menu: export.figure, export.copy, and export.table with
 * "csv", "json" or "latex". */
#pragma once

#include <gtk/gtk.h>

#include "ui/chart-follower.h"

/* `area` shows the follower's charts. */
void lv_analysis_export_attach(GtkWidget *page, LvChartFollower *follower, GtkWidget *area);
