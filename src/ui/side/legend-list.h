/* A list of legend entries of any length. Its rows hold only their numbers and are drawn from an
 * array, so new entries leave its scroll position alone and cost only the rows in sight.
 *
 * Signals:
 *   toggled()          the check of the selected entry was clicked
 *   entry-selected()   the selected entry has changed */
#pragma once

#include <gtk/gtk.h>

#include "render/legend.h"

#define LV_TYPE_LEGEND_LIST (lv_legend_list_get_type())
G_DECLARE_FINAL_TYPE(LvLegendList, lv_legend_list, LV, LEGEND_LIST, GtkTreeView)

/* Keeps a reference to `entries`, of LvLegendEntry. The selection stays with its name. */
void lv_legend_list_set_entries(LvLegendList *self, GArray *entries, const LvTrace *trace);

/* Or NULL. Valid until the entries change. */
const LvLegendEntry *lv_legend_list_get_selected(LvLegendList *self);
