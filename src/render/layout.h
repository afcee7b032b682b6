/* Where everything lies in a picture of one view at one size. It never changes, so any thread may
 * read it. Lengths are logical pixels from the picture's top left corner. */
#pragma once

#include "render/rect.h"
#include "render/timeline.h"

/* Copies `view`. `scale` is device pixels to a logical one. It takes microseconds, unless the
 * choice of rows has changed: then the cost follows the containers. */
LvLayout *lv_layout_new(LvTimeline *timeline, const LvView *view, double width, double height,
                        double scale);

/* For pictures above each other: the width that the labels left of the rows ask for, and a layout
 * that gives them at least `label_width`. */
double lv_layout_measure_labels(LvTimeline *timeline, const LvView *view, double width);
LvLayout *lv_layout_new_with_labels(LvTimeline *timeline, const LvView *view, double width,
                                    double height, double scale, double label_width);

LvLayout *lv_layout_ref(LvLayout *layout);
void lv_layout_unref(LvLayout *layout);

/* With its scroll clamped. */
const LvView *lv_layout_view(const LvLayout *layout);

/* Of the whole picture. */
double lv_layout_height(const LvLayout *layout);

/* The rows' area: the ruler is above it and the container tree to its left. The view's range spans
 * its width. */
LvRect lv_layout_plot(const LvLayout *layout);

/* Both also work outside the plot. */
LvTime lv_layout_time_at(const LvLayout *layout, double x);
double lv_layout_x_of(const LvLayout *layout, LvTime time);

/* Of all rows: a scrollbar's upper bound, with the plot's height as its page. */
double lv_layout_content_height(const LvLayout *layout);

/* Of a row of states, also when rows are fitted. */
double lv_layout_row_height(const LvLayout *layout);

/* Of a pinned row, or one depth of a flame chart. */
double lv_layout_lane_height(const LvLayout *layout);

/* The container of the row at `y`, or LV_NONE. */
LvId lv_layout_container_at(const LvLayout *layout, double y);

/* Where a container's arrows end, also out of sight or in a folded row. False if it is not shown.
 */
bool lv_layout_y_of(const LvLayout *layout, LvId container, double *y);

/* The container whose LV_MARK_FOLDED a click here toggles, or LV_NONE. */
LvId lv_layout_fold_at(const LvLayout *layout, double x, double y);

/* The same for LV_MARK_FLAME. */
LvId lv_layout_flame_at(const LvLayout *layout, double x, double y);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvLayout, lv_layout_unref)
