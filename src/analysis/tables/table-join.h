/* Sets the tables that one analysis gives for several runs side by side, each against the first.
 * Rows match as in counterparts.h. The cost follows the rows, but for sorting them. */
#pragma once

#include "analysis/analysis.h"

#define LV_JOIN_MAX_KEYS 3
#define LV_JOIN_MAX_FIGURES 4

/* A column of numbers, which becomes one for each of the two runs. */
typedef struct {
  const char *id;
  const char *titles[2]; /* marked with N_ */
  bool is_tally;         /* it is 0 in a run that has rows, but not this one */
} LvJoinFigure;

typedef struct {
  /* The columns that say what a row is about; NULL ends them. Those of terms and texts must be
   * equal, and the others stand for the state, call path and container of the row's origin. */
  const char *keys[LV_JOIN_MAX_KEYS + 1];
  LvJoinFigure figures[LV_JOIN_MAX_FIGURES + 1]; /* an id of NULL ends them */
  unsigned main_figure;                          /* the one whose change is given */
  bool is_complete;                              /* tallies are 0 even in a run without rows */
  bool ignores_types;                            /* states match by their names alone */
  bool keeps_order; /* the rows differ in unit, so that no change is the largest */
} LvJoinPlan;

/* One run's rows. */
typedef struct {
  const char *name;
  const LvTable *table;
  LvTrace *trace; /* the table's, or one that it was derived from */
  const LvScope *scope;
  size_t first_row;
  size_t n_rows;
} LvJoinPart;

/* The columns are the keys, but for containers and call paths; each figure as ID_a and ID_b;
 * "change" and "relative"; the other keys; "only_in"; and, for more than two parts, "trace". State
 * types that only one of two runs has in its scope are left out, with a note. NULL if it was
 * cancelled. */
LvTable *lv_table_join(const LvJoinPlan *plan, const LvJoinPart *parts, size_t n_parts,
                       GCancellable *cancellable);
