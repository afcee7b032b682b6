#include "render/hit.h"

#include <math.h>

#include "model/records.h"
#include "render/describe.h"
#include "render/frame-private.h"
#include "render/row-details.h"

/* Logical pixels. */
#define ARROW_REACH 2.5
#define EVENT_REACH 4.0
#define HEAD_LENGTH 8.0

/* Among more arrows than this, the pointer would hardly ever reach a state. */
#define MAX_POINTABLE_CROSSING 0.05

/* The ticks from `left` to `right`; at least one. */
static void find_ticks(const LvLayout *layout, double left, double right, LvTime *from,
                       LvTime *to) {
  *from = lv_layout_time_at(layout, left);
  *to = MAX(lv_layout_time_at(layout, right), *from + 1);
}

static LvHit *test_rate(const LvFrame *frame, double x) {
  const LvLayout *layout = frame->layout;
  const LvMessageRate *rate = &frame->rate;
  const uint32_t bin =
      MIN((uint32_t)((x - layout->plot.x) / layout->plot.width * rate->n_bins), rate->n_bins - 1);
  return lv_describe_rate(layout, rate->counts[bin], lv_message_rate_bin_start(rate, layout, bin),
                          lv_message_rate_bin_start(rate, layout, bin + 1));
}

static double squared_distance(const LvSegment *segment, double x, double y) {
  const double dx = segment->x1 - segment->x0;
  const double dy = segment->y1 - segment->y0;
  const double along =
      ((x - segment->x0) * dx + (y - segment->y0) * dy) / (dx * dx + dy * dy + 1e-9);
  const double off_x = segment->x0 + CLAMP(along, 0, 1) * dx - x;
  const double off_y = segment->y0 + CLAMP(along, 0, 1) * dy - y;
  return off_x * off_x + off_y * off_y;
}

static LvHit *test_arrows(const LvFrame *frame, LvLinkClass link_class, double x, double y) {
  const LvLayout *layout = frame->layout;
  const LvArrows *arrows = &frame->arrows[link_class];
  const bool is_crowded = lv_arrows_crossed_share(arrows, layout) > MAX_POINTABLE_CROSSING;
  double least = pow((is_crowded ? 0.5 : ARROW_REACH) * layout->scale, 2);
  const LvArrow *nearest = NULL;
  for (guint i = 0; i < arrows->arrows->len; i++) {
    const LvArrow *arrow = &g_array_index(arrows->arrows, LvArrow, i);
    const double distance = squared_distance(&arrow->segment, (x - layout->plot.x) * layout->scale,
                                             (y - layout->plot.y) * layout->scale);
    if (distance < least) {
      least = distance;
      nearest = arrow;
    }
  }
  return nearest ? lv_describe_link(layout, link_class, nearest->row, nearest->count) : NULL;
}

static LvHit *test_events(const LvLayout *layout, uint32_t index, double x, double y) {
  const LvRow *row = &layout->rows->rows[index];
  const LvRect rect = lv_layout_row_rect(layout, index);
  if (row->kind != LV_ROW_EVENTS && y > rect.y + fmin(LV_EVENT_MARK_SIZE, rect.height / 3) + 1)
    return NULL;
  LvTime from = 0;
  LvTime to = 0;
  find_ticks(layout, x - EVENT_REACH, x + EVENT_REACH, &from, &to);
  from += lv_layout_x_of(layout, from) < x - EVENT_REACH - 1;
  g_autoptr(GArray) tracks = g_array_new(FALSE, FALSE, sizeof(LvId));
  lv_row_list_event_tracks(layout, row, tracks);
  for (guint i = tracks->len; i-- > 0;) {
    const LvTrack *track = &layout->trace->tracks[g_array_index(tracks, LvId, i)];
    const LvSeries series = lv_track_series(layout->trace, track);
    const uint64_t first = lv_series_seek(&series, 0, from);
    const uint64_t end =
        lv_series_seek(&series, first, lv_layout_time_at(layout, x + EVENT_REACH) + 1);
    if (end > first)
      return lv_describe_event(layout, track, first, end - first);
  }
  return NULL;
}

/* A pixel with one border in it still belongs to a call; with more, it is a mix. */
static LvHit *test_track(const LvLayout *layout, uint32_t index, LvTime from, LvTime to) {
  const LvTrack *track = lv_rows_track(layout->rows, layout->trace, &layout->rows->rows[index], 0);
  LvStateTrack states;
  lv_state_track_init(&states, layout->trace, track);
  const uint64_t first = lv_series_seek(&states.series, 0, from);
  const uint64_t end = lv_series_seek(&states.series, first, to);
  if (end > first + 1) {
    if (lv_series_get(&states.series, first, LV_STATE_TIME) !=
        lv_series_get(&states.series, end - 1, LV_STATE_TIME))
      return lv_describe_shares(layout, index, index + 1, from, to);
    /* All at one time: the zero-length call that the mark there stands for. */
    for (uint64_t row = first; row + 1 < end; row++)
      if (lv_code_enters(lv_series_get(&states.series, row, LV_STATE_CODE)))
        return lv_describe_call(layout, track, row);
  }
  uint64_t row = 0;
  if (!lv_state_track_row_at(&states, from + (to - from) / 2, &row) ||
      lv_state_track_path(&states, row) == LV_EMPTY_PATH)
    return NULL;
  return lv_describe_call(layout, track, row);
}

