/* The actions of an analysis page's Export menu: export.figure, export.copy, and export.table with
 * "csv", "json" or "latex". */
#pragma once

#include <gtk/gtk.h>

#include "ui/analyses/chart-follower.h"
#include "ui/analyses/table-view.h"

/* `area` shows the follower's charts. */
void lv_analysis_export_attach(GtkWidget *page, LvChartFollower *follower, GtkWidget *area);

/* Then adds export.filter, which starts from the rows selected in `table`, and its item. */
void lv_analysis_export_offer_filter(GtkWidget *page, GMenu *menu, LvTableView *table);
