/* What the painters know of a layout. */
#pragma once

#include "render/overlays.h"
#include "render/palette.h"
#include "render/tree.h"

/* The rows in sight: the first `n_fixed`, and those from `first` to `end` - 1. */
typedef struct {
  uint32_t n_fixed;
  uint32_t first;
  uint32_t end; /* 0 for all rows */
} LvRowWindow;

/* What a figure asks of its layout. */
typedef struct {
  LvRowWindow rows; /* they are fitted to the height */
  bool is_vector;
  bool is_grey;
  bool has_strip;
  bool has_strip_caption;
  double label_width; /* at least */
} LvPaper;

struct LvLayout {
  LvTimeline *timeline;
  const LvTrace *trace;
  const LvSurvey *survey;
  const LvInks *inks;
  LvView *view;
  LvRows *rows;
  LvPalette *palette;
  LvOverlays overlays;
  bool awaits_overlays;
  double scale;
  bool is_paper;
  LvPaper paper; /* zeros for a window */

  /* Logical pixels. */
  double width;
  double height;
  LvRect plot;
  LvRect rate_strip; /* of no height where there is none */
  LvTreeColumns tree;

  /* Device pixels within the plot. */
  int n_columns;
  int n_lines;
  double pitch;      /* from one plain row to the next */
  double bar_height; /* the part of that which is painted */
  double lane_pitch; /* the same for lanes; never less */
  double lane_height;
  double fixed_lines; /* at the top, which hold the rows that do not scroll */
  double gap;         /* between groups */
  double scroll;
  double columns_per_tick;

  /* In sight are the first `n_fixed` rows and those from `first_row`: see lv_layout_next_row. */
  uint32_t n_fixed;
  uint32_t first_row;
  uint32_t end_row;
};

/* It has no controls, and one size of text. Call it after lv_text_begin_paper. */
LvLayout *lv_layout_new_for_paper(LvTimeline *timeline, const LvView *view, double width,
                                  double height, double scale, const LvPaper *paper);

/* In a window of this height. It measures no text. */
LvRowWindow lv_layout_find_rows_in_sight(LvTimeline *timeline, const LvView *view, double height);

static inline bool lv_layout_has_in_sight(const LvLayout *layout, uint32_t row) {
  return row < layout->n_fixed || (row >= layout->first_row && row < layout->end_row);
}

/* Of an arrow, in device pixels. Print holds finer lines than a screen. */
static inline double lv_layout_line_width(const LvLayout *layout) {
  return layout->is_paper && layout->scale > 1.5 ? 0.7 * layout->scale : layout->scale;
}

/* For a colour that comes from neither the inks nor the palette's names. */
static inline LvColor lv_layout_tone(const LvLayout *layout, LvColor color) {
  return layout->paper.is_grey ? lv_color_to_grey(color) : color;
}

/* In device pixels from the top of the plot. */
static inline double lv_layout_row_top(const LvLayout *layout, uint32_t row) {
  const LvRow *placed = &layout->rows->rows[row];
  return placed->n_plain_above * layout->pitch + placed->n_lanes_above * layout->lane_pitch +
         placed->n_gaps * layout->gap - (row < layout->n_fixed ? 0 : layout->scroll);
}

/* The painted height of a row with all its lanes, in device pixels. */
static inline double lv_layout_row_lines(const LvLayout *layout, uint32_t row) {
  const uint32_t n_lanes = layout->rows->rows[row].n_lanes;
  return n_lanes > 0 ? (n_lanes - 1) * layout->lane_pitch + layout->lane_height
                     : layout->bar_height;
}

/* That of one of its lanes, or of a plain row. */
static inline double lv_layout_lane_lines(const LvLayout *layout, uint32_t row) {
  return layout->rows->rows[row].n_lanes > 0 ? layout->lane_height : layout->bar_height;
}

/* The line above which a row is covered by the fixed ones. */
static inline double lv_layout_row_ceiling(const LvLayout *layout, uint32_t row) {
  return row < layout->n_fixed ? 0 : layout->fixed_lines;
}

/* The rows in sight, from the top: start with the first, and go on while below `end_row`. */
static inline uint32_t lv_layout_first_row(const LvLayout *layout) {
  return layout->n_fixed > 0 ? 0 : layout->first_row;
}

static inline uint32_t lv_layout_next_row(const LvLayout *layout, uint32_t row) {
  return row + 1 == layout->n_fixed ? layout->first_row : row + 1;
}

/* In device pixels from the left of the plot. */
static inline double lv_layout_column_of(const LvLayout *layout, LvTime time) {
  return (double)(time - layout->view->from) * layout->columns_per_tick;
}

/* For one of LvRows.anchors, in device pixels from the top of the plot. */
static inline double lv_layout_anchor_line(const LvLayout *layout, double anchor) {
  const uint32_t row = (uint32_t)anchor;
  const double line =
      lv_layout_row_top(layout, row) + (anchor - row) * lv_layout_row_lines(layout, row);
  /* What has scrolled under the fixed rows must not seem to end in them. */
  const double ceiling = lv_layout_row_ceiling(layout, row);
  return line < ceiling ? line - ceiling : line;
}

/* Of the part of the plot that has rows, in logical pixels. */
double lv_layout_rows_height(const LvLayout *layout);
/* The share of that part which lines of this length, in device pixels, cross if none overlap. */
double lv_layout_crossed_share(const LvLayout *layout, double length);
/* Confines drawing to the plot. */
void lv_layout_clip(const LvLayout *layout, cairo_t *cr);

/* The painted part of a row, in logical pixels. */
LvRect lv_layout_row_rect(const LvLayout *layout, uint32_t row);

/* The depth of the call that a row of states draws at `y` while its stack is `path`; 0 for none. It
 * is the lane's in a flame chart, and otherwise follows the view's depth and colouring. */
uint32_t lv_layout_depth_at(const LvLayout *layout, uint32_t row, double y, LvId path);

/* The part of a row where it draws a call at `depth`: a flame chart's lane, or else all of it. */
LvRect lv_layout_lane_rect(const LvLayout *layout, uint32_t row, uint32_t depth);

/* LV_NONE outside the plot and below the last row. */
uint32_t lv_layout_row_at(const LvLayout *layout, double y);
