/* What each container weighs in a range, split by state or variable and summed up to a level of the
 * tree. The cost follows the tracks and call paths, not the records. */
#pragma once

#include "analysis/analysis.h"

/* Read the members directly. The arrays have an entry for each container. */
typedef struct {
  LvId root;
  LvId first; /* the siblings that are shown: a run of the root's children, or the root twice */
  LvId last;
  bool lacks_root; /* lv_treemap_root names no container, so the whole tree is taken */
  bool is_of_variables;
  double *totals;      /* of the container and all below it */
  uint32_t *first_row; /* a container's rows follow each other, the largest first */
  uint32_t *n_rows;
  LvId largest;           /* by its own value, whatever the level; or LV_NONE */
  double largest_to_mean; /* among those of its type; 0 without one */
} LvTreemap;

extern const LvOption lv_treemap_level;
extern const LvOption lv_treemap_root;
extern const LvAnalysis lv_treemap_analysis;

/* Where no level is given, it takes the deepest that has at most `most_tiles` containers with
 * rows, or else the first that has several. Clear `treemap` also after a failure. */
LvTable *lv_treemap_compute(LvTreemap *treemap, const LvRequest *request, uint32_t most_tiles,
                            GError **error);
void lv_treemap_clear(LvTreemap *treemap);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LvTreemap, lv_treemap_clear)
