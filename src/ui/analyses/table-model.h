/* An LvTableOrder as a GtkTreeModel, whose rows hold only their numbers. A GtkTreeView pays for
 * each row that it is told of, so the outermost rows are listed a batch at a time. */
#pragma once

#include <gtk/gtk.h>

#include "analysis/tables/table-order.h"

#define LV_TYPE_TABLE_MODEL (lv_table_model_get_type())
G_DECLARE_FINAL_TYPE(LvTableModel, lv_table_model, LV, TABLE_MODEL, GObject)

LvTableModel *lv_table_model_new(LvTableOrder *order);

LvTableOrder *lv_table_model_get_order(LvTableModel *self);

/* Of the outermost rows. */
uint32_t lv_table_model_get_n_listed(LvTableModel *self);

/* Lists the next batch, if there is one. */
void lv_table_model_list_more(LvTableModel *self);

GtkTreePath *lv_table_model_dup_path(LvTableModel *self, uint32_t row);

static inline uint32_t lv_table_model_row(const GtkTreeIter *iter) {
  return GPOINTER_TO_UINT(iter->user_data);
}
