/* The tables that say which work is to blame: for the waiting, and for the length of the run. */
#pragma once

#include "analysis/analysis.h"

/* Both have the column "container" or "path", or both. A path may be LV_BETWEEN_CALLS. Of the
 * causes, one row is LV_UNATTRIBUTED in the last of those columns. */
extern const LvAnalysis lv_causes_analysis;
extern const LvAnalysis lv_critical_path_analysis;

extern const LvOption lv_causes_by;
extern const LvOption lv_critical_path_by;
