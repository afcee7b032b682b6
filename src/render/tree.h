/* The container tree, left of the rows. Each level is a column, so groups take no height. */
#pragma once

#include "render/layout.h"
#include "render/rows.h"

/* Deeper levels get no label. */
#define LV_TREE_MAX_COLUMNS 8

/* The widths that the labels of each level ask for. */
typedef struct {
  double groups[LV_TREE_MAX_COLUMNS];
  double leaves[LV_TREE_MAX_COLUMNS]; /* these may run on into the columns to their right */
  uint32_t n_levels;
  double margin;
} LvTreeWidths;

typedef struct {
  double lefts[LV_TREE_MAX_COLUMNS + 1];
  double width;
  uint32_t n_levels; /* that have labels */
} LvTreeColumns;

/* The controls are those that fold a group and unfold a flame chart. */
LvTreeWidths lv_tree_measure(const LvRows *rows, const LvTrace *trace, bool has_controls);

/* Leaves the outermost groups unlabelled until the other labels can be read. */
LvTreeWidths lv_tree_drop_outer_groups(const LvTreeWidths *widths, double max_width);

/* Shortens labels to fit. Where rows are too crowded for most to have one, the deepest levels go
 * first. */
LvTreeColumns lv_tree_place_columns(const LvTreeWidths *widths, double max_width, bool is_crowded);

void lv_tree_draw(const LvLayout *layout, cairo_t *cr);

/* The label whose column and rows hold this point, or NULL. */
const LvBranch *lv_tree_branch_at(const LvLayout *layout, double x, double y);
