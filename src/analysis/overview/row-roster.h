/* Says which rows a node of an aggregation's hierarchy holds. */
#pragma once

#include "analysis/overview/aggregation.h"

typedef struct LvRowRoster LvRowRoster;

/* It borrows `aggregation`. With `is_complete`, no list is cut short. */
LvRowRoster *lv_row_roster_new(const LvAggregation *aggregation, bool is_complete);
void lv_row_roster_free(LvRowRoster *roster);

typedef struct {
  LvId container; /* the lowest that holds all the rows */
  /* As in "rank-0 – rank-36, rank-38, +12": neighbours as a span, and last the number left out. A
   * name that several containers have follows those of its parents. */
  char *members;
  int n_spans; /* that it names */
} LvRowList;

/* The roster keeps the result. For one thread at a time. */
const LvRowList *lv_row_roster_list(LvRowRoster *roster, uint32_t node);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvRowRoster, lv_row_roster_free)
