#include "render/frame-private.h"

#include <math.h>

#include "model/parallel.h"
#include "render/counter-painter.h"
#include "render/counter-scales.h"
#include "render/frame-print.h"
#include "render/heat-map.h"
#include "render/match-marks.h"
#include "render/row-details.h"
#include "render/state-blocks.h"
#include "render/state-painter.h"
#include "render/timeline-private.h"
#include "render/trail.h"
#include "render/wait-painter.h"

/* More bands balance the cores better, but each costs a search in every track. */
#define BANDS_PER_WORKER 4
#define BANDS_PER_WORKER_WITH_MANY_ROWS 2
#define MANY_ROWS 500
#define MIN_BAND_WIDTH 64
#define SLICES_PER_WORKER 2

/* Rounding depends on where bands end, and a figure must be the same on any machine. */
#define PAPER_WORKERS 4

/* Pixman's 16.16 coordinates cannot stretch a picture much further. */
#define MAX_STRETCH 1000.0

typedef struct {
  LvFrame *frame;
  GCancellable *cancellable;
  LvCells cells;
  uint32_t n_bands;
  uint32_t n_slices;
  GArray **labels; /* of each slice */
} Job;

static bool has_lanes(const LvLayout *layout) {
  return layout->bar_height < layout->pitch;
}

/* What paints the rows of one band. */
typedef struct {
  const LvLayout *layout;
  LvBand *band;
  const LvCells *cells;
  LvStatePainter *states;
  LvWaitPainter *waits; /* or NULL */
  LvColor ground;
} Brush;

static void lay_ground(const Brush *brush, double top, double bottom) {
  LvBand *band = brush->band;
  lv_band_advance(band, lv_band_position(band, top) >> LV_BAND_SHIFT);
  if (has_lanes(brush->layout))
    lv_band_fill(band, 0, band->width, lv_band_position(band, top), lv_band_position(band, bottom),
                 lv_tint_of(brush->ground) - band->background);
}

static void mark_waits(const Brush *brush, const LvRow *row, uint32_t depth, double top,
                       double bottom) {
  if (brush->waits)
    lv_wait_painter_paint(brush->waits, row, depth, lv_state_painter_get_stacked(brush->states),
                          top, bottom);
}

static void paint_flame(const Brush *brush, const LvRow *row, double row_top) {
  const LvLayout *layout = brush->layout;
  for (uint32_t lane = 0; lane < row->n_lanes; lane++) {
    const double top = row_top + lane * layout->lane_pitch;
    const double bottom = top + layout->lane_height;
    if (bottom <= brush->band->ceiling || top >= layout->n_lines)
      continue;
    lay_ground(brush, top, bottom);
    lv_state_painter_paint_lane(brush->states, row, lane + 1, top, bottom);
    mark_waits(brush, row, lane + 1, top, bottom);
  }
}

static void paint_row(const Brush *brush, uint32_t index) {
  const LvLayout *layout = brush->layout;
  const LvRow *row = &layout->rows->rows[index];
  const double top = lv_layout_row_top(layout, index);
  brush->band->ceiling = (uint32_t)lv_layout_row_ceiling(layout, index);
  if (row->is_flame) {
    paint_flame(brush, row, top);
    return;
  }
  const bool touches_next = !has_lanes(layout) && row->n_lanes == 0;
  const double bottom = touches_next ? lv_layout_row_top(layout, index + 1)
                                     : top + lv_layout_row_lines(layout, index);
  lay_ground(brush, top, bottom);
  if (row->kind == LV_ROW_STATES) {
    lv_state_painter_paint(brush->states, row, top, bottom);
    mark_waits(brush, row, 0, top, bottom);
  } else if (row->kind == LV_ROW_COUNTER) {
    lv_counter_row_paint(layout, row, brush->band, brush->cells, brush->ground, top, bottom);
  }
}

