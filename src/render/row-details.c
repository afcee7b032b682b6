#include "render/row-details.h"

#include <math.h>

#include "analysis/names.h"
#include "model/records.h"
#include "render/state-sweep.h"
#include "render/text.h"

/* Logical pixels. */
#define MIN_LABELLED_HEIGHT 11.0
#define MIN_LABELLED_WIDTH 36.0
#define MIN_SHORTENED_WIDTH 90.0
#define LABEL_PADDING 5.0
#define MIN_ROOM 6.0 /* beside a mark or a border */

#define BORDER_ALPHA 0.55

/* Walks a track's transitions. */
typedef struct {
  const LvLayout *layout;
  const LvRaster *raster;
  GArray *labels;
  bool *is_marked; /* for each swatch, or NULL */
  uint32_t row;
  int top;
  int height;
  int thickness;
  double free_from;     /* the column after the last mark and its room */
  LvColor color_before; /* of the last stretch, if that was wide */
} Walker;

static void visit_instant(Walker *walker, LvId path, double column, bool has_room) {
  if (!has_room || column < walker->free_from)
    return;
  /* Half the height, so that it does not pass for a short call. */
  lv_raster_fill(walker->raster, (int)column, walker->top + walker->height / 2, walker->thickness,
                 walker->height - walker->height / 2,
                 lv_palette_path_color(walker->layout->palette, path), 1);
  if (walker->is_marked)
    walker->is_marked[walker->layout->palette->swatch_of_path[path]] = true;
  walker->free_from = column + MIN_ROOM * walker->layout->scale;
}

static void visit_stretch(Walker *walker, int64_t code, LvTime from, LvTime to) {
  const LvLayout *layout = walker->layout;
  const LvId path = lv_code_path(code);
  const double left = MAX(lv_layout_column_of(layout, from), 0);
  const double width =
      (MIN(lv_layout_column_of(layout, to), layout->n_columns) - left) / layout->scale;
  const LvColor color = width >= MIN_ROOM ? lv_palette_path_color(layout->palette, path) : 0;
  if (color != 0 && color == walker->color_before && left >= walker->free_from)
    lv_raster_fill(walker->raster, (int)left, walker->top, walker->thickness, walker->height,
                   layout->inks->background, BORDER_ALPHA);
  walker->color_before = color;

  if (color != 0 && width >= MIN_LABELLED_WIDTH &&
      walker->height >= MIN_LABELLED_HEIGHT * layout->scale) {
    const LvStateLabel label = {walker->row, path, from, to};
    g_array_append_val(walker->labels, label);
  }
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
      visit_stretch(walker, code, from, to);
    } else if (lv_code_enters(code)) {
      const double column = lv_layout_column_of(layout, from);
      visit_instant(walker, lv_code_path(code), MIN(column, layout->n_columns - walker->thickness),
                    follows_wide);
    }
  }
}

/* Only a block that is wide itself can hold a wide stretch, and probes that far apart find all. */
static void walk_states(Walker *walker, const LvTrack *track) {
  const LvLayout *layout = walker->layout;
  const LvSeries series = lv_track_series(layout->trace, track);
  const LvTime length = layout->view->to - layout->view->from;
  const LvTime wide = (LvTime)fmin(
      ceil(MIN_LABELLED_WIDTH * layout->scale / layout->columns_per_tick), (double)length);
  uint64_t block = lv_sweep_find_block(&series, 0, layout->view->from - 1);
  while (block < series.n_blocks && series.blocks[block].start <= layout->view->to) {
    const LvTime start = series.blocks[block].start;
    const LvTime end = block + 1 < series.n_blocks ? series.blocks[block + 1].start
                                                   : MAX(layout->view->end, start);
    if (end - start >= wide || block + 1 == series.n_blocks)
      visit_block(walker, &series, block, end);
    else
      walker->color_before = 0;
    block = MAX(block + 1, lv_sweep_find_block(&series, block, start + MIN(wide, LV_TIME_LIMIT)));
  }
}

