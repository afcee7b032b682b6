/* Calls and time for each state, category or call path in a scope, overall or in each container.
 * States, and state types, of equal name count as one. The cost follows the tracks and call paths,
 * not the calls. */
#pragma once

#include "analysis/analysis.h"
#include "model/scratch.h"

typedef enum {
  LV_PROFILE_STATES,
  LV_PROFILE_CATEGORIES,
  LV_PROFILE_PATHS,
} LvProfileSubject;

typedef struct {
  LvId path;      /* stands for the subject: equal subjects have the same one */
  LvId container; /* overall: the first that has the `peak` */
  uint64_t calls;
  LvTime shortest;
  LvTime longest;
  LvTickSum exclusive;
  LvTickSum peak; /* overall: the most exclusive time in one container */
  LvTickSum inclusive;
  LvTickSum call_time; /* as `inclusive`, but with the calls that recur within another */
} LvProfileSum;

/* The LvProfileSums, in no set order; only some of them if the request was cancelled. */
LvScratchList lv_profile_sums(const LvRequest *request, LvProfileSubject subject,
                              bool per_container);
