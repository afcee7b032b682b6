/* What the painters know of a layout. */
#pragma once

#include "render/palette.h"
#include "render/tree.h"

struct LvLayout {
  LvTimeline *timeline;
  const LvTrace *trace;
  const LvSurvey *survey;
  const LvInks *inks;
  LvView *view;
  LvRows *rows;
  LvPalette *palette;
  double scale;

  /* Logical pixels. */
  double width;
  double height;
  LvRect plot;
  LvRect rate_strip; /* of no height where there is none */
  LvTreeColumns tree;

  /* Device pixels within the plot. */
  int n_columns;
  int n_lines;
  double pitch;      /* from one row to the next */
  double bar_height; /* the part of that which is painted */
  double gap;        /* between groups */
  double scroll;
  double columns_per_tick;

  uint32_t first_row; /* of those in sight */
  uint32_t end_row;
};

/* In device pixels from the top of the plot. */
static inline double lv_layout_row_top(const LvLayout *layout, uint32_t row) {
  return row * layout->pitch + layout->rows->rows[row].n_gaps * layout->gap - layout->scroll;
}

/* In device pixels from the left of the plot. */
static inline double lv_layout_column_of(const LvLayout *layout, LvTime time) {
  return (double)(time - layout->view->from) * layout->columns_per_tick;
}

/* For one of LvRows.anchors, in device pixels from the top of the plot. */
static inline double lv_layout_anchor_line(const LvLayout *layout, double anchor) {
  const uint32_t row = (uint32_t)anchor;
  return lv_layout_row_top(layout, row) + (anchor - row) * layout->bar_height;
}

/* The painted part of a row, in logical pixels. */
LvRect lv_layout_row_rect(const LvLayout *layout, uint32_t row);

/* LV_NONE outside the plot and below the last row. */
uint32_t lv_layout_row_at(const LvLayout *layout, double y);
