#include "render/layout-private.h"

#include <math.h>

#include "render/counter-scales.h"
#include "render/figures/figure-settings.h"
#include "render/ruler.h"
#include "render/timeline-private.h"

/* Logical pixels. */
#define RIGHT_MARGIN 10.0
#define PAPER_MARGIN 2.0
#define BOTTOM_MARGIN 4.0
#define RATE_STRIP_HEIGHT 16.0
#define MIN_TREE_WIDTH 64.0
#define MIN_TREE_WIDTH_WITH_CAPTION 124.0
#define MAX_FITTED_PITCH 72.0
#define MAX_FITTED_LANE_PITCH 28.0
#define READABLE_LANE_PITCH 16.0
#define MAX_PAPER_ROW_GAP 3.0
#define MIN_SPACED_PITCH 6.0

#define MAX_TREE_SHARE 0.3
#define MAX_PAPER_TREE_SHARE 0.38
#define MAX_LANES_SHARE 0.6
#define MAX_FIXED_SHARE 0.7
#define GAP_SHARE 0.25

static double snap(const LvLayout *layout, double length) {
  return floor(length * layout->scale + 1e-6) / layout->scale;
}

static double least_tree_width(const LvLayout *layout, bool has_strip) {
  if (has_strip && (!layout->is_paper || layout->paper.has_strip_caption))
    return MIN_TREE_WIDTH_WITH_CAPTION;
  return layout->is_paper ? 0 : MIN_TREE_WIDTH;
}

/* Counts what is to be fitted, as the row after the last counts what lies above it. */
static LvRow count_fitted(const LvLayout *layout) {
  const LvRow *rows = layout->rows->rows;
  const LvRowWindow *window = &layout->paper.rows;
  if (window->end == 0)
    return rows[layout->rows->n_rows];
  const LvRow *fixed = &rows[window->n_fixed];
  const LvRow *first = &rows[window->first];
  const LvRow *end = &rows[window->end];
  return (LvRow){.n_gaps = fixed->n_gaps + end->n_gaps - first->n_gaps,
                 .n_plain_above = fixed->n_plain_above + end->n_plain_above - first->n_plain_above,
                 .n_lanes_above = fixed->n_lanes_above + end->n_lanes_above - first->n_lanes_above};
}

static void place_plot(LvLayout *layout, const LvTreeWidths *widths, double label_width) {
  const double ruler_height = layout->view->compared.hides_ruler ? 0 : LV_RULER_HEIGHT;
  LvRect plot = {0, 0, layout->width, layout->height};
  if (!layout->view->is_bare) {
    const bool has_strip = layout->is_paper
                               ? layout->paper.has_strip
                               : layout->view->shows_messages &&
                                     layout->trace->info.links[LV_LINK_MESSAGE].series.n_rows > 0;
    const double max_tree =
        layout->width * (layout->is_paper ? MAX_PAPER_TREE_SHARE : MAX_TREE_SHARE);
    const double min_tree = least_tree_width(layout, has_strip);
    const bool is_crowded = !(layout->view->row_height > 0) && layout->paper.rows.end == 0 &&
                            layout->rows->n_rows > layout->height;
    const LvTreeWidths kept =
        layout->is_paper && !is_crowded ? lv_tree_drop_outer_groups(widths, max_tree) : *widths;
    layout->tree = lv_tree_place_columns(&kept, max_tree, is_crowded);
    plot.x =
        snap(layout, floor(fmax(fmax(layout->tree.width, label_width), fmin(min_tree, max_tree))));
    plot.y = snap(layout, ruler_height + (has_strip ? RATE_STRIP_HEIGHT + 3 : 1));
    plot.width -= plot.x + (layout->is_paper ? PAPER_MARGIN : RIGHT_MARGIN);
    plot.height -= plot.y + (lv_layout_has_color_bar(layout) ? LV_COLOR_BAR_ROOM : BOTTOM_MARGIN);
    layout->rate_strip.height = has_strip ? RATE_STRIP_HEIGHT : 0;
  }
  layout->n_columns = (int)CLAMP(plot.width * layout->scale + 1e-6, 1, LV_FIGURE_MAX_SIDE);
  layout->n_lines = (int)CLAMP(plot.height * layout->scale + 1e-6, 1, LV_FIGURE_MAX_SIDE);
  plot.width = layout->n_columns / layout->scale;
  plot.height = layout->n_lines / layout->scale;
  layout->plot = plot;
  layout->rate_strip = (LvRect){plot.x, ruler_height, plot.width, layout->rate_strip.height};
  layout->columns_per_tick = layout->n_columns / (double)(layout->view->to - layout->view->from);
}

