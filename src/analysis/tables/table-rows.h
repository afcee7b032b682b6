/* The rows that a table has been given, kept column by column. */
#pragma once

#include "analysis/table.h"

typedef struct LvTableRows LvTableRows;

/* Reads and frees an LvTableRows. */
extern const LvTableSource lv_table_rows_source;

LvTableRows *lv_table_rows_new(const LvTableColumn *columns, unsigned n_columns);

/* Keeps a copy of each text, and equal texts share theirs. */
void lv_table_rows_add(LvTableRows *rows, const LvCell *cells, const LvRowOrigin *origin);
