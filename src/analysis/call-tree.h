/* The profile by call path, as a tree: each row is followed by those below it, and of siblings the
 * one with the largest inclusive time comes first. Each state type has a tree of its own. */
#pragma once

#include "analysis/analysis.h"

/* A call path as its column spells it: only that and what lies below it. */
extern const LvOption lv_calltree_root;

extern const LvAnalysis lv_calltree_analysis;