static void paint_band(const Job *job, uint32_t index) {
  const LvLayout *layout = job->frame->layout;
  const uint32_t first = (uint64_t)layout->n_columns * index / job->n_bands;
  const uint32_t end = (uint64_t)layout->n_columns * (index + 1) / job->n_bands;
  const LvCells cells = {job->cells.origin, job->cells.shift, job->cells.edges + first,
                         end - first};
  const LvColor ground = has_lanes(layout) ? layout->inks->lane : layout->inks->background;
  LvBand band;
  lv_band_init(&band, job->frame->image, first, cells.n_cells,
               (uint32_t)fmin(ceil(layout->lane_pitch), layout->n_lines), layout->inks->background);
  if (layout->view->heat_map != LV_NONE) {
    lv_heat_map_paint(layout, &band, &cells, job->cancellable);
    lv_band_finish(&band);
    return;
  }
  g_autoptr(LvStatePainter) states = lv_state_painter_new(layout, &band, &cells, ground);
  LvWaitPainter *waits = lv_wait_painter_new(layout, &band, &cells, first);
  const Brush brush = {layout, &band, &cells, states, waits, ground};
  for (uint32_t row = lv_layout_first_row(layout);
       row < layout->end_row && !g_cancellable_is_cancelled(job->cancellable);
       row = lv_layout_next_row(layout, row))
    paint_row(&brush, row);
  lv_band_finish(&band);
  if (waits)
    lv_wait_painter_finish(waits);
}

static void plan_messages(const LvLayout *layout, LvMessageRate *rate, LvArrows *arrows) {
  g_autoptr(GBytes) shown = lv_message_sieve_ref_masks(lv_timeline_sieve(layout->timeline), layout);
  const uint64_t *masks = shown ? g_bytes_get_data(shown, NULL) : NULL;
  *rate = lv_message_rate_count(layout, masks);
  *arrows = lv_arrows_plan_messages(layout, masks, rate->n_messages);
}

LvArrowStyle lv_frame_foresee_messages(const LvLayout *layout, uint64_t *n_messages) {
  LvMessageRate rate;
  LvArrows arrows;
  plan_messages(layout, &rate, &arrows);
  *n_messages = rate.n_messages;
  lv_message_rate_clear(&rate);
  lv_arrows_clear(&arrows);
  return arrows.style;
}

/* The links go first: they are the one item that may take longer than a band. */
static void paint_first_pass(size_t item, unsigned worker, void *data) {
  const Job *job = data;
  LvFrame *frame = job->frame;
  if (item > 0) {
    paint_band(job, item - 1);
    return;
  }
  const LvLayout *layout = frame->layout;
  plan_messages(layout, &frame->rate, &frame->arrows[LV_LINK_MESSAGE]);
  for (LvLinkClass link_class = LV_LINK_MESSAGE + 1; link_class < LV_N_LINK_CLASSES; link_class++)
    frame->arrows[link_class] = lv_arrows_plan_others(layout, link_class);
  frame->joins = lv_joins_plan(layout);
  frame->trail = lv_trail_plan(layout);
}

static void paint_details(const LvLayout *layout, const LvRaster *slice, GArray *labels) {
  for (uint32_t row = lv_layout_first_row(layout); row < layout->end_row;
       row = lv_layout_next_row(layout, row)) {
    const double top = lv_layout_row_top(layout, row);
    const int ceiling = (int)lv_layout_row_ceiling(layout, row);
    LvRaster raster = *slice;
    raster.top = MAX(slice->top, ceiling);
    if (fmax(top, raster.top) >= raster.bottom ||
        top + lv_layout_row_lines(layout, row) + 1 <= raster.top ||
        !(lv_row_has_details(layout, row) || layout->rows->rows[row].kind == LV_ROW_EVENTS))
      continue;
    const guint n_labels = labels->len;
    lv_row_details_paint(layout, row, &raster, labels);
    /* A row that two slices share is labelled by the upper one. */
    if (raster.top > ceiling && top < raster.top)
      g_array_set_size(labels, n_labels);
  }
}

void lv_frame_paint_marks(const LvFrame *frame, const LvRaster *raster, GArray *labels) {
  const LvLayout *layout = frame->layout;
  if (!layout->view->is_bare)
    paint_details(layout, raster, labels);
  lv_joins_paint(&frame->joins, layout, raster);
  /* Messages come last, to lie on top. */
  for (LvLinkClass link_class = LV_N_LINK_CLASSES; link_class-- > 0;)
    lv_arrows_paint(&frame->arrows[link_class], layout, link_class, raster);
  lv_trail_paint(frame->trail, layout, raster);
  lv_match_marks_paint(frame->match_marks, layout, raster);
}

