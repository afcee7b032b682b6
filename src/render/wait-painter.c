#include "render/wait-painter.h"

#include <math.h>

#include "model/vectorised.h"
#include "render/figures/hatch.h"
#include "render/stack-depth.h"

/* Of a pixel: what rounding leaves, and no eye would see. */
#define NO_COVER 1e-4F

struct LvWaitPainter {
  const LvLayout *layout;
  const LvBand *band;
  const LvCells *cells;
  uint32_t first_column;
  uint32_t period;  /* of the stripes, in pixels */
  float *strengths; /* of the stripes, for the band's width and a period more */

  /* The share of each pixel that waits, as in a band: its changes from line to line. */
  uint32_t line; /* the first that is not yet hatched */
  uint32_t ring_mask;
  float *steps;
  float *covers;
  uint32_t marked_end; /* no line from this one on has a step */

  /* Changes from column to column. */
  double *in_row;
  double *in_line; /* of the rows thinner than a pixel that lie in `open_line` */
  uint32_t open_line;
  bool is_line_open;
  double **in_shade; /* made on demand */
  double *left_over; /* for each shade: its waiting in the column that has not found a place */
  GArray *used;      /* shades */
  bool *is_used;
};

static size_t count_changes(const LvWaitPainter *painter) {
  return painter->cells->n_cells + 2;
}

LvWaitPainter *lv_wait_painter_new(const LvLayout *layout, const LvBand *band, const LvCells *cells,
                                   uint32_t first_column) {
  if (!layout->overlays.index)
    return NULL;
  const uint32_t width = band->width;
  const uint32_t period = 2 * MAX((uint32_t)lround(LV_HATCH_PERIOD * layout->scale / 2), 1);
  const uint32_t n_ring_lines = 2 * (band->ring_mask + 1);
  LvWaitPainter *painter = g_new(LvWaitPainter, 1);
  *painter = (LvWaitPainter){
      .layout = layout,
      .band = band,
      .cells = cells,
      .first_column = first_column,
      .period = period,
      .strengths = g_new(float, width + period),
      .ring_mask = n_ring_lines - 1,
      .steps = g_new0(float, (size_t)n_ring_lines *width),
      .covers = g_new0(float, width),
      .in_row = g_new0(double, width + 2),
      .in_line = g_new0(double, width + 2),
      .in_shade = g_new0(double *, layout->palette->n_shades),
      .left_over = g_new0(double, layout->palette->n_shades),
      .used = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
      .is_used = g_new0(bool, layout->palette->n_shades),
  };
  for (uint32_t i = 0; i < width + period; i++)
    painter->strengths[i] = (float)(i % period < period / 2 ? LV_HATCH_STRIPE : LV_HATCH_GAP);
  return painter;
}

/* Pixels */

LV_VECTORISED static void hatch_line(uint32_t *restrict pixels, float *restrict covers,
                                     float *restrict steps, const float *restrict strengths,
                                     size_t width) {
  for (size_t column = 0; column < width; column++) {
    covers[column] += steps[column];
    steps[column] = 0;
    const int32_t exact = (int32_t)(covers[column] * strengths[column] * 256 + 0.5F);
    const uint32_t weight = (uint32_t)CLAMP(exact, 0, 256);
    const uint32_t pixel = pixels[column];
    pixels[column] = LV_RGB(lv_color_blend(pixel, lv_hatch_ink_on(pixel), weight));
  }
}

static float *steps_of(const LvWaitPainter *painter, uint32_t line) {
  return painter->steps + (size_t)(line & painter->ring_mask) * painter->band->width;
}

static inline void step(const LvWaitPainter *painter, uint32_t column, double line, float cover) {
  const int32_t whole = (int32_t)line;
  const float late = (float)(line - whole) * cover;
  steps_of(painter, whole)[column] += cover - late;
  steps_of(painter, whole + 1)[column] += late;
}

/* Covers each column from `top` to `bottom` by its share, and clears `changes`. */
static void cover_evenly(LvWaitPainter *painter, double *changes, double top, double bottom) {
  double share = 0;
  for (uint32_t column = 0; column < painter->band->width; column++) {
    share += changes[column];
    step(painter, column, top, (float)share);
    step(painter, column, bottom, (float)-share);
  }
  memset(changes, 0, sizeof(double) * count_changes(painter));
  painter->marked_end = MAX(painter->marked_end, (uint32_t)bottom + 2);
}

