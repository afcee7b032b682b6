/* Lists an LvTable of any length, as a tree if it is one. A click on a heading sorts, on a worker.
 * The sorting, the open branches and the scroll position carry over to the next table.
 *
 * Signals:
 *   row-chosen(guint row)   a click or Enter on a row of lv_table_view_get_table
 *   busy-changed() */
#pragma once

#include <gtk/gtk.h>

#include "analysis/table.h"
#include "render/palette.h"

#define LV_TYPE_TABLE_VIEW (lv_table_view_get_type())
G_DECLARE_FINAL_TYPE(LvTableView, lv_table_view, LV, TABLE_VIEW, GtkBox)

/* Keeps a reference, and lists it a moment later. NULL empties the list. */
void lv_table_view_set_table(LvTableView *self, LvTable *table);

/* The one that is listed now, or NULL. */
LvTable *lv_table_view_get_table(LvTableView *self);

/* The names (LvId) of the states that the selected rows are about; they may repeat. */
GArray *lv_table_view_dup_selected_states(LvTableView *self);

/* For the swatches of states. `palette` is of the table's trace. */
void lv_table_view_set_colors(LvTableView *self, LvPalette *palette, LvTheme theme);

bool lv_table_view_is_busy(LvTableView *self);

/* Waits for that to end, as lv_errand_await does. */
void lv_table_view_await(LvTableView *self, int64_t deadline);

/* That shows as many whole columns as fit in `most`, in logical pixels. */
int lv_table_view_get_whole_width(LvTableView *self, int most);