static void paint_second_pass(size_t slice, unsigned worker, void *data) {
  const Job *job = data;
  const LvFrame *frame = job->frame;
  const LvLayout *layout = frame->layout;
  LvRaster raster = lv_raster_of(frame->image);
  raster.top = (int)(layout->n_lines * slice / job->n_slices);
  raster.bottom = (int)(layout->n_lines * (slice + 1) / job->n_slices);
  job->labels[slice] = g_array_new(FALSE, FALSE, sizeof(LvStateLabel));
  /* With no width it only finds the labels. */
  if (frame->has_vector_marks)
    raster.width = 0;
  lv_frame_paint_marks(frame, &raster, job->labels[slice]);
}

static uint32_t count_workers(const LvLayout *layout) {
  return layout->is_paper ? PAPER_WORKERS : lv_parallel_n_workers();
}

static uint32_t count_bands(const LvLayout *layout) {
  const uint32_t per_worker = layout->end_row - layout->first_row > MANY_ROWS
                                  ? BANDS_PER_WORKER_WITH_MANY_ROWS
                                  : BANDS_PER_WORKER;
  return MAX(MIN((uint32_t)layout->n_columns / MIN_BAND_WIDTH, per_worker * count_workers(layout)),
             1);
}

LvFrame *lv_frame_paint(LvLayout *layout, GCancellable *cancellable) {
  g_autoptr(LvFrame) frame = g_new0(LvFrame, 1);
  frame->layout = lv_layout_ref(layout);
  frame->labels = g_array_new(FALSE, FALSE, sizeof(LvStateLabel));
  frame->image = lv_timeline_take_image(layout->timeline, layout->n_columns, layout->n_lines);
  if (cairo_surface_status(frame->image) != CAIRO_STATUS_SUCCESS)
    g_error("No memory for a picture of %d × %d pixels", layout->n_columns, layout->n_lines);

  g_autofree int64_t *edges = g_new(int64_t, layout->n_columns + 1);
  const uint32_t n_slices =
      MIN(SLICES_PER_WORKER * count_workers(layout), (uint32_t)layout->n_lines);
  g_autofree GArray **labels = g_new(GArray *, n_slices);
  Job job = {.frame = frame,
             .cancellable = cancellable,
             .cells =
                 lv_cells_divide(layout->view->from, layout->view->to, layout->n_columns, edges),
             .n_bands = count_bands(layout),
             .n_slices = n_slices,
             .labels = labels};
  frame->match_marks = lv_match_marks_plan(layout, cancellable);
  if (layout->paper.is_vector)
    frame->blocks = lv_state_blocks_list(layout);
  lv_parallel_for(job.n_bands + 1, paint_first_pass, &job);
  if (g_cancellable_is_cancelled(cancellable))
    return NULL;
  frame->has_vector_marks = layout->paper.is_vector && lv_frame_has_few_marks(frame);
  if (!frame->has_vector_marks)
    g_clear_pointer(&frame->blocks, g_array_unref);
  lv_parallel_for(n_slices, paint_second_pass, &job);
  for (uint32_t slice = 0; slice < n_slices; slice++) {
    g_array_append_vals(frame->labels, labels[slice]->data, labels[slice]->len);
    g_array_unref(labels[slice]);
  }
  lv_match_marks_drop_labels(layout, frame->labels);
  cairo_surface_mark_dirty(frame->image);
  return g_steal_pointer(&frame);
}

void lv_frame_free(LvFrame *frame) {
  if (!frame)
    return;
  lv_timeline_return_image(frame->layout->timeline, frame->image);
  for (LvLinkClass link_class = 0; link_class < LV_N_LINK_CLASSES; link_class++)
    lv_arrows_clear(&frame->arrows[link_class]);
  lv_joins_clear(&frame->joins);
  lv_message_rate_clear(&frame->rate);
  g_array_unref(frame->labels);
  g_clear_pointer(&frame->trail, g_array_unref);
  g_clear_pointer(&frame->match_marks, g_array_unref);
  g_clear_pointer(&frame->blocks, g_array_unref);
  lv_layout_unref(frame->layout);
  g_free(frame);
}

