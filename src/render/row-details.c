#include "render/row-details.h"

#include <math.h>

#include "analysis/state-sweep.h"
#include "model/records.h"
#include "render/wide-calls.h"

/* Logical pixels. */
#define MIN_LABELLED_WIDTH 36.0
#define MIN_ROOM 6.0 /* beside a mark or a border */

#define BORDER_ALPHA 0.55

/* Time that is drawn as one call. */
typedef struct {
  LvId path;
  LvTime from;
  LvTime to;
  bool follows_mark;
} Stretch;

/* Walks a track's transitions. */
typedef struct {
  const LvLayout *layout;
  const LvRaster *raster;
  GArray *labels;  /* or NULL */
  bool *is_marked; /* for each swatch, or NULL */
  uint32_t row;
  bool is_flame;
  int top;
  int height; /* of a lane */
  int thickness;
  double free_from; /* the column after the last mark and its room */
  Stretch open;
  Stretch last_wide[LV_MAX_LANES];
} Walker;

bool lv_row_has_details(const LvLayout *layout, uint32_t row) {
  return !layout->view->is_bare &&
         lv_layout_lane_lines(layout, row) >= LV_MIN_DETAILED_HEIGHT * layout->scale;
}

static uint32_t lane_of(const Walker *walker, LvId path) {
  return walker->is_flame ? MIN(walker->layout->trace->paths[path].depth, LV_MAX_LANES) - 1 : 0;
}

static int top_of(const Walker *walker, LvId path) {
  return walker->top + (int)(lane_of(walker, path) * walker->layout->lane_pitch);
}

static void visit_instant(Walker *walker, LvId path, double column, bool has_room) {
  const LvPalette *palette = walker->layout->palette;
  if (!has_room || column < walker->free_from || palette->shown_path[path] != path ||
      palette->swatch_of_path[path] == 0)
    return;
  /* Half the height, so that it does not pass for a short call. */
  lv_raster_fill(walker->raster, (int)column, top_of(walker, path) + walker->height / 2,
                 walker->thickness, walker->height - walker->height / 2,
                 palette->shades[palette->shade_of_path[path]], palette->shade_of_path[path] != 0);
  if (walker->is_marked)
    walker->is_marked[palette->swatch_of_path[path]] = true;
  walker->free_from = column + MIN_ROOM * walker->layout->scale;
}

static void visit_stretch(Walker *walker, Stretch stretch) {
  const LvLayout *layout = walker->layout;
  const double left = MAX(lv_layout_column_of(layout, stretch.from), 0);
  const double width =
      (MIN(lv_layout_column_of(layout, stretch.to), layout->n_columns) - left) / layout->scale;
  const LvColor color = lv_palette_path_color(layout->palette, stretch.path);
  if (width < MIN_ROOM || color == 0)
    return;
  Stretch *before = &walker->last_wide[lane_of(walker, stretch.path)];
  if (before->to == stretch.from && !stretch.follows_mark &&
      color == lv_palette_path_color(layout->palette, before->path))
    lv_raster_fill(walker->raster, (int)left, top_of(walker, stretch.path), walker->thickness,
                   walker->height, layout->inks->background, BORDER_ALPHA);
  *before = stretch;

  if (walker->labels && width >= MIN_LABELLED_WIDTH &&
      walker->height >= LV_MIN_LABELLED_HEIGHT * layout->scale) {
    const LvStateLabel label = {walker->row, stretch.path, stretch.from, stretch.to};
    g_array_append_val(walker->labels, label);
  }
}

static void visit_call(const LvCall *call, void *data) {
  Walker *walker = data;
  const LvId path = walker->is_flame ? call->path : walker->layout->palette->shown_path[call->path];
  visit_stretch(walker, (Stretch){path, call->begin, call->end, false});
}

static void close_stretch(Walker *walker) {
  if (walker->open.path != LV_EMPTY_PATH)
    visit_stretch(walker, walker->open);
  walker->open.path = LV_EMPTY_PATH;
}

/* Such calls are found by walk_calls, since they may hold any number of transitions. */
static bool is_drawn_whole(const Walker *walker, LvId path) {
  const uint32_t cut = walker->layout->view->depth;
  const uint32_t depth = walker->layout->trace->paths[path].depth;
  if (walker->is_flame)
    return depth < LV_MAX_LANES || (cut != LV_ALL_DEPTHS && cut < LV_MAX_LANES);
  return cut != LV_ALL_DEPTHS && depth >= cut;
}

