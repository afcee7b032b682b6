/* What a state's time is spent on. Colours, efficiencies and wait analysis read it. */
#pragma once

#include "basics.h"

typedef enum {
  LV_CATEGORY_BY_NAME, /* a reader's "no hint"; never found in a finished trace */
  LV_CATEGORY_USEFUL,
  LV_CATEGORY_MPI_POINT_TO_POINT,
  LV_CATEGORY_MPI_COLLECTIVE,
  LV_CATEGORY_MPI_OTHER,
  LV_CATEGORY_OPENMP,
  LV_CATEGORY_IO,
  LV_CATEGORY_ACCELERATOR,
  LV_CATEGORY_RUNTIME, /* task schedulers and thread libraries */
  LV_CATEGORY_IDLE,
  LV_CATEGORY_OVERHEAD, /* the tracer's own */
  LV_N_CATEGORIES,
} LvCategory;

/* Matches the table of name patterns, ignoring case. A name that it lacks is useful work. */
LvCategory lv_category_of_name(const char *name);

/* The stable name for scripts, such as "mpi_collective". */
const char *lv_category_id(LvCategory category);

/* The translated name for people. */
const char *lv_category_label(LvCategory category);