static double painted_part(const LvLayout *layout, double pitch) {
  const double gap = fmin(pitch / 12, layout->is_paper ? MAX_PAPER_ROW_GAP * layout->scale : pitch);
  return pitch - fmax(round(layout->scale), floor(gap));
}

static bool is_spaced(const LvLayout *layout, double pitch) {
  return !layout->view->is_bare && pitch >= MIN_SPACED_PITCH * layout->scale;
}

/* Lanes get a readable height first, as far as that leaves room for the plain rows. */
static void size_lanes(LvLayout *layout, const LvRow *total) {
  const double readable = fmin(READABLE_LANE_PITCH * layout->scale,
                               MAX_LANES_SHARE * layout->n_lines / MAX(total->n_lanes_above, 1));
  layout->lane_pitch = layout->view->is_bare ? layout->pitch : fmax(layout->pitch, readable);
  layout->lane_height = layout->lane_pitch;
  if (is_spaced(layout, layout->lane_pitch)) {
    layout->lane_pitch = floor(layout->lane_pitch);
    layout->lane_height = painted_part(layout, layout->lane_pitch);
  }
}

static double fitted_pitch(const LvLayout *layout, double lines, double n_rows, double n_gaps) {
  const double pitch = lines / fmax(n_rows, 1);
  if (!is_spaced(layout, pitch))
    return pitch;
  const double most = layout->rows->n_flames > 0 ? MAX_FITTED_LANE_PITCH : MAX_FITTED_PITCH;
  return CLAMP(lines / (fmax(n_rows, 1) + n_gaps * GAP_SHARE), MIN_SPACED_PITCH * layout->scale,
               layout->is_paper ? lines : most * layout->scale);
}

/* Rows with room get whole pixels and space between them; thinner ones share the height exactly. */
static void size_rows(LvLayout *layout) {
  const LvView *view = layout->view;
  const LvRow fitted = count_fitted(layout);
  const LvRow *total = &fitted;
  const bool fits = view->is_bare || !(view->row_height > 0);
  layout->pitch = fits ? fitted_pitch(layout, layout->n_lines,
                                      total->n_plain_above + total->n_lanes_above, total->n_gaps)
                       : view->row_height * layout->scale;
  size_lanes(layout, total);
  const double rest = layout->n_lines - total->n_lanes_above * layout->lane_pitch;
  if (fits && layout->lane_pitch > layout->pitch && total->n_plain_above > 0)
    layout->pitch = fitted_pitch(layout, rest, total->n_plain_above, total->n_gaps);
  layout->bar_height = layout->pitch;
  if (!is_spaced(layout, layout->pitch))
    return;

  layout->pitch = floor(layout->pitch);
  layout->bar_height = painted_part(layout, layout->pitch);
  layout->gap = ceil(layout->pitch * GAP_SHARE);
  if (fits && total->n_gaps > 0)
    layout->gap =
        fmin(layout->gap, floor((rest - total->n_plain_above * layout->pitch) / total->n_gaps));
}

static double content_lines(const LvLayout *layout) {
  const LvRow *total = &layout->rows->rows[layout->rows->n_rows];
  return total->n_plain_above * layout->pitch + total->n_lanes_above * layout->lane_pitch +
         total->n_gaps * layout->gap;
}

