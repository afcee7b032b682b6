/* What is the same thing in several traces, of any formats. Things that match get the same number.
 * Each sort of thing is numbered from 0 without gaps, so numbers can index arrays; their order
 * means nothing. Several things of one trace may share a number. */
#pragma once

#include "model/trace.h"

typedef enum {
  /* By name. Where neither of two traces has the other's most telling state type, those match. */
  LV_MATCH_TYPES,
  LV_MATCH_REGIONS, /* by value: its lv_region_dup_key, whatever its type */
  LV_MATCH_STATES,  /* by value: its type and region */
  /* By path: its states all the way down, without the “Working” or “Application” that a tracer
   * puts around everything. The empty path has 0. */
  LV_MATCH_PATHS,
  /* Threads by their rank and their place in it; a rank without threads is its own first one.
   * Other containers by their parent, name and place among namesakes. */
  LV_MATCH_CONTAINERS,
  LV_N_MATCHES,
} LvMatch;

/* It never changes, so any thread may read it. */
typedef struct LvCounterparts LvCounterparts;

/* Linear in the definitions, whatever the records. The traces must outlive it. */
LvCounterparts *lv_counterparts_new(const LvTrace *const *traces, size_t n_traces);
void lv_counterparts_free(LvCounterparts *counterparts);

/* How many numbers there are. */
uint32_t lv_counterparts_count(const LvCounterparts *counterparts, LvMatch match);

/* The number of the type, value, path or container `id` of `traces[run]`. */
uint32_t lv_counterparts_number(const LvCounterparts *counterparts, LvMatch match, size_t run,
                                LvId id);

/* The first id of `traces[run]` that has this number, or LV_NONE. */
LvId lv_counterparts_find(const LvCounterparts *counterparts, LvMatch match, size_t run,
                          uint32_t number);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvCounterparts, lv_counterparts_free)
