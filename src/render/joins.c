#include "render/joins.h"

#include <math.h>

#include "model/collectives.h"
#include "render/arrows.h"

#define MAX_PARTS 8000

/* Shares of the rows' area: what all lines may cross, and what their ink should come to. */
#define MAX_CROSSED 0.06
#define INK_BUDGET 0.008
#define MAX_ALPHA 0.55

/* Logical pixels. */
#define DOT_SIZE 3.0
#define MIN_DOTTED_PITCH 9.0

typedef struct {
  LvCollective collective;
  double line;
} Part;

static bool is_wanted(const LvView *view, const LvCollective *collective) {
  return collective->pattern != LV_COLLECTIVE_FORK &&
         (view->message_filter.group == LV_NONE || view->message_filter.group == collective->group);
}

static bool is_shown(const LvLayout *layout, const LvTrack *track) {
  return track->kind == LV_KIND_COLLECTIVE && layout->rows->anchors[track->container] >= 0 &&
         lv_message_filter_holds(&layout->view->message_filter, layout->trace, track->container);
}

/* The parts that begin in the range and one on either side, whose lines may reach into it. */
static void find_rows(const LvLayout *layout, const LvSeries *series, uint64_t *first,
                      uint64_t *end) {
  const uint64_t inside = lv_series_seek(series, 0, layout->view->from);
  *first = MAX(inside, 1) - 1;
  *end = MIN(lv_series_seek(series, inside, layout->view->to + 1) + 1, series->n_rows);
}

static bool are_too_many(const LvLayout *layout) {
  uint64_t n_parts = 0;
  for (LvId id = 0; id < layout->trace->n_tracks && n_parts <= MAX_PARTS; id++) {
    if (!is_shown(layout, &layout->trace->tracks[id]))
      continue;
    const LvSeries series = lv_track_series(layout->trace, &layout->trace->tracks[id]);
    uint64_t first = 0;
    uint64_t end = 0;
    find_rows(layout, &series, &first, &end);
    n_parts += end - first;
  }
  return n_parts > MAX_PARTS;
}

static void gather(GArray *parts, const LvLayout *layout, const LvTrack *track) {
  const LvSeries series = lv_track_series(layout->trace, track);
  uint64_t first = 0;
  uint64_t end = 0;
  find_rows(layout, &series, &first, &end);
  for (uint64_t row = first; row < end; row++) {
    Part part = {lv_collective_get(&series, row), 0};
    const LvId caller = part.collective.caller;
    const double anchor = layout->rows->anchors[caller != LV_NONE ? caller : track->container];
    if (anchor < 0 || !is_wanted(layout->view, &part.collective))
      continue;
    part.line = lv_layout_anchor_line(layout, anchor);
    g_array_append_val(parts, part);
  }
}

static int compare_parts(const void *first, const void *second) {
  const Part *a = first;
  const Part *b = second;
  const int order = lv_collective_compare(&a->collective, &b->collective);
  return order != 0 ? order : LV_COMPARE(a->line, b->line);
}

static void join(LvJoins *joins, const LvLayout *layout, const Part *upper, const Part *lower) {
  const double margin = DOT_SIZE * layout->scale;
  LvSegment segment = {lv_layout_column_of(layout, upper->collective.done.time), upper->line,
                       lv_layout_column_of(layout, lower->collective.done.time), lower->line};
  if (!lv_segment_clip_to_plot(&segment, layout, margin))
    return;
  g_array_append_val(joins->segments, segment);
  joins->length += fmax(fabs(segment.x1 - segment.x0), segment.y1 - segment.y0);
}

LvJoins lv_joins_plan(const LvLayout *layout) {
  const LvView *view = layout->view;
  LvJoins joins = {g_array_new(FALSE, FALSE, sizeof(LvSegment)), 0};
  if (!view->shows_messages || !view->shows_collectives || view->is_bare || are_too_many(layout))
    return joins;
  g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Part));
  for (LvId id = 0; id < layout->trace->n_tracks; id++)
    if (is_shown(layout, &layout->trace->tracks[id]))
      gather(parts, layout, &layout->trace->tracks[id]);
  g_array_sort(parts, compare_parts);
  const Part *all = (const Part *)parts->data;
  for (guint i = 1; i < parts->len; i++)
    if (lv_collective_compare(&all[i - 1].collective, &all[i].collective) == 0)
      join(&joins, layout, &all[i - 1], &all[i]);
  if (lv_layout_crossed_share(layout, joins.length) > MAX_CROSSED)
    g_array_set_size(joins.segments, 0);
  return joins;
}

void lv_joins_clear(LvJoins *joins) {
  g_clear_pointer(&joins->segments, g_array_unref);
}

static void paint_dot(const LvRaster *raster, double x, double y, const LvStroke *stroke) {
  lv_raster_line(raster, (LvSegment){x, y - stroke->width / 2, x, y + stroke->width / 2}, stroke);
}

void lv_joins_paint(const LvJoins *joins, const LvLayout *layout, const LvRaster *raster) {
  const double alpha =
      fmin(INK_BUDGET / fmax(lv_layout_crossed_share(layout, joins->length), 1e-9), MAX_ALPHA);
  const LvStroke line = {layout->inks->arrow, lv_layout_line_width(layout), alpha, MAX_ALPHA};
  const LvStroke dot = {layout->inks->arrow, DOT_SIZE * layout->scale, alpha, 1.5 * alpha};
  for (guint i = 0; i < joins->segments->len; i++) {
    const LvSegment *segment = &g_array_index(joins->segments, LvSegment, i);
    lv_raster_line(raster, *segment, &line);
    if (layout->pitch >= MIN_DOTTED_PITCH * layout->scale) {
      paint_dot(raster, segment->x0, segment->y0, &dot);
      paint_dot(raster, segment->x1, segment->y1, &dot);
    }
  }
}
