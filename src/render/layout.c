#include "render/layout-private.h"

#include <math.h>

#include "render/figure.h"
#include "render/ruler.h"
#include "render/timeline-private.h"

/* Logical pixels. */
#define RIGHT_MARGIN 10.0
#define BOTTOM_MARGIN 4.0
#define RATE_STRIP_HEIGHT 16.0
#define MIN_TREE_WIDTH 64.0
#define MIN_TREE_WIDTH_WITH_CAPTION 124.0
#define MAX_FITTED_PITCH 72.0
#define MIN_SPACED_PITCH 6.0

#define MAX_TREE_SHARE 0.3
#define GAP_SHARE 0.25

static double snap(const LvLayout *layout, double length) {
  return floor(length * layout->scale + 1e-6) / layout->scale;
}

static void place_plot(LvLayout *layout, const LvTreeWidths *widths) {
  LvRect plot = {0, 0, layout->width, layout->height};
  if (!layout->view->is_bare) {
    const bool has_strip = layout->view->shows_messages &&
                           layout->trace->info.links[LV_LINK_MESSAGE].series.n_rows > 0;
    const double max_tree = layout->width * MAX_TREE_SHARE;
    const double min_tree = has_strip ? MIN_TREE_WIDTH_WITH_CAPTION : MIN_TREE_WIDTH;
    const bool is_crowded =
        !(layout->view->row_height > 0) && layout->rows->n_rows > layout->height;
    layout->tree = lv_tree_place_columns(widths, max_tree, is_crowded);
    plot.x = snap(layout, floor(fmax(layout->tree.width, fmin(min_tree, max_tree))));
    plot.y = snap(layout, LV_RULER_HEIGHT + (has_strip ? RATE_STRIP_HEIGHT + 3 : 1));
    plot.width -= plot.x + RIGHT_MARGIN;
    plot.height -= plot.y + BOTTOM_MARGIN;
    layout->rate_strip.height = has_strip ? RATE_STRIP_HEIGHT : 0;
  }
  layout->n_columns = (int)CLAMP(plot.width * layout->scale + 1e-6, 1, LV_FIGURE_MAX_SIDE);
  layout->n_lines = (int)CLAMP(plot.height * layout->scale + 1e-6, 1, LV_FIGURE_MAX_SIDE);
  plot.width = layout->n_columns / layout->scale;
  plot.height = layout->n_lines / layout->scale;
  layout->plot = plot;
  layout->rate_strip = (LvRect){plot.x, LV_RULER_HEIGHT, plot.width, layout->rate_strip.height};
  layout->columns_per_tick = layout->n_columns / (double)(layout->view->to - layout->view->from);
}

static uint32_t count_gaps(const LvRows *rows) {
  return rows->n_rows > 0 ? rows->rows[rows->n_rows - 1].n_gaps : 0;
}

/* Rows with room get whole pixels and space between them; thinner ones share the height exactly. */
static void size_rows(LvLayout *layout) {
  const LvView *view = layout->view;
  const double n_rows = MAX(layout->rows->n_rows, 1);
  const double n_gaps = count_gaps(layout->rows);
  const bool fits = view->is_bare || !(view->row_height > 0);
  layout->pitch = fits ? layout->n_lines / n_rows : view->row_height * layout->scale;
  layout->bar_height = layout->pitch;
  if (view->is_bare || layout->pitch < MIN_SPACED_PITCH * layout->scale)
    return;

  if (fits) {
    const double with_gaps = layout->n_lines / (n_rows + n_gaps * GAP_SHARE);
    layout->pitch =
        CLAMP(with_gaps, MIN_SPACED_PITCH * layout->scale, MAX_FITTED_PITCH * layout->scale);
  }
  layout->pitch = floor(layout->pitch);
  layout->gap = ceil(layout->pitch * GAP_SHARE);
  if (fits && n_gaps > 0)
    layout->gap = fmin(layout->gap, floor((layout->n_lines - n_rows * layout->pitch) / n_gaps));
  layout->bar_height = layout->pitch - fmax(round(layout->scale), floor(layout->pitch / 12));
}

static double content_lines(const LvLayout *layout) {
  return layout->rows->n_rows * layout->pitch + count_gaps(layout->rows) * layout->gap;
}

