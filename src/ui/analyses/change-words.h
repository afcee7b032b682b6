/* The changes of a what-if hypothesis in words. */
#pragma once

#include "analysis/option.h"

/* For one "name=text"; NULL for what is no change by itself. */
char *lv_change_dup_words(const char *value);

/* "Only on rank-3", or NULL where the changes hold everywhere. */
char *lv_change_dup_place(LvOptionValues values);

/* All of these, a line for each. */
char *lv_change_dup_summary(LvOptionValues values);
