/* A GtkTreeModel whose rows hold only their numbers, so that it stores nothing for a row. A
 * GtkTreeView still pays for each row that it is told of, so only the first of the outermost rows
 * need be listed. */
#pragma once

#include <gtk/gtk.h>

#include "analysis/tables/table-order.h"

#define LV_TYPE_NUMBER_MODEL (lv_number_model_get_type())
G_DECLARE_FINAL_TYPE(LvNumberModel, lv_number_model, LV, NUMBER_MODEL, GObject)

/* Of a table's rows in that order; or, for NULL, a plain list that counts from 0. */
LvNumberModel *lv_number_model_new(LvTableOrder *order, uint32_t n_listed);
LvTableOrder *lv_number_model_get_order(LvNumberModel *self);
/* That of the order. */
LvTable *lv_number_model_get_table(LvNumberModel *self);

uint32_t lv_number_model_get_n_listed(LvNumberModel *self);
/* Adds or removes rows at the end, with a signal for each. */
void lv_number_model_set_n_listed(LvNumberModel *self, uint32_t n_listed);

GtkTreePath *lv_number_model_dup_path(LvNumberModel *self, uint32_t row);

static inline uint32_t lv_number_model_row(const GtkTreeIter *iter) {
  return GPOINTER_TO_UINT(iter->user_data);
}