/* How many rows begin at or above a line of the plot. */
static uint32_t count_rows_from(const LvLayout *layout, double line) {
  uint32_t low = 0;
  uint32_t high = layout->rows->n_rows;
  while (low < high) {
    const uint32_t middle = low + (high - low) / 2;
    if (lv_layout_row_top(layout, middle) <= line)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

LvLayout *lv_layout_new(LvTimeline *timeline, const LvView *view, double width, double height,
                        double scale) {
  LvLayout *layout = g_atomic_rc_box_new0(LvLayout);
  LvTreeWidths widths;
  layout->timeline = lv_timeline_ref(timeline);
  layout->trace = lv_timeline_trace(timeline);
  layout->survey = lv_timeline_survey(timeline);
  layout->inks = lv_theme_inks(view->theme);
  layout->view = lv_view_copy(view);
  layout->rows = lv_timeline_ref_rows(timeline, view, &widths);
  layout->palette = lv_timeline_ref_palette(timeline, view);
  layout->width = width;
  layout->height = height;
  layout->scale = scale;
  place_plot(layout, &widths);
  size_rows(layout);

  const double max_scroll = fmax(0, ceil(content_lines(layout) - layout->n_lines - 1e-6));
  layout->view->scroll = CLAMP(view->scroll, 0, max_scroll / scale);
  layout->scroll = round(layout->view->scroll * scale);
  const uint32_t n_above = count_rows_from(layout, 0);
  layout->first_row = n_above > 0 ? n_above - 1 : 0;
  layout->end_row = count_rows_from(layout, layout->n_lines - 1e-9);
  return layout;
}

LvLayout *lv_layout_ref(LvLayout *layout) {
  return g_atomic_rc_box_acquire(layout);
}

static void clear_layout(void *data) {
  LvLayout *layout = data;
  lv_view_free(layout->view);
  lv_rows_unref(layout->rows);
  lv_palette_unref(layout->palette);
  lv_timeline_unref(layout->timeline);
}

void lv_layout_unref(LvLayout *layout) {
  g_atomic_rc_box_release_full(layout, clear_layout);
}

const LvView *lv_layout_view(const LvLayout *layout) {
  return layout->view;
}

LvRect lv_layout_plot(const LvLayout *layout) {
  return layout->plot;
}

LvTime lv_layout_time_at(const LvLayout *layout, double x) {
  const double ticks = floor((x - layout->plot.x) * layout->scale / layout->columns_per_tick);
  const double limit = (double)LV_TIME_LIMIT;
  const LvTime time = layout->view->from + (LvTime)CLAMP(ticks, -limit, limit);
  return CLAMP(time, -LV_TIME_LIMIT, LV_TIME_LIMIT);
}

double lv_layout_x_of(const LvLayout *layout, LvTime time) {
  return layout->plot.x + lv_layout_column_of(layout, time) / layout->scale;
}

double lv_layout_content_height(const LvLayout *layout) {
  return content_lines(layout) / layout->scale;
}

double lv_layout_row_height(const LvLayout *layout) {
  return layout->pitch / layout->scale;
}

LvRect lv_layout_row_rect(const LvLayout *layout, uint32_t row) {
  return (LvRect){layout->plot.x, layout->plot.y + lv_layout_row_top(layout, row) / layout->scale,
                  layout->plot.width, layout->bar_height / layout->scale};
}

uint32_t lv_layout_row_at(const LvLayout *layout, double y) {
  const double line = (y - layout->plot.y) * layout->scale;
  if (line < 0 || line >= layout->n_lines || line + layout->scroll >= content_lines(layout))
    return LV_NONE;
  return count_rows_from(layout, line) - 1;
}

LvId lv_layout_container_at(const LvLayout *layout, double y) {
  const uint32_t row = lv_layout_row_at(layout, y);
  return row != LV_NONE ? layout->rows->rows[row].container : LV_NONE;
}

bool lv_layout_y_of(const LvLayout *layout, LvId container, double *y) {
  const double anchor = layout->rows->anchors[container];
  if (anchor >= 0)
    *y = layout->plot.y + lv_layout_anchor_line(layout, anchor) / layout->scale;
  return anchor >= 0;
}

LvId lv_layout_fold_at(const LvLayout *layout, double x, double y) {
  const LvBranch *branch = lv_tree_branch_at(layout, x, y);
  return branch ? branch->fold : LV_NONE;
}