/* The row after the last of `low` to `high` - 1 that begins at or above a line of the plot. */
static uint32_t find_row_below(const LvLayout *layout, uint32_t low, uint32_t high, double line) {
  while (low < high) {
    const uint32_t middle = low + (high - low) / 2;
    if (lv_layout_row_top(layout, middle) <= line)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* Pinned rows that would leave the others too little room scroll with them. */
static void scroll_rows(LvLayout *layout) {
  const LvRows *rows = layout->rows;
  layout->n_fixed =
      find_row_below(layout, 1, rows->n_pinned + 1, MAX_FIXED_SHARE * layout->n_lines) - 1;
  layout->fixed_lines = floor(lv_layout_row_top(layout, layout->n_fixed));

  const double max_scroll = fmax(0, ceil(content_lines(layout) - layout->n_lines - 1e-6));
  layout->view->scroll = CLAMP(layout->view->scroll, 0, max_scroll / layout->scale);
  layout->scroll = round(layout->view->scroll * layout->scale);
  const uint32_t below = find_row_below(layout, layout->n_fixed, rows->n_rows, layout->fixed_lines);
  layout->first_row = below > layout->n_fixed ? below - 1 : below;
  layout->end_row = find_row_below(layout, layout->n_fixed, rows->n_rows, layout->n_lines - 1e-9);
}

/* The plot ends with the last of the rows, so that no other shows under it. */
static void scroll_to_window(LvLayout *layout, LvRowWindow window) {
  layout->n_fixed = window.n_fixed;
  layout->first_row = window.first;
  layout->end_row = window.end;
  layout->fixed_lines = floor(lv_layout_row_top(layout, window.n_fixed));
  layout->scroll = lv_layout_row_top(layout, window.first) - layout->fixed_lines;
  const double bottom =
      lv_layout_row_top(layout, window.end - 1) + lv_layout_row_lines(layout, window.end - 1);
  layout->n_lines = (int)CLAMP(ceil(bottom - 1e-6), 1, layout->n_lines);
  layout->plot.height = layout->n_lines / layout->scale;
}

static LvLayout *new_unplaced(LvTimeline *timeline, const LvView *view, double width, double height,
                              double scale) {
  LvLayout *layout = g_atomic_rc_box_new0(LvLayout);
  layout->timeline = lv_timeline_ref(timeline);
  layout->trace = lv_timeline_trace(timeline);
  layout->survey = lv_timeline_survey(timeline);
  layout->inks = lv_theme_inks(view->theme);
  layout->view = lv_view_copy(view);
  layout->palette = lv_timeline_ref_palette(timeline, view);
  layout->awaits_overlays = !lv_overlays_peek(timeline, view, &layout->overlays);
  layout->width = width;
  layout->height = height;
  layout->scale = scale;
  return layout;
}

LvLayout *lv_layout_new_for_paper(LvTimeline *timeline, const LvView *view, double width,
                                  double height, double scale, const LvPaper *paper) {
  LvLayout *layout = new_unplaced(timeline, view, width, height, scale);
  layout->is_paper = true;
  layout->paper = *paper;
  layout->inks = lv_paper_inks(paper->is_grey);
  layout->view->row_height = LV_FIT_ROWS;
  layout->view->scroll = 0;
  layout->rows = lv_timeline_ref_rows(timeline, view, NULL);
  const LvTreeWidths widths =
      view->is_bare ? (LvTreeWidths){0} : lv_tree_measure(layout->rows, layout->trace, false);
  place_plot(layout, &widths, paper->label_width);
  size_rows(layout);
  if (paper->rows.end > 0)
    scroll_to_window(layout, paper->rows);
  else
    scroll_rows(layout);
  return layout;
}

LvRowWindow lv_layout_find_rows_in_sight(LvTimeline *timeline, const LvView *view, double height) {
  g_autoptr(LvLayout) layout = new_unplaced(timeline, view, 1, height, 1);
  layout->rows = lv_timeline_ref_rows(timeline, view, NULL);
  place_plot(layout, &(LvTreeWidths){0}, 0);
  size_rows(layout);
  scroll_rows(layout);
  if (layout->n_fixed + layout->end_row - layout->first_row == layout->rows->n_rows)
    return (LvRowWindow){0};
  return (LvRowWindow){layout->n_fixed, layout->first_row, layout->end_row};
}

double lv_layout_measure_labels(LvTimeline *timeline, const LvView *view, double width) {
  /* At this height no rows are crowded, and those that are ask for less. */
  g_autoptr(LvLayout) layout = lv_layout_new(timeline, view, width, G_MAXUINT32, 1);
  return layout->plot.x;
}

LvLayout *lv_layout_new(LvTimeline *timeline, const LvView *view, double width, double height,
                        double scale) {
  return lv_layout_new_with_labels(timeline, view, width, height, scale, 0);
}

LvLayout *lv_layout_new_with_labels(LvTimeline *timeline, const LvView *view, double width,
                                    double height, double scale, double label_width) {
  LvLayout *layout = new_unplaced(timeline, view, width, height, scale);
  LvTreeWidths widths;
  layout->rows = lv_timeline_ref_rows(timeline, view, &widths);
  place_plot(layout, &widths, label_width);
  size_rows(layout);
  scroll_rows(layout);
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

double lv_layout_height(const LvLayout *layout) {
  return layout->height;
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

double lv_layout_rows_height(const LvLayout *layout) {
  return fmin(layout->plot.height, lv_layout_content_height(layout));
}

double lv_layout_crossed_share(const LvLayout *layout, double length) {
  return length * layout->scale /
         (layout->n_columns * CLAMP(content_lines(layout), 1, layout->n_lines));
}

void lv_layout_clip(const LvLayout *layout, cairo_t *cr) {
  cairo_rectangle(cr, layout->plot.x, layout->plot.y, layout->plot.width, layout->plot.height);
  cairo_clip(cr);
}

double lv_layout_row_height(const LvLayout *layout) {
  return layout->pitch / layout->scale;
}

double lv_layout_lane_height(const LvLayout *layout) {
  return layout->lane_pitch / layout->scale;
}

LvRect lv_layout_row_rect(const LvLayout *layout, uint32_t row) {
  return (LvRect){layout->plot.x, layout->plot.y + lv_layout_row_top(layout, row) / layout->scale,
                  layout->plot.width, lv_layout_row_lines(layout, row) / layout->scale};
}

LvRect lv_layout_lane_rect(const LvLayout *layout, uint32_t row, uint32_t depth) {
  const LvRow *flame = &layout->rows->rows[row];
  LvRect rect = lv_layout_row_rect(layout, row);
  if (flame->is_flame) {
    rect.y += (CLAMP(depth, 1, flame->n_lanes) - 1) * layout->lane_pitch / layout->scale;
    rect.height = layout->lane_height / layout->scale;
  }
  return rect;
}

uint32_t lv_layout_depth_at(const LvLayout *layout, uint32_t row, double y, LvId path) {
  const LvRow *flame = &layout->rows->rows[row];
  const LvPath *paths = layout->trace->paths;
  if (!flame->is_flame)
    return paths[layout->palette->shown_path[path]].depth;
  const double lane = (y - lv_layout_row_rect(layout, row).y) * layout->scale / layout->lane_pitch;
  const uint32_t depth = (uint32_t)CLAMP(lane, 0, flame->n_lanes - 1) + 1;
  if (depth > paths[path].depth)
    return 0;
  return depth < LV_MAX_LANES ? depth : MAX(paths[layout->palette->shown_path[path]].depth, depth);
}

uint32_t lv_layout_row_at(const LvLayout *layout, double y) {
  const double line = (y - layout->plot.y) * layout->scale;
  if (line < 0 || line >= layout->n_lines || line + layout->scroll >= content_lines(layout))
    return LV_NONE;
  if (line < layout->fixed_lines)
    return find_row_below(layout, 1, layout->n_fixed, line) - 1;
  const uint32_t below = find_row_below(layout, layout->n_fixed, layout->rows->n_rows, line);
  return below > 0 ? below - 1 : LV_NONE;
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
  return branch && lv_layout_flame_at(layout, x, y) == LV_NONE ? branch->fold : LV_NONE;
}
