/* Spells out a table's cells, a block of rows at a time. Long tables repeat their names and
 * figures, so it remembers the recent ones. One thread may use it at a time. */
#pragma once

#include "analysis/table.h"

#define LV_SPELLER_ROWS 512

/* So many bytes may be read from the start of any spelling. */
#define LV_SPELLING_SLACK 32

/* Appends a cell from lv_table_own_cell, and returns the width that it takes, if that matters. */
typedef size_t (*LvSpellFunc)(const LvTable *table, size_t row, unsigned column, LvCell cell,
                              GString *out);

typedef struct {
  size_t start; /* in the column's text */
  uint32_t length;
  uint32_t width;
} LvSpelling;

typedef struct {
  const char *text;
  LvSpelling rows[LV_SPELLER_ROWS];
} LvSpeltColumn;

typedef struct LvTableSpeller LvTableSpeller;

LvTableSpeller *lv_table_speller_new(const LvTable *table, LvSpellFunc spell);
void lv_table_speller_free(LvTableSpeller *speller);

/* Each column of up to LV_SPELLER_ROWS rows. The result holds until the next call. */
const LvSpeltColumn *lv_table_speller_spell(LvTableSpeller *speller, size_t first, size_t n_rows);
