/* Sorts rows into a bounded number of groups of alike ones, by halving the most varied group again
 * and again. Rows with equal prints stay together. */
#pragma once

#include "analysis/overview/row-prints.h"

#define LV_MAX_ROW_GROUPS 256

/* Read the members directly. */
typedef struct {
  uint32_t n_groups;
  uint32_t *group_of_row;
  float *centres; /* by group, its rows' mean marks, each scaled by how much it counts */
} LvRowGroups;

/* No group mixes the `sets` of odd-rows.h. There must be a row. */
LvRowGroups lv_row_groups_make(const LvRowPrints *prints, const uint8_t *sets);
void lv_row_groups_clear(LvRowGroups *groups);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LvRowGroups, lv_row_groups_clear)
