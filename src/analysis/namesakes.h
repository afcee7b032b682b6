/* A trace may define one name many times, but people see only the name. These find, for each call
 * path, the first one that reads the same. The caller frees the result. Linear cost. */
#pragma once

#include "model/trace.h"

/* Paths read the same if their top states, and the types of those, have equal names. */
LvId *lv_namesakes_by_state(const LvTrace *trace);

/* Paths read the same if that holds all the way down. */
LvId *lv_namesakes_by_path(const LvTrace *trace);

/* Paths read the same if their top states have one category, and types of equal name. */
LvId *lv_namesakes_by_category(const LvTrace *trace);

/* An order of paths by their names, from the top state down, which no loading order changes. */
int lv_namesakes_compare(const LvTrace *trace, LvId a, LvId b);

/* The same for two of the trace's strings. */
int lv_namesakes_compare_strings(const LvTrace *trace, LvId a, LvId b);