static void visit_transition(Walker *walker, int64_t code, LvTime from, LvTime to) {
  const LvId path = lv_code_path(code);
  const LvId shown =
      is_drawn_whole(walker, path) ? LV_EMPTY_PATH : walker->layout->palette->shown_path[path];
  if (shown != walker->open.path || from != walker->open.to ||
      (shown == path && lv_code_enters(code))) {
    close_stretch(walker);
    walker->open =
        (Stretch){shown, from, to, lv_layout_column_of(walker->layout, from) < walker->free_from};
  }
  walker->open.to = to;
}

static void visit_block(Walker *walker, const LvSeries *series, uint64_t block, LvTime end) {
  const LvLayout *layout = walker->layout;
  const LvColumn times = lv_series_column(series, block, LV_STATE_TIME);
  const LvColumn codes = lv_series_column(series, block, LV_STATE_CODE);
  const unsigned n_rows = lv_series_block_rows(series, block);
  const double room = MIN_ROOM * layout->scale / layout->columns_per_tick;
  bool follows_wide = block == 0;
  for (unsigned row = 0; row < n_rows; row++) {
    const LvTime from = lv_column_get(&times, row);
    const LvTime to = row + 1 < n_rows ? lv_column_get(&times, row + 1) : end;
    const int64_t code = lv_column_get(&codes, row);
    if (from > layout->view->to)
      break;
    if (to > from)
      follows_wide = (double)(to - from) >= room;
    if (to < layout->view->from)
      continue;
    if (to > from) {
      visit_transition(walker, code, from, to);
    } else if (lv_code_enters(code)) {
      const double column = lv_layout_column_of(layout, from);
      visit_instant(walker, lv_code_path(code), MIN(column, layout->n_columns - walker->thickness),
                    follows_wide);
    }
  }
}

static LvTime labelled_ticks(const LvLayout *layout) {
  return (LvTime)fmin(ceil(MIN_LABELLED_WIDTH * layout->scale / layout->columns_per_tick),
                      (double)(layout->view->to - layout->view->from));
}

/* Names the calls of a flame chart's lanes, or those at which a row is cut. */
static void walk_calls(Walker *walker, const LvTrack *track) {
  const LvLayout *layout = walker->layout;
  const LvView *view = layout->view;
  if (!walker->is_flame && view->depth == LV_ALL_DEPTHS)
    return;
  LvStateTrack states;
  lv_state_track_init(&states, layout->trace, track);
  const uint32_t n_lanes = MIN(layout->rows->rows[walker->row].n_lanes, LV_MAX_LANES - 1);
  lv_wide_calls_foreach(&states, view->from, view->to, labelled_ticks(layout),
                        walker->is_flame ? 1 : view->depth,
                        walker->is_flame ? n_lanes : view->depth, visit_call, walker);
}

/* Only a block that is wide itself can hold a wide stretch, and probes that far apart find all. */
static void walk_states(Walker *walker, const LvTrack *track) {
  const LvLayout *layout = walker->layout;
  const LvSeries series = lv_track_series(layout->trace, track);
  const LvTime wide = labelled_ticks(layout);
  uint64_t block = lv_sweep_find_block(&series, 0, layout->view->from - 1);
  while (block < series.n_blocks && series.blocks[block].start <= layout->view->to) {
    const LvTime start = series.blocks[block].start;
    const LvTime end = block + 1 < series.n_blocks ? series.blocks[block + 1].start
                                                   : MAX(layout->view->end, start);
    if (end - start >= wide || block + 1 == series.n_blocks)
      visit_block(walker, &series, block, end);
    block = MAX(block + 1, lv_sweep_find_block(&series, block, start + MIN(wide, LV_TIME_LIMIT)));
  }
  close_stretch(walker);
}

void lv_row_list_event_tracks(const LvLayout *layout, const LvRow *row, GArray *tracks) {
  const LvContainer *container = &layout->trace->containers[row->container];
  if (row->kind == LV_ROW_EVENTS) {
    g_array_append_vals(tracks, layout->rows->tracks + row->first_track, row->n_tracks);
    return;
  }
  const bool is_first = row == layout->rows->rows || row[-1].container != row->container;
  if (!is_first || !lv_row_has_details(layout, row - layout->rows->rows) ||
      lv_view_has_mark(layout->view, row->container, LV_MARK_HIDDEN))
    return;
  for (LvId id = container->first_track; id < container->first_track + container->n_tracks; id++)
    if (lv_view_shows_events(layout->view, &layout->trace->tracks[id]))
      g_array_append_val(tracks, id);
}

LvColor lv_event_color(const LvLayout *layout, const LvTrack *track, int64_t value) {
  return layout->trace->types[track->type].has_numbers ? layout->palette->type_colors[track->type]
                                                       : layout->palette->value_colors[value];
}