void lv_row_list_event_tracks(const LvLayout *layout, const LvRow *row, GArray *tracks) {
  const LvContainer *container = &layout->trace->containers[row->container];
  if (row->kind == LV_ROW_EVENTS) {
    g_array_append_vals(tracks, layout->rows->tracks + row->first_track, row->n_tracks);
    return;
  }
  const bool is_first = row == layout->rows->rows || row[-1].container != row->container;
  if (!is_first || layout->view->is_bare ||
      layout->bar_height < LV_MIN_DETAILED_HEIGHT * layout->scale ||
      lv_view_has_mark(layout->view, row->container, LV_MARK_HIDDEN))
    return;
  for (LvId id = container->first_track; id < container->first_track + container->n_tracks; id++)
    if (layout->trace->tracks[id].kind == LV_KIND_EVENT)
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

void lv_row_details_paint(const LvLayout *layout, uint32_t index, const LvRaster *raster,
                          GArray *labels) {
  const LvRow *row = &layout->rows->rows[index];
  Walker walker = {.layout = layout,
                   .raster = raster,
                   .labels = labels,
                   .row = index,
                   .top = (int)floor(lv_layout_row_top(layout, index)),
                   .height = MAX((int)layout->bar_height, 1),
                   .thickness = MAX((int)layout->scale, 1)};
  if (row->kind == LV_ROW_STATES && row->n_tracks == 1)
    walk_states(&walker, lv_rows_track(layout->rows, layout->trace, row, 0));

  g_autoptr(GArray) tracks = g_array_new(FALSE, FALSE, sizeof(LvId));
  lv_row_list_event_tracks(layout, row, tracks);
  for (guint i = 0; i < tracks->len; i++)
    walk_events(&walker, &layout->trace->tracks[g_array_index(tracks, LvId, i)],
                row->kind == LV_ROW_EVENTS);
}

void lv_row_details_find_marked(const LvLayout *layout, bool *is_marked) {
  if (layout->view->is_bare || layout->bar_height < LV_MIN_DETAILED_HEIGHT * layout->scale)
    return;
  const LvRaster nowhere = {0};
  for (uint32_t index = layout->first_row; index < layout->end_row; index++) {
    const LvRow *row = &layout->rows->rows[index];
    Walker walker = {.layout = layout, .raster = &nowhere};
    walker.is_marked = is_marked;
    if (row->kind == LV_ROW_STATES && row->n_tracks == 1)
      walk_states(&walker, lv_rows_track(layout->rows, layout->trace, row, 0));
  }
}

/* A name, shaped once for all of its labels. */
typedef struct {
  PangoLayout *text;
  char *string;
  double width;
  LvColor ink;
} Name;

static void free_name(void *data) {
  Name *name = data;
  g_object_unref(name->text);
  g_free(name->string);
  g_free(name);
}

static const Name *find_name(GHashTable *names, const LvLayout *layout, LvId path, double size) {
  LvSwatch *swatch = &layout->palette->swatches[layout->palette->swatch_of_path[path]];
  Name *name = g_hash_table_lookup(names, swatch);
  if (!name) {
    name = g_new(Name, 1);
    name->text = lv_text_new(size);
    name->string = lv_name_dup_display(lv_trace_string(layout->trace, swatch->name));
    name->width = lv_text_set(name->text, name->string, -1);
    name->ink = lv_color_ink_on(swatch->color);
    g_hash_table_insert(names, swatch, name);
  }
  return name;
}

void lv_state_labels_draw(const GArray *labels, const LvLayout *layout, cairo_t *cr) {
  const double height = layout->bar_height / layout->scale;
  if (labels->len == 0 || height < MIN_LABELLED_HEIGHT)
    return;
  const double size = CLAMP(floor(height) - 4, LV_MIN_TEXT_SIZE, LV_SMALL_TEXT_SIZE);
  g_autoptr(GHashTable) names = g_hash_table_new_full(NULL, NULL, NULL, free_name);
  g_autoptr(PangoLayout) shortened = lv_text_new(size);
  for (guint i = 0; i < labels->len; i++) {
    const LvStateLabel *label = &g_array_index(labels, LvStateLabel, i);
    const LvRect row = lv_layout_row_rect(layout, label->row);
    const double left = MAX(lv_layout_x_of(layout, label->from), row.x);
    const double room =
        MIN(lv_layout_x_of(layout, label->to), row.x + row.width) - left - 2 * LABEL_PADDING;
    const Name *name = find_name(names, layout, label->path, size);
    if (name->width > room && room < MIN_SHORTENED_WIDTH)
      continue;
    const double width =
        name->width > room ? lv_text_set(shortened, name->string, room) : name->width;
    /* In the middle, away from the arrows that gather where calls begin and end. */
    lv_color_set_source(cr, name->ink, 0.9);
    lv_text_draw(name->width > room ? shortened : name->text, cr,
                 left + LABEL_PADDING + (room - width) / 2, row.y + row.height / 2);
  }
}
