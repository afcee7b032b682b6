/* Finds the few rows that stand out: in their share of some state or category, over the whole range
 * or in one slice, a gap parts them from all others that is wide beside the others' own spread.
 * Unlike a sum over all rows, this does not weaken as the alike rows become more. */
#pragma once

#include "analysis/overview/row-prints.h"

#define LV_MAX_ODD_SETS 12

/* For each row 0, or the number of its set from 1 up, the most striking first. A set is one row,
 * unless many stand out together. The caller frees the result. */
uint8_t *lv_odd_rows_find(const LvRowPrints *prints);