static void close_line(LvWaitPainter *painter) {
  if (painter->is_line_open)
    cover_evenly(painter, painter->in_line, painter->open_line, painter->open_line + 1);
  painter->is_line_open = false;
}

/* The band must have written the lines above `end`. */
static void hatch_lines(LvWaitPainter *painter, uint32_t end) {
  const LvBand *band = painter->band;
  if (painter->open_line < end)
    close_line(painter);
  for (uint32_t line = painter->line; line < MIN(end, painter->marked_end); line++) {
    const uint32_t phase = (painter->first_column + line) % painter->period;
    hatch_line(band->pixels + line * band->stride, painter->covers, steps_of(painter, line),
               painter->strengths + phase, band->width);
  }
  painter->line = MAX(painter->line, end);
}

void lv_wait_painter_finish(LvWaitPainter *painter) {
  hatch_lines(painter, painter->band->height);
  for (uint32_t shade = 0; shade < painter->layout->palette->n_shades; shade++)
    g_free(painter->in_shade[shade]);
  g_free(painter->strengths);
  g_free(painter->steps);
  g_free(painter->covers);
  g_free(painter->in_row);
  g_free(painter->in_line);
  g_free(painter->in_shade);
  g_free(painter->left_over);
  g_array_unref(painter->used);
  g_free(painter->is_used);
  g_free(painter);
}

/* Rows */

typedef void (*ListFunc)(const LvWaitList *list, uint32_t shade, void *data);

/* Visits the lists of the calls that the row, or its lane at `depth`, shows. */
static inline void foreach_list(const LvLayout *layout, const LvRow *row, uint32_t depth,
                                ListFunc visit, void *data) {
  const LvTrace *trace = layout->trace;
  const LvWaitIndex *index = layout->overlays.index;
  const uint32_t *shade_of_path = depth == 0
                                      ? layout->palette->shade_of_path
                                      : lv_palette_lane_shades(layout->palette, trace, depth);
  for (uint32_t member = 0; member < row->n_tracks; member++) {
    const LvId track = layout->rows->tracks[row->first_track + member];
    const LvId container = trace->tracks[track].container;
    if (trace->containers[container].main_track != track)
      continue;
    for (uint32_t i = index->first_list[container]; i < index->first_list[container + 1]; i++) {
      const LvId path = index->lists[i].path;
      if (shade_of_path[path] != 0 &&
          (depth == 0 || depth == MIN(trace->paths[path].depth, row->n_lanes)))
        visit(&index->lists[i], shade_of_path[path], data);
    }
  }
}

typedef struct {
  LvWaitPainter *painter;
  double weight;
  double *changes;
  bool has_any;
} Spread;

static void spread_together(const LvWaitList *list, uint32_t shade, void *data) {
  Spread *spread = data;
  spread->has_any |=
      lv_wait_list_spread(list, spread->painter->cells, spread->weight, spread->changes);
}

static void spread_by_shade(const LvWaitList *list, uint32_t shade, void *data) {
  const Spread *spread = data;
  LvWaitPainter *painter = spread->painter;
  if (!painter->in_shade[shade])
    painter->in_shade[shade] = g_new0(double, count_changes(painter));
  if (!lv_wait_list_spread(list, painter->cells, spread->weight, painter->in_shade[shade]) ||
      painter->is_used[shade])
    return;
  painter->is_used[shade] = true;
  g_array_append_val(painter->used, shade);
}

static double keep_within(const LvWaitPainter *painter, double line) {
  return CLAMP(line, painter->band->ceiling, painter->band->height);
}

/* `left_over` has the column's waiting, `total` in all. What finds no part of its own shade, as in
 * a call within the waiting one, takes the room that is left. */
static void cover_parts(const LvWaitPainter *painter, uint32_t column, const LvPart *parts,
                        uint32_t n_parts, double total, double top, double bottom) {
  for (uint32_t i = 0; i < n_parts; i++)
    total -= MIN(painter->left_over[parts[i].key], parts[i].share);
  const double height = bottom - top;
  for (uint32_t i = 0; i < n_parts; bottom -= parts[i++].share * height) {
    const double own = MIN(painter->left_over[parts[i].key], parts[i].share);
    const double share = MIN(own + total, parts[i].share);
    total -= share - own;
    if (share < NO_COVER)
      continue;
    step(painter, column, keep_within(painter, MAX(bottom - share * height, top)), 1);
    step(painter, column, keep_within(painter, MAX(bottom, top)), -1);
  }
}

