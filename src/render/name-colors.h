/* The colours that names get by rule, from the trace or by category, before any is chosen by hand.
 */
#pragma once

#include "render/color.h"

/* What the last rule to match any of the `spellings`, or else the trace, asks for; or 0. */
LvColor lv_name_colors_given(const LvView *view, const GSList *spellings, LvColor declared);

/* Whether the next function gives the same for both. */
bool lv_name_colors_are_same(const LvView *a, const LvView *b);

/* An LvColor for each value, and then for each type; 0 for those that are never drawn. */
GBytes *lv_name_colors_new(const LvTrace *trace, const LvView *view);

/* One for each of the names that the view shares with other runs. */
LvColor *lv_name_colors_dup_shared(const LvView *view);
