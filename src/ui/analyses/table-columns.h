/* The columns of a GtkTreeView whose model is an LvNumberModel. */
#pragma once

#include "render/palette.h"
#include "ui/number-model.h"

/* Keeps the columns if they are those of `table` already, and says whether it has made new ones. */
bool lv_table_columns_update(GtkTreeView *view, const LvTable *table);

/* Widens each column that the user has not sized, to suit a sample of the model's rows, and
 * hides those that would tell nothing. */
void lv_table_columns_fit(GtkTreeView *view);

/* For the swatches; there are none before. */
void lv_table_columns_set_colors(GtkTreeView *view, LvPalette *palette, LvTheme theme);

/* The table's column that it shows. */
unsigned lv_table_columns_index(GtkTreeViewColumn *column);
