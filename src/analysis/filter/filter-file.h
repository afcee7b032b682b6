/* The text of a Score-P filter file. */
#pragma once

#include "analysis/filter/filter-plan.h"

/* Whether a pattern can stand for this name and no other. */
bool lv_filter_file_can_name(const char *name);

/* The saving and notes as comments, and one literal pattern for each excluded region. */
char *lv_filter_file_dup_text(const LvFilterPlan *plan);
