/* A table's rows as they are listed: sorted, and nested if it is a tree. It never changes, so any
 * thread may read it. */
#pragma once

#include <gio/gio.h>

#include "analysis/table.h"

/* The parent of the outermost rows, and of all in a table that is no tree. */
#define LV_TABLE_TOP UINT32_MAX

#define LV_UNSORTED (-1)

typedef struct LvTableOrder LvTableOrder;

/* Sorts the children of each row by `column`, or leaves the table's order for LV_UNSORTED. No data
 * comes last either way, and ties keep the table's order. NULL if it was cancelled. */
LvTableOrder *lv_table_order_new(LvTable *table, int column, bool is_descending,
                                 GCancellable *cancellable);
LvTableOrder *lv_table_order_ref(LvTableOrder *order);
void lv_table_order_unref(LvTableOrder *order);

LvTable *lv_table_order_table(const LvTableOrder *order);

uint32_t lv_table_order_n_children(const LvTableOrder *order, uint32_t parent);
uint32_t lv_table_order_child(const LvTableOrder *order, uint32_t parent, uint32_t place);
uint32_t lv_table_order_parent(const LvTableOrder *order, uint32_t row);

/* Among the children of its parent. */
uint32_t lv_table_order_place(const LvTableOrder *order, uint32_t row);

/* As lv_table_dup_display, but in a tree a call path is only its last state. */
char *lv_table_dup_listed(const LvTable *table, size_t row, unsigned column);
