/* Carries a view over to another trace, such as the next run, or the same file read again. */
#pragma once

#include "render/saving/named-view.h"

/* Things are found again by name and time, as trace-match.h says. What the target lacks falls back
 * to its default, and a view of the whole run stays one. `mismatch`, unless NULL, is given a line
 * that says what it lacks, or NULL. Rows sorted by time are measured again, so this can be slow;
 * any thread may call it. */
LvView *lv_named_view_apply(const LvNamedView *named, const LvTrace *target, char **mismatch);
