/* Tables as files. In each format a trace's text stays text. A writer stops at the first failed
 * write, which the caller learns from ferror. */
#pragma once

#include <stdio.h>

#include "analysis/table.h"

typedef enum {
  LV_TABLE_TEXT,
  LV_TABLE_CSV,
  LV_TABLE_JSON,
  LV_TABLE_LATEX,
} LvTableFormat;

/* Indexed by LvTableFormat, and ending with NULL. */
extern const char *const lv_table_format_names[];

void lv_table_write(const LvTable *table, LvTableFormat format, FILE *out);

/* Appends one row as the members of a JSON object, without its braces. */
void lv_table_append_json_members(const LvTable *table, size_t row, GString *out);
