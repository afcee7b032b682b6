/* A table's cells as numbers and text. Besides what table.h offers, this lets a writer read many
 * cells first, and spell out only those that differ. */
#pragma once

#include "analysis/table.h"

/* As lv_table_cell, but an id is that of the row's trace. */
static inline LvCell lv_table_own_cell(const LvTable *table, size_t row, unsigned column) {
  LvCell cell = {0};
  table->source->read(table->data, column, row, 1, &cell);
  return cell;
}

/* As lv_table_dup_display, given lv_table_own_cell. */
void lv_table_append_cell_display(const LvTable *table, size_t row, unsigned column, LvCell cell,
                                  GString *out);

/* For scripts: names as the trace spells them, and bare numbers with times in seconds, whatever the
 * locale. A number with no data appends nothing. */
void lv_table_append_cell_exact(const LvTable *table, size_t row, unsigned column, LvCell cell,
                                GString *out);
