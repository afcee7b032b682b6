#include "render/match-marks.h"

#include <math.h>

#include "analysis/search/matcher.h"
#include "model/parallel.h"
#include "model/records.h"
#include "render/finder.h"
#include "render/row-details.h"

/* Logical pixels. */
#define RADIUS 4.0
#define THIN_ROW_RADIUS 3.0
#define MIN_VISIBLE_WIDTH 2.0
#define ROOM_OF_RARE 24.0 /* a row with less than this for each match has many */

/* Many matches are left unmarked if they take this share of the run, which shows as colour. */
#define VISIBLE_SHARE 0.01

/* In a frame. Each costs a search in its track. */
#define MOST_MARKS 4000
#define FEWEST_PER_TRACK 2

typedef struct {
  int column;
  int line;
  LvColor color;
} Mark;

typedef struct {
  const LvLayout *layout;
  GCancellable *cancellable;
  GArray *tracks;
  GArray *rows;   /* of each track */
  GArray **marks; /* of each track, or NULL */
  uint64_t per_track;
} Plan;

static uint64_t find_bit(const uint64_t *words, uint64_t row, uint64_t end) {
  for (; row < end; row = (row | 63) + 1)
    if (words[row / 64] >> row % 64 != 0)
      return row + __builtin_ctzll(words[row / 64] >> row % 64);
  return end;
}

static bool has_more_bits(const uint64_t *words, uint64_t row, uint64_t end, uint64_t most) {
  for (uint64_t count = 0; (row = find_bit(words, row, end)) < end; row++)
    if (++count > most)
      return true;
  return false;
}

static bool is_lit(const LvLitTrack *lit, uint64_t row) {
  return lit->inside && (lit->inside[row / 64] >> row % 64 & 1) != 0;
}

/* No two bursts touch, and a track's last row is in none. */
static uint64_t find_end_of_burst(const LvLitTrack *lit, uint64_t row) {
  while (is_lit(lit, row))
    row += lit->inside[row / 64] == UINT64_MAX ? 64 - row % 64 : 1;
  return row;
}

/* 0 for a match that needs no mark. */
static LvColor color_of_mark(const LvLayout *layout, const LvTrack *track, const LvLitTrack *lit,
                             uint64_t row) {
  const LvPalette *palette = layout->palette;
  LvStateTrack states = {.series = lv_track_series(layout->trace, track)};
  if (track->kind == LV_KIND_EVENT) {
    const int64_t value = lv_series_get(&states.series, row, LV_EVENT_VALUE);
    return lv_event_color(layout, track, value);
  }
  lv_state_track_init(&states, layout->trace, track);
  const LvId path = lv_state_track_path(&states, row);
  const uint64_t end =
      lv_spotlight_query(palette->spotlight)->useful
          ? find_end_of_burst(lit, row)
          : lv_state_track_call_end(&states, row, layout->trace->paths[path].depth);
  const LvTime ticks = lv_series_get(&states.series, end, LV_STATE_TIME) -
                       lv_series_get(&states.series, row, LV_STATE_TIME);
  if ((double)ticks * layout->columns_per_tick >= MIN_VISIBLE_WIDTH * layout->scale)
    return 0;
  if (path == LV_EMPTY_PATH)
    return palette->shades[palette->shade_of_path[layout->trace->n_paths + path]];
  return palette->shade_of_path[path] == 0 ? 0 : lv_palette_path_color(palette, path);
}

static void plan_track(size_t item, unsigned worker, void *data) {
  const Plan *plan = data;
  const LvLayout *layout = plan->layout;
  if (g_cancellable_is_cancelled(plan->cancellable))
    return;
  const LvTrack *track = &layout->trace->tracks[g_array_index(plan->tracks, LvId, item)];
  const LvLitTrack *lit = lv_spotlight_track(layout->palette->spotlight, track, LV_ANY_DEPTH);
  if (!lit->begins || layout->view->is_bare)
    return;
  const LvSeries series = lv_track_series(layout->trace, track);
  uint64_t row = lv_series_seek(&series, 0, layout->view->from);
  const uint64_t end = lv_series_seek(&series, row, layout->view->to + 1);
  const bool has_many = has_more_bits(lit->begins, row, end, plan->per_track);
  if (has_many && lit->share >= VISIBLE_SHARE)
    return;
  /* Steps lie on a grid of the whole run, so that panning does not change which are marked. */
  const LvTime step =
      has_many ? (layout->view->to - layout->view->from) / (LvTime)plan->per_track + 1 : 1;
  const uint32_t index = g_array_index(plan->rows, uint32_t, item);
  const int line = (int)floor(lv_layout_anchor_line(layout, index + 0.5));
  plan->marks[item] = g_array_new(FALSE, FALSE, sizeof(Mark));
  while ((row = find_bit(lit->begins, row, end)) < end) {
    const LvTime time = lv_series_get(&series, row, 0);
    const Mark mark = {(int)lv_layout_column_of(layout, time), line,
                       color_of_mark(layout, track, lit, row)};
    if (mark.color != 0)
      g_array_append_val(plan->marks[item], mark);
    row = has_many ? lv_series_seek(&series, row, time - (time - layout->view->start) % step + step)
                   : row + 1;
  }
}

