/* A scope's rows and slices, made ready to be cut into blocks of alike behaviour at any detail. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/overview/partition.h"
#include "analysis/overview/slice-sums.h"

#define LV_AGGREGATE_STATES 6

/* Read the members directly. Any thread may use it. */
typedef struct {
  LvTrace *trace;
  LvSlices *slices;
  LvRowTree tree; /* without nodes if no row has a state in the range */

  /*< private >*/
  LvSliceSums *sums; /* by leaf */
  LvPartitioner *partitioner;
  GPtrArray *ladder; /* or NULL */
  guint default_rung;
  unsigned n_references;
} LvAggregation;

typedef struct {
  LvTile tile;
  LvTickSum ticks;                         /* its rows times its length */
  LvStateTime states[LV_AGGREGATE_STATES]; /* the longest, sorted; 0 is time in no state */
  size_t n_states;
} LvAggregate;

/* Shares one that is still in use for the same scope, so that a change of detail costs nothing.
 * Without `has_details` it may know only the default. Fails only when cancelled. */
LvAggregation *lv_aggregation_obtain(const LvRequest *request, bool has_details, GError **error);
void lv_aggregation_unref(LvAggregation *aggregation);

/* The detail that gives the default. It must have been obtained with details. */
double lv_aggregation_default_detail(const LvAggregation *aggregation);

/* The LvAggregate for a detail from 0 to 1, or NaN for the default. Those of rows that stand out
 * come first, the most striking before the others, and then the largest. */
GArray *lv_aggregation_cut(const LvAggregation *aggregation, double detail);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvAggregation, lv_aggregation_unref)
