/* Whether the clocks agree, and what their correction changes: in all, or for each process. */
#pragma once

#include "analysis/analysis.h"

extern const LvAnalysis lv_clocks_analysis;