static void list_tracks(const Plan *plan, uint32_t row) {
  lv_finder_list_tracks(plan->layout, &plan->layout->rows->rows[row], plan->tracks);
  while (plan->rows->len < plan->tracks->len)
    g_array_append_val(plan->rows, row);
}

GArray *lv_match_marks_plan(const LvLayout *layout, GCancellable *cancellable) {
  if (!layout->palette->spotlight)
    return NULL;
  g_autoptr(GArray) tracks = g_array_new(FALSE, FALSE, sizeof(LvId));
  g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(uint32_t));
  Plan plan = {.layout = layout, .cancellable = cancellable, .tracks = tracks, .rows = rows};
  for (uint32_t row = lv_layout_first_row(layout); row < layout->end_row;
       row = lv_layout_next_row(layout, row))
    list_tracks(&plan, row);
  g_autofree GArray **marks = g_new0(GArray *, tracks->len + 1);
  plan.marks = marks;
  plan.per_track = MAX(
      (uint64_t)fmin(layout->plot.width / ROOM_OF_RARE, (double)MOST_MARKS / MAX(tracks->len, 1)),
      FEWEST_PER_TRACK);
  lv_parallel_for(tracks->len, plan_track, &plan);

  GArray *all = g_array_new(FALSE, FALSE, sizeof(Mark));
  for (guint i = 0; i < tracks->len; i++) {
    g_autoptr(GArray) own = marks[i];
    if (own)
      g_array_append_vals(all, own->data, own->len);
  }
  return all;
}

static void paint_diamond(const LvRaster *raster, const Mark *mark, int radius, LvColor color) {
  if (raster->cr) {
    lv_raster_trace_marker(raster, mark->column, mark->line, radius, radius, true, color);
    return;
  }
  for (int line = -radius; line <= radius; line++) {
    const int half = radius - abs(line);
    lv_raster_fill(raster, mark->column - half, mark->line + line, 2 * half + 1, 1, color, 1);
  }
}

void lv_match_marks_paint(const GArray *marks, const LvLayout *layout, const LvRaster *raster) {
  const bool is_thin = layout->bar_height < 2 * RADIUS * layout->scale;
  const int radius = (int)((is_thin ? THIN_ROW_RADIUS : RADIUS) * layout->scale);
  for (guint i = 0; marks && i < marks->len; i++) {
    const Mark *mark = &g_array_index(marks, Mark, i);
    if (mark->line + radius < raster->top || mark->line - radius >= raster->bottom)
      continue;
    paint_diamond(raster, mark, radius, layout->inks->text);
    paint_diamond(raster, mark, radius - MAX((int)layout->scale, 1), mark->color);
  }
}

static bool is_label_lit(const LvLayout *layout, LvMatcher *matcher, const LvStateLabel *label) {
  const LvTrack *track =
      lv_rows_track(layout->rows, layout->trace, &layout->rows->rows[label->row], 0);
  LvSpotlight *spotlight = layout->palette->spotlight;
  if (!lv_spotlight_query(spotlight)->useful)
    return lv_matcher_is_inside(matcher, track, label->from,
                                layout->trace->paths[label->path].depth);
  const LvStateTrack states = {.series = lv_track_series(layout->trace, track)};
  uint64_t row = 0;
  return lv_state_track_row_at(&states, label->from, &row) &&
         is_lit(lv_spotlight_track(spotlight, track, LV_ANY_DEPTH), row);
}

void lv_match_marks_drop_labels(const LvLayout *layout, GArray *labels) {
  const LvPalette *palette = layout->palette;
  g_autoptr(LvMatcher) matcher =
      palette->spotlight ? lv_matcher_new(lv_spotlight_query(palette->spotlight)) : NULL;
  guint n_kept = 0;
  for (guint i = 0; i < labels->len; i++) {
    const LvStateLabel label = g_array_index(labels, LvStateLabel, i);
    if (palette->shade_of_path[label.path] != 0 &&
        (!matcher || is_label_lit(layout, matcher, &label)))
      g_array_index(labels, LvStateLabel, n_kept++) = label;
  }
  g_array_set_size(labels, n_kept);
}