LvLayout *lv_frame_layout(const LvFrame *frame) {
  return frame->layout;
}

static bool paint_alike(const LvView *a, const LvView *b) {
  LvView like_b = *a; /* only read, so it may borrow from both */
  like_b.selection = b->selection;
  like_b.bookmarks = b->bookmarks;
  like_b.chart = b->chart;
  like_b.chart_options = b->chart_options;
  like_b.compared.origin = b->compared.origin;
  like_b.compared.start = b->compared.start;
  like_b.compared.end = b->compared.end;
  return lv_view_equal(&like_b, b);
}

bool lv_frame_adopt_layout(LvFrame *frame, LvLayout *layout) {
  const LvLayout *old = frame->layout;
  if (old->timeline != layout->timeline || old->rows != layout->rows ||
      old->palette != layout->palette || old->scale != layout->scale ||
      old->width != layout->width || old->height != layout->height ||
      old->plot.x != layout->plot.x || old->n_lines != layout->n_lines ||
      old->awaits_overlays != layout->awaits_overlays ||
      memcmp(&old->overlays, &layout->overlays, sizeof old->overlays) != 0 ||
      !paint_alike(old->view, layout->view))
    return false;
  lv_layout_ref(layout);
  lv_layout_unref(frame->layout);
  frame->layout = layout;
  return true;
}

LvArrowStyle lv_frame_arrow_style(const LvFrame *frame) {
  return frame->arrows[LV_LINK_MESSAGE].style;
}

/* Draws the image's lines `top` to `bottom` - 1, moved down by `shift` after stretching. */
static void draw_lines(const LvFrame *frame, const LvLayout *layout, cairo_t *cr, double top,
                       double bottom, double y_stretch, double shift) {
  const LvLayout *painted = frame->layout;
  cairo_save(cr);
  cairo_translate(cr, round(lv_layout_column_of(layout, painted->view->from)), shift);
  cairo_scale(cr, layout->columns_per_tick / painted->columns_per_tick, y_stretch);
  cairo_set_source_surface(cr, frame->image, 0, 0);
  cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_NEAREST);
  cairo_pattern_set_extend(cairo_get_source(cr), CAIRO_EXTEND_PAD);
  cairo_set_antialias(cr, CAIRO_ANTIALIAS_NONE);
  cairo_rectangle(cr, 0, top, painted->n_columns, bottom - top);
  cairo_fill(cr);
  cairo_restore(cr);
}

static void draw_image(const LvFrame *frame, const LvLayout *layout, cairo_t *cr) {
  const LvLayout *painted = frame->layout;
  const double x_stretch = layout->columns_per_tick / painted->columns_per_tick;
  const double y_stretch = painted->rows == layout->rows ? layout->pitch / painted->pitch : 1;
  if (MAX(x_stretch, y_stretch) > MAX_STRETCH || MIN(x_stretch, y_stretch) < 1 / MAX_STRETCH ||
      painted->view->to <= layout->view->from || painted->view->from >= layout->view->to)
    return;
  cairo_save(cr);
  cairo_translate(cr, layout->plot.x, layout->plot.y);
  cairo_scale(cr, 1 / layout->scale, 1 / layout->scale);
  draw_lines(frame, layout, cr, painted->fixed_lines, painted->n_lines, y_stretch,
             round(painted->scroll * y_stretch - layout->scroll));
  if (painted->fixed_lines > 0)
    draw_lines(frame, layout, cr, 0, painted->fixed_lines, 1, 0);
  cairo_restore(cr);
}

void lv_frame_draw(const LvFrame *frame, const LvLayout *layout, cairo_t *cr) {
  cairo_save(cr);
  lv_layout_clip(layout, cr);
  if (layout->is_paper)
    lv_frame_print(frame, cr);
  else
    draw_image(frame, layout, cr);
  if (frame->layout->rows == layout->rows)
    lv_state_labels_draw(frame->labels, layout, cr);
  cairo_restore(cr);
  lv_counter_scales_draw(layout, cr);
  if (frame->layout->view->shows_messages)
    lv_message_rate_draw(&frame->rate, frame->layout, lv_frame_arrow_style(frame), layout, cr);
}