static void cover_stacked(LvWaitPainter *painter, const LvSwept *swept, double top, double bottom) {
  const uint32_t *used = (const uint32_t *)painter->used->data;
  const guint n_used = painter->used->len;
  LvCellRun before = {0};
  for (uint32_t i = 0; i < swept->n_runs; before = swept->runs[i++]) {
    for (uint32_t column = before.end_cell; column < swept->runs[i].end_cell; column++) {
      double total = 0;
      for (guint k = 0; k < n_used; k++)
        total += painter->left_over[used[k]] += painter->in_shade[used[k]][column];
      if (total >= NO_COVER && swept->runs[i].end_part > before.end_part)
        cover_parts(painter, column, swept->parts + before.end_part,
                    swept->runs[i].end_part - before.end_part, total, top, bottom);
    }
  }
  for (guint k = 0; k < n_used; k++) {
    memset(painter->in_shade[used[k]], 0, sizeof(double) * count_changes(painter));
    painter->left_over[used[k]] = 0;
    painter->is_used[used[k]] = false;
  }
  g_array_set_size(painter->used, 0);
  painter->marked_end = (uint32_t)keep_within(painter, bottom) + 2;
}

/* Many such rows share a line, which is turned into steps only once. */
static void paint_hairline(LvWaitPainter *painter, const LvRow *row, uint32_t depth, double top,
                           double bottom) {
  while (top < bottom) {
    const uint32_t line = (uint32_t)top;
    const double end = MIN(bottom, line + 1);
    if (line != painter->open_line)
      close_line(painter);
    Spread spread = {painter, (end - top) / row->n_tracks, painter->in_line, false};
    foreach_list(painter->layout, row, depth, spread_together, &spread);
    painter->open_line = line;
    painter->is_line_open |= spread.has_any;
    top = end;
  }
}

void lv_wait_painter_paint(LvWaitPainter *painter, const LvRow *row, uint32_t depth,
                           const LvSwept *stacked, double top, double bottom) {
  const double seen_top = keep_within(painter, top);
  const double seen_bottom = keep_within(painter, bottom);
  if (seen_top >= seen_bottom)
    return;
  hatch_lines(painter, (uint32_t)seen_top);
  Spread spread = {painter, 1.0 / row->n_tracks, painter->in_row, false};
  if (stacked) {
    foreach_list(painter->layout, row, depth, spread_by_shade, &spread);
    if (painter->used->len > 0)
      cover_stacked(painter, stacked, top, bottom);
  } else if (bottom - top < 1) {
    paint_hairline(painter, row, depth, seen_top, seen_bottom);
  } else {
    foreach_list(painter->layout, row, depth, spread_together, &spread);
    if (spread.has_any)
      cover_evenly(painter, painter->in_row, seen_top, seen_bottom);
  }
}

/* Shapes */

typedef struct {
  const LvLayout *layout;
  cairo_t *cr;
  LvRect lane;
} Sheet;

static void draw_list(const LvWaitList *list, uint32_t shade, void *data) {
  const Sheet *sheet = data;
  const LvLayout *layout = sheet->layout;
  for (const LvWaitEntry *entry = &list->entries[lv_wait_list_find(list, layout->view->from)];
       entry->begin < layout->view->to; entry++) {
    const LvTime end = entry->begin + lv_wait_entry_ticks(entry);
    LvRect rect = sheet->lane;
    rect.x = fmax(lv_layout_column_of(layout, entry->begin), 0);
    rect.width = fmin(lv_layout_column_of(layout, end), layout->n_columns) - rect.x;
    if (rect.width > 0)
      lv_hatch_draw(sheet->cr, rect, layout->palette->shades[shade], layout->scale);
  }
}

void lv_waits_draw_on_blocks(const LvLayout *layout, cairo_t *cr) {
  for (uint32_t index = lv_layout_first_row(layout);
       layout->overlays.index && index < layout->end_row;
       index = lv_layout_next_row(layout, index)) {
    const LvRow *row = &layout->rows->rows[index];
    for (uint32_t lane = 0; row->kind == LV_ROW_STATES && lane < MAX(row->n_lanes, 1); lane++) {
      Sheet sheet = {layout,
                     cr,
                     {.y = lv_layout_row_top(layout, index) + lane * layout->lane_pitch,
                      .height = lv_layout_lane_lines(layout, index)}};
      foreach_list(layout, row, row->is_flame ? lane + 1 : 0, draw_list, &sheet);
    }
  }
}
