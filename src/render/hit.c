#include "render/hit.h"

#include <math.h>

#include "analysis/tables/spreadsheet.h"
#include "model/records.h"
#include "render/describing/describe.h"
#include "render/frame-private.h"
#include "render/row-details.h"
#include "render/stepping.h"

/* Logical pixels. */
#define ARROW_REACH 2.5
#define EVENT_REACH 4.0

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
  if (!nearest)
    return NULL;
  return lv_describe_first_of(layout, lv_pick_link(layout->trace, link_class, nearest->row),
                              nearest->count);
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
      return lv_describe_first_of(layout, lv_pick_record(layout->trace, track, first), end - first);
  }
  return NULL;
}

static LvHit *describe_container(const LvLayout *layout, LvId container) {
  return lv_describe_pick(layout, lv_pick_container(container), LV_DESCRIBE_BRIEFLY);
}

/* The call of no length that a mark stands for, if the row draws it at `y`. */
static LvPick find_instant(const LvLayout *layout, uint32_t index, double y, const LvTrack *track,
                           uint64_t first, uint64_t end) {
  const LvSeries series = lv_track_series(layout->trace, track);
  for (uint64_t row = first; row + 1 < end; row++) {
    const int64_t code = lv_series_get(&series, row, LV_STATE_CODE);
    const uint32_t depth = layout->trace->paths[lv_code_path(code)].depth;
    if (lv_code_enters(code) && lv_layout_depth_at(layout, index, y, lv_code_path(code)) == depth)
      return lv_pick_call(layout->trace, track, row, depth);
  }
  return (LvPick){0};
}

static bool covers(const LvTrace *trace, LvPick call, LvTime from, LvTime to) {
  const LvCall span = lv_pick_get_call(trace, call);
  return span.begin <= from && span.end >= to;
}

/* A pixel with one border in it still belongs to a call; with more, it is a mix. */
static LvHit *test_track(const LvLayout *layout, uint32_t index, double y, LvTime from, LvTime to) {
  const LvRow *row = &layout->rows->rows[index];
  const LvTrack *track = lv_rows_track(layout->rows, layout->trace, row, 0);
  const LvSeries series = lv_track_series(layout->trace, track);
  const uint64_t first = lv_series_seek(&series, 0, from);
  const uint64_t end = lv_series_seek(&series, first, to);
  LvPick pick = lv_pick_in_row(layout, index, from + (to - from) / 2, y);
  if (end > first + 1 &&
      !(row->is_flame && (pick.kind != LV_PICK_CALL || covers(layout->trace, pick, from, to)))) {
    if (lv_series_get(&series, first, LV_STATE_TIME) !=
        lv_series_get(&series, end - 1, LV_STATE_TIME))
      return row->is_flame ? lv_describe_pick(layout, pick, LV_DESCRIBE_BRIEFLY)
                           : lv_describe_shares(layout, index, index + 1, from, to);
    const LvPick instant = find_instant(layout, index, y, track, first, end);
    pick = instant.kind == LV_PICK_CALL ? instant : pick;
  }
  return pick.kind == LV_PICK_CALL ? lv_describe_pick(layout, pick, LV_DESCRIBE_BRIEFLY) : NULL;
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
  if (layout->pitch < 1 && row->n_lanes == 0) {
    const double top = floor(y * layout->scale) * pixel;
    const uint32_t first = MIN(lv_layout_row_at(layout, top + 1e-9), index);
    const uint32_t last = MIN(lv_layout_row_at(layout, top + pixel - 1e-9), layout->end_row - 1);
    return lv_describe_shares(layout, first, last + 1, from, to);
  }
  return row->n_tracks == 1 ? test_track(layout, index, y, from, to)
                            : lv_describe_shares(layout, index, index + 1, from, to);
}

LvHit *lv_hit_test(const LvFrame *frame, double x, double y) {
  const LvLayout *layout = frame->layout;
  if (x < layout->plot.x) {
    const LvBranch *branch = lv_tree_branch_at(layout, x, y);
    return branch ? describe_container(layout, branch->container) : NULL;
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
  if (hit && hit->pick.kind == LV_PICK_NOTHING)
    hit->pick = lv_pick_at(layout, x, y);
  return hit ? hit : describe_container(layout, layout->rows->rows[row].container);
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
  GString *text = g_string_new(NULL);
  lv_spreadsheet_append_pasted(text, hit->title ?: "");
  for (guint i = 0; i < hit->lines->len; i++) {
    const LvHitLine *line = &g_array_index(hit->lines, LvHitLine, i);
    lv_spreadsheet_append_pasted(g_string_append(text, line->value ? "\n" : "\n\n"), line->label);
    if (line->value)
      g_string_append_printf(text, ": %s", line->value);
  }
  return g_string_free(text, FALSE);
}