/* A triangle that hangs from the top of the row, outlined so that it shows on any state. */
static void mark_event(const Walker *walker, int column, int size, LvColor color) {
  if (size < 3) {
    lv_raster_fill(walker->raster, column, walker->top, walker->thickness, walker->height, color,
                   1);
    return;
  }
  if (walker->raster->cr) {
    const double rim = walker->layout->scale / 2;
    lv_raster_trace_marker(walker->raster, column, walker->top, size * 2.0 / 3, size, false,
                           walker->layout->inks->text);
    lv_raster_trace_marker(walker->raster, column, walker->top, size * 2.0 / 3 - rim,
                           size - 1.5 * rim, false, color);
    return;
  }
  for (int line = 0; line < size; line++) {
    const int half = (size - line) * 2 / 3;
    lv_raster_fill(walker->raster, column - half, walker->top + line, 2 * half + 1, 1,
                   walker->layout->inks->text, 0.85);
    lv_raster_fill(walker->raster, column - half + 1, walker->top + line, 2 * half - 1, 1, color,
                   1);
  }
}

static void walk_events(const Walker *walker, const LvTrack *track, bool is_alone) {
  const LvLayout *layout = walker->layout;
  const LvSeries series = lv_track_series(layout->trace, track);
  const int size =
      MIN((int)(LV_EVENT_MARK_SIZE * layout->scale), walker->height / (is_alone ? 1 : 3));
  const double length = (double)(layout->view->to - layout->view->from);
  const LvTime spacing =
      (LvTime)CLAMP(MAX(1.5 * size + 1, 3) / layout->columns_per_tick, 1, length);
  Walker marker = *walker;
  if (size < 3 && !is_alone)
    marker.height = MAX(size, 2);
  uint64_t row = lv_series_seek(&series, 0, layout->view->from);
  while (row < series.n_rows) {
    const LvTime time = lv_series_get(&series, row, LV_EVENT_TIME);
    if (time > layout->view->to)
      break;
    mark_event(&marker, MIN((int)lv_layout_column_of(layout, time), layout->n_columns - 1), size,
               lv_event_color(layout, track, lv_series_get(&series, row, LV_EVENT_VALUE)));
    row = lv_series_seek(&series, row + 1, time + MIN(spacing, LV_TIME_LIMIT));
  }
}

/* Marks overlap, and the order of types may depend on which thread met them first. */
static int compare_type_names(const void *first, const void *second, void *data) {
  const LvTrace *trace = data;
  const LvType *a = &trace->types[trace->tracks[*(const LvId *)first].type];
  const LvType *b = &trace->types[trace->tracks[*(const LvId *)second].type];
  return strcmp(lv_trace_string(trace, a->name), lv_trace_string(trace, b->name));
}

void lv_row_details_paint(const LvLayout *layout, uint32_t index, const LvRaster *raster,
                          GArray *labels) {
  const LvRow *row = &layout->rows->rows[index];
  Walker walker = {.layout = layout,
                   .raster = raster,
                   .labels = labels,
                   .row = index,
                   .is_flame = row->is_flame,
                   .top = (int)floor(lv_layout_row_top(layout, index)),
                   .height = MAX((int)lv_layout_lane_lines(layout, index), 1),
                   .thickness = MAX((int)layout->scale, 1)};
  if (row->kind == LV_ROW_STATES && row->n_tracks == 1) {
    const LvTrack *track = lv_rows_track(layout->rows, layout->trace, row, 0);
    walk_states(&walker, track);
    walk_calls(&walker, track);
  }

  g_autoptr(GArray) tracks = g_array_new(FALSE, FALSE, sizeof(LvId));
  lv_row_list_event_tracks(layout, row, tracks);
  g_array_sort_with_data(tracks, compare_type_names, (void *)layout->trace);
  for (guint i = 0; i < tracks->len; i++)
    walk_events(&walker, &layout->trace->tracks[g_array_index(tracks, LvId, i)],
                row->kind == LV_ROW_EVENTS);
}

void lv_row_details_find_marked(const LvLayout *layout, bool *is_marked) {
  const LvRaster nowhere = {0};
  for (uint32_t index = lv_layout_first_row(layout); index < layout->end_row;
       index = lv_layout_next_row(layout, index)) {
    if (!lv_row_has_details(layout, index))
      continue;
    const LvRow *row = &layout->rows->rows[index];
    Walker walker = {.layout = layout, .raster = &nowhere};
    walker.is_marked = is_marked;
    if (row->kind == LV_ROW_STATES && row->n_tracks == 1)
      walk_states(&walker, lv_rows_track(layout->rows, layout->trace, row, 0));
  }
}
