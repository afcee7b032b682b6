/* The regions that a Score-P filter could leave out of the next run, and what that would save. It
 * is always about the whole trace, as a filter is about a whole run. */
#pragma once

#include "analysis/analysis.h"

typedef struct {
  LvId name;
  LvId value; /* one that has the name */
  uint64_t calls;
  uint64_t most_calls; /* in one thread */
  LvTickSum time;      /* inclusive, summed over all calls */
  uint64_t records;    /* entries, exits, and the counters that are read at each */
  uint64_t bytes;      /* of those in an OTF2 archive; an estimate */
  bool leads_to_communication;
  bool is_excluded;
} LvFilterRegion;

/* Read the members directly. Only `is_excluded` may be set. */
typedef struct {
  LvTrace *trace;
  LvFilterRegion *regions; /* those with the most records first */
  size_t n_regions;
  GArray *fixed;    /* the names (LvId) of the called regions that no filter can leave out */
  GPtrArray *notes; /* translated sentences */
} LvFilterPlan;

typedef struct {
  size_t n_regions;
  uint64_t records;
  uint64_t bytes;
} LvFilterSaving;

/* With nothing excluded. NULL only if it was cancelled. Any thread may call it. */
LvFilterPlan *lv_filter_plan_new(LvTrace *trace, GCancellable *cancellable);

/* A plan lasts until it has been freed once more than it has been referenced. */
LvFilterPlan *lv_filter_plan_ref(LvFilterPlan *plan);
void lv_filter_plan_free(LvFilterPlan *plan);

LvFilterSaving lv_filter_plan_saving(const LvFilterPlan *plan);

/* The saving, in sentences. */
char *lv_filter_plan_dup_summary(const LvFilterPlan *plan);

/* Of all the trace's records. */
static inline double lv_filter_plan_share(const LvFilterPlan *plan, uint64_t records) {
  return (double)records / (double)plan->trace->info.n_records;
}

static inline double lv_filter_region_mean(const LvFilterRegion *region) {
  return (double)region->time / (double)region->calls;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvFilterPlan, lv_filter_plan_free)
