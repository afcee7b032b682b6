/* The colour-blind-safe palette: useful work in cool tones, MPI in warm ones. A name keeps its
 * colour from trace to trace, unless another name of the same trace has taken it first. */
#pragma once

#include "render/color.h"

/* Which colours one trace has used. Start it zeroed. */
typedef struct {
  uint64_t taken[LV_N_CATEGORIES];
} LvCategoryColors;

/* The spelling that decides a colour: its lv_region_dup_key, in lower case. */
char *lv_category_colors_dup_key(const char *name);

/* Whether the name has a colour of its own. Such names should be picked first. */
bool lv_category_colors_is_reserved(LvCategory category, const char *key);

/* Without one, a name gets the colour that it likes best, whichever names came before. */
bool lv_category_colors_has_free(const LvCategoryColors *colors, LvCategory category);

LvColor lv_category_colors_pick(LvCategoryColors *colors, LvCategory category, const char *key,
                                LvTheme theme);

/* The one colour that stands for a whole category. */
LvColor lv_category_colors_main(LvCategory category, LvTheme theme);
