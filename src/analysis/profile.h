/* The table of calls, time and imbalance for each state, category, container or call path. */
#pragma once

#include "analysis/profile-sums.h"

/* The choices of lv_profile_by. */
typedef enum {
  LV_PROFILE_BY_STATE,
  LV_PROFILE_BY_CONTAINER,
  LV_PROFILE_BY_PATH,
  LV_PROFILE_BY_CATEGORY,
} LvProfileGrouping;

extern const LvOption lv_profile_by;
extern const LvAnalysis lv_profile_analysis;

LvProfileSubject lv_profile_subject(LvProfileGrouping grouping);

/* The analysis, whatever the request's options. It fails only when cancelled. */
LvTable *lv_profile_table(const LvRequest *request, LvProfileSubject subject, bool per_container,
                          GError **error);
