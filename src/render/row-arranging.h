/* Puts the rows that row-plan.h counts in order, as a tree or as a list, and labels them. */
#pragma once

#include "render/rows.h"

/* Gives zeroed `rows` their rows, tracks and anchors. Returns the LvBranches, not yet by level. */
GArray *lv_rows_arrange(LvRows *rows, const LvTrace *trace, const LvSurvey *survey,
                        const LvView *view);
