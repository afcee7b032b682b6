/* The order of a trace's names and call paths, for sorting millions of rows by whole numbers. Each
 * is made once for each trace, and valid as long as that. */
#pragma once

#include "model/trace.h"

/* By string. For the names of values and types, and the empty one, they compare as strcmp does. */
const uint32_t *lv_name_ranks_get(const LvTrace *trace);

/* By path. They compare as lv_namesakes_compare does, however deep the paths are. */
const uint32_t *lv_path_ranks_get(const LvTrace *trace);