static LvHit *test_row(const LvLayout *layout, uint32_t index, double x, double y) {
  const double pixel = 1 / layout->scale;
  const double left = floor(x * layout->scale) * pixel;
  const LvRow *row = &layout->rows->rows[index];
  LvTime from = 0;
  LvTime to = 0;
  find_ticks(layout, left, left + pixel, &from, &to);
  if (row->kind == LV_ROW_COUNTER)
    return lv_describe_counter(layout, row, from, to);
  if (row->kind != LV_ROW_STATES)
    return NULL;
  if (layout->pitch < 1) {
    const double top = floor(y * layout->scale) * pixel;
    const uint32_t first = MIN(lv_layout_row_at(layout, top + 1e-9), index);
    const uint32_t last = MIN(lv_layout_row_at(layout, top + pixel - 1e-9), layout->end_row - 1);
    return lv_describe_shares(layout, first, last + 1, from, to);
  }
  return row->n_tracks == 1 ? test_track(layout, index, from, to)
                            : lv_describe_shares(layout, index, index + 1, from, to);
}

LvHit *lv_hit_test(const LvFrame *frame, double x, double y) {
  const LvLayout *layout = frame->layout;
  if (x < layout->plot.x) {
    const LvBranch *branch = lv_tree_branch_at(layout, x, y);
    return branch ? lv_describe_container(layout, branch->container) : NULL;
  }
  if (x >= layout->plot.x + layout->plot.width)
    return NULL;
  if (y >= layout->rate_strip.y && y < layout->rate_strip.y + layout->rate_strip.height)
    return test_rate(frame, x);
  const uint32_t row = lv_layout_row_at(layout, y);
  if (row == LV_NONE)
    return NULL;

  LvHit *hit = test_events(layout, row, x, y);
  for (LvLinkClass link_class = 0; !hit && link_class < LV_N_LINK_CLASSES; link_class++)
    hit = test_arrows(frame, link_class, x, y);
  if (!hit)
    hit = test_row(layout, row, x, y);
  return hit ? hit : lv_describe_container(layout, layout->rows->rows[row].container);
}

void lv_hit_free(LvHit *hit) {
  if (!hit)
    return;
  g_free(hit->title);
  g_array_unref(hit->lines);
  g_array_unref(hit->links);
  g_free(hit);
}

char *lv_hit_dup_text(const LvHit *hit) {
  GString *text = g_string_new(hit->title);
  for (guint i = 0; i < hit->lines->len; i++) {
    const LvHitLine *line = &g_array_index(hit->lines, LvHitLine, i);
    g_string_append_printf(text, "\n%s: %s", line->label, line->value);
  }
  return g_string_free(text, FALSE);
}

/* Strokes the path in `color` over a halo, so that it shows on any state. */
static void stroke_with_halo(const LvLayout *layout, cairo_t *cr, LvColor color) {
  lv_color_set_source(cr, layout->inks->background, 0.75);
  cairo_set_line_width(cr, 3.5);
  cairo_stroke_preserve(cr);
  lv_color_set_source(cr, color, 1);
  cairo_set_line_width(cr, 1.5);
  cairo_stroke(cr);
}

static void outline_call(const LvHit *hit, const LvLayout *layout, cairo_t *cr) {
  const double anchor = layout->rows->anchors[hit->container];
  if (anchor < 0)
    return;
  const LvRect row = lv_layout_row_rect(layout, (uint32_t)anchor);
  const double left = CLAMP(lv_layout_x_of(layout, hit->from), row.x - 4, row.x + row.width + 4);
  const double right = CLAMP(lv_layout_x_of(layout, hit->to), row.x - 4, row.x + row.width + 4);
  cairo_rectangle(cr, left, row.y, right - left, row.height);
  stroke_with_halo(layout, cr, layout->inks->text);
}

static void draw_link(const LvLink *link, const LvLayout *layout, cairo_t *cr) {
  const double margin = 2 * HEAD_LENGTH * layout->scale;
  LvSegment segment;
  if (!lv_link_segment(layout, link, &segment) ||
      !lv_segment_clip(&segment, -margin, -margin, layout->n_columns + margin,
                       layout->n_lines + margin))
    return;
  const double length = hypot(segment.x1 - segment.x0, segment.y1 - segment.y0) / layout->scale;
  const double head = fmin(HEAD_LENGTH, length / 2 + 1);
  cairo_save(cr);
  cairo_translate(cr, layout->plot.x + segment.x1 / layout->scale,
                  layout->plot.y + segment.y1 / layout->scale);
  cairo_rotate(cr, atan2(segment.y1 - segment.y0, segment.x1 - segment.x0));
  cairo_move_to(cr, -length, 0);
  cairo_line_to(cr, 0, 0);
  cairo_move_to(cr, -head, -0.4 * head);
  cairo_line_to(cr, 0, 0);
  cairo_line_to(cr, -head, 0.4 * head);
  const bool is_backward = link->receive.done.time < link->send.begun.time;
  stroke_with_halo(layout, cr, is_backward ? layout->inks->warning : layout->inks->arrow);
  cairo_restore(cr);
}

void lv_hit_draw(const LvHit *hit, const LvLayout *layout, cairo_t *cr) {
  cairo_save(cr);
  cairo_rectangle(cr, layout->plot.x, layout->plot.y, layout->plot.width, layout->plot.height);
  cairo_clip(cr);
  cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
  cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
  if (hit->kind == LV_HIT_CALL)
    outline_call(hit, layout, cr);
  for (guint i = 0; i < hit->links->len; i++)
    draw_link(&g_array_index(hit->links, LvLink, i), layout, cr);
  cairo_restore(cr);
}
