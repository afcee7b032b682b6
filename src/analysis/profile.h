/* Calls and time for each state, overall or for each container or call path. States, and state
 * types, of equal name share a row. The cost follows the tracks and call paths, not the calls. */
#pragma once

#include "analysis/analysis.h"

/* The choices of lv_profile_by. */
typedef enum {
  LV_PROFILE_BY_STATE,
  LV_PROFILE_BY_CONTAINER,
  LV_PROFILE_BY_PATH,
} LvProfileGrouping;

extern const LvOption lv_profile_by;
extern const LvAnalysis lv_profile_analysis;
